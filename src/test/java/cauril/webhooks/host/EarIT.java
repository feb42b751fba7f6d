package cauril.webhooks.host;

import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.host.HostWars.assertPaidRowCount;
import static cauril.webhooks.host.HostWars.createJdbcWar;
import static cauril.webhooks.host.HostWars.createWar;
import static cauril.webhooks.host.HostWars.writeEar;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.host.app.EjbJarObserver;
import cauril.webhooks.host.app.LoginPageServlet;
import cauril.webhooks.host.app.UnscopedObserver;
import cauril.webhooks.testing.Reply;
import cauril.webhooks.testing.TestSender;
import java.nio.file.Path;
import java.util.List;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/// EARs that have the library in `lib/`.
@EnabledIf("cauril.webhooks.fixture.TestNode#isWildFly")
class EarIT extends HostTestBase {
    private final TestDatabase database = DatabaseType.POSTGRESQL.createDatabase();
    private final WarBuilder blogWar = new WarBuilder().withoutLibrary().addServlet(LoginPageServlet.class, "/*");

    @Test
    void warWithSettingsReceivesAndObserversOfAllModulesCommitOnceOnTheLibraryExecutor() {
        database.executeStatements(EjbJarObserver.CREATE_TABLE_SQL);
        node.deploy(writeEar(
                blogWar.toArchive("blog"),
                createJdbcWar(database).withoutLibrary().toArchive("shop"),
                ShrinkWrap.create(JavaArchive.class, "orders.jar").addClass(EjbJarObserver.class)));

        assertThat(sendPaymentTo("/shop")).hasToString("200 accepted");

        assertPaidRowCount(database, 1);
        assertThat(database.queryRows("SELECT thread_name FROM shipment", row -> row.getString(1)))
                .singleElement()
                .asString()
                .contains("cauril-32");
        assertThat(List.of("/blog/webhooks/cauril", "/blog/cauril/health"))
                .allSatisfy(path -> assertThat(node.sendGet(path).body()).contains("Please log in"));
        assertThat(node.readDeploymentLog())
                .containsOnlyOnce("Receiving Cauril's webhooks")
                .doesNotContain("ReadinessCheck");
    }

    @Test
    void unscopedObserverInEjbJarIsReported() {
        assertDeploymentFails(
                writeEar(
                        createWar(database).withoutLibrary().toArchive("shop"),
                        ShrinkWrap.create(JavaArchive.class, "orders.jar")
                                .addClasses(EjbJarObserver.class, UnscopedObserver.class)),
                UnscopedObserver.class.getName() + ".onPaymentSucceeded would never be called");
    }

    @Test
    void libraryInEarAndInWarFailsWithBothPaths() {
        assertDeploymentFails(
                writeEar(createJdbcWar(database).toArchive("shop")),
                "library 2 times: lib/cauril-webhooks.jar, shop.war/WEB-INF/lib/cauril-webhooks.jar");
    }

    @Test
    void twoWarsWithSettingsFailWithBothNames() {
        assertDeploymentFails(
                writeEar(
                        createWar().withoutLibrary().toArchive("shop"),
                        blogWar.withSetting("workers", "0").toArchive("blog")),
                "each of [blog.war, shop.war] has a cauril.webhook setting");
    }

    private void assertDeploymentFails(Path ear, String expectedMessage) {
        assertThat(node.tryDeploy(ear)).as("deployment succeeded").isFalse();
        node.awaitLog(expectedMessage);
        assertThat(node.readDeploymentLog()).doesNotContain("NullPointerException");
    }

    private Reply sendPaymentTo(String contextPath) {
        return new TestSender(node.resolveUri(contextPath + "/webhooks/cauril"), TestNode.SECRET)
                .send(createPaymentEvent());
    }
}
