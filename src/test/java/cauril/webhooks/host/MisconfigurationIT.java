package cauril.webhooks.host;

import static cauril.webhooks.host.HostWars.createJdbcWar;
import static cauril.webhooks.host.HostWars.createWar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TempDirectories;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.host.app.AsyncObserver;
import cauril.webhooks.host.app.DisabledObservers;
import cauril.webhooks.host.app.JdbcObserver;
import cauril.webhooks.host.app.LoginPageServlet;
import cauril.webhooks.host.app.PseudoScopedObserver;
import cauril.webhooks.host.app.UninheritedObservers;
import cauril.webhooks.host.app.UnscopedObserver;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/// Each configuration error fails the deployment, and the log states its cause and its fix.
class MisconfigurationIT extends HostTestBase {
    @Test
    void allInvalidSettingsAreReportedTogether() {
        WarBuilder war = createWarWithoutDataSource()
                .withSetting("secret", " ")
                .withSetting("datasource", null)
                .withSetting("workers", "many");

        assertThat(deployExpectingFailure(war))
                .contains("cauril.webhook.secret is missing or blank", "CAURIL_WEBHOOK_SECRET")
                .contains("cauril.webhook.datasource is missing", "cauril.webhook.workers is 'many'")
                .doesNotContain(PREVIOUS_SECRET);
    }

    @Test
    void unboundJndiNamesAreReported() {
        assertThat(deployExpectingFailure(createWarWithoutDataSource().withSetting("executor", "concurrent/absent")))
                .contains("No datasource at java:app/jdbc/shop. Set cauril.webhook.datasource")
                .contains("No managed executor at concurrent/absent. Set cauril.webhook.executor")
                .doesNotContain(TestNode.SECRET);
    }

    @Test
    void applicationWithOnlyUnscopedObserverIsRejected() {
        assertThat(deployExpectingFailure(createWarOnPostgres(UnscopedObserver.class)))
                .contains("No CDI bean observes a Cauril event", "@ApplicationScoped");
    }

    @Test
    void unscopedObserverIsReportedWhenAnotherObserverIsRegistered() {
        assertThat(deployExpectingFailure(createWarOnPostgres(JdbcObserver.class, UnscopedObserver.class)))
                .contains(
                        UnscopedObserver.class.getName() + ".onPaymentSucceeded would never be called",
                        "Add @ApplicationScoped")
                .doesNotContain(JdbcObserver.class.getName() + ".");
    }

    @Test
    void observerThatNoBeanInheritsIsReported() {
        String overriddenParent = UninheritedObservers.OverriddenParent.class.getName();

        assertThat(deployExpectingFailure(createWarOnPostgres(JdbcObserver.class, UninheritedObservers.class)))
                .contains(UninheritedObservers.UnscopedParent.class.getName()
                        + ".onRefundSucceeded would never be called")
                .contains(overriddenParent + ".onRefundFailed would never be called")
                .doesNotContain(overriddenParent + ".onRefundSucceeded");
    }

    @Test
    void singletonObserverIsRegisteredOnPayaraAndReportedOnWildFly() {
        WarBuilder war = createWarOnPostgres(JdbcObserver.class, PseudoScopedObserver.class);

        if (TestNode.isWildFly()) {
            assertThat(deployExpectingFailure(war))
                    .contains(PseudoScopedObserver.class.getName() + ".onRefundSucceeded would never be called");
        } else {
            deployWar(war);
            node.awaitLog("RefundEvent.Succeeded");
        }
    }

    @Test
    void disabledAndInheritedObserversAreAccepted() {
        deployWar(createWarOnPostgres(DisabledObservers.class));

        node.awaitLog("Observed: PaymentEvent.Failed");
        assertThat(node.readDeploymentLog())
                .contains("RefundEvent.Failed")
                .doesNotContain("PaymentEvent.Succeeded", "RefundEvent.Succeeded");
    }

    @Test
    void asynchronousObserverIsReported() {
        assertThat(deployExpectingFailure(createWarOnPostgres(JdbcObserver.class, AsyncObserver.class)))
                .contains(AsyncObserver.class.getName() + ".onPaymentSucceeded uses @ObservesAsync", "Use @Observes");
    }

    @Test
    void defaultH2DataSourceIsRejected() {
        assertThat(deployExpectingFailure(
                        createWarWithoutDataSource().withSetting("datasource", "java:comp/DefaultDataSource")))
                .contains("The datasource is H2", "PostgreSQL 12, MariaDB 10.6, MySQL 8.4 or HSQLDB 2.7");
    }

    @Test
    void inMemoryDatabaseIsRejected() {
        assertThat(deployExpectingFailure(createWarOnHsqldb("mem:shop")))
                .contains("the database is in memory", "jdbc:hsqldb:file:");
    }

    @Test
    void databaseWithWriteDelayIsRejected() {
        Path databaseFile = TempDirectories.createDirectory("write-delay").resolve("shop");

        assertThat(deployExpectingFailure(createWarOnHsqldb("file:" + databaseFile + ";shutdown=true")))
                .contains("hsqldb.write_delay is true, expected false", "hsqldb.write_delay=false");
    }

    @Test
    void asynchronousCommitIsRejected() {
        TestDatabase database = DatabaseType.POSTGRESQL.createDatabase();
        database.executeStatements("ALTER USER CURRENT_USER SET synchronous_commit = off");

        assertThat(deployExpectingFailure(createJdbcWar(database)))
                .contains("synchronous_commit is off, expected on", "Enable it for this database user");
    }

    @Test
    void nonJtaDataSourceIsRejected() {
        TestDatabase database = DatabaseType.POSTGRESQL.createDatabase();
        WarBuilder war = createWarWithoutDataSource()
                .addDataSource(
                        HostWars.DATA_SOURCE, database, "<transactional>false</transactional>" + HostWars.POOL_XML);

        assertThat(deployExpectingFailure(war)).contains("java:app/jdbc/shop is not a JTA datasource", "jta=true");
        assertThat(database.queryLong("SELECT count(*) FROM cauril_node")).isZero();
    }

    @Test
    void hostServletAtWebhookPathIsReported() {
        assertThat(deployExpectingFailure(
                        createWarWithoutDataSource().addServlet(LoginPageServlet.class, "/webhooks/cauril")))
                .contains("its own servlet at /webhooks/cauril", "cauril.webhook.path");
    }

    @Test
    void absoluteOrderingThatHidesCdiExtensionIsReportedOnPayara() {
        assumeFalse(TestNode.isWildFly());

        assertThat(deployExpectingFailure(createWarWithoutDataSource()
                        .addWebXml("<absolute-ordering><name>cauril_webhooks</name></absolute-ordering>")))
                .contains("add <others/> to it");
    }

    private static WarBuilder createWarWithoutDataSource() {
        return createWar().addClasses(JdbcObserver.class);
    }

    private static WarBuilder createWarOnPostgres(Class<?>... observerClasses) {
        return createWar(DatabaseType.POSTGRESQL.createDatabase()).addClasses(observerClasses);
    }

    private static WarBuilder createWarOnHsqldb(String location) {
        var database = new TestDatabase(DatabaseType.HSQLDB, null, "shop", "jdbc:hsqldb:" + location, "shop", "shop");
        return createWar(database).addClasses(JdbcObserver.class);
    }
}
