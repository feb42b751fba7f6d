package cauril.webhooks.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.fixture.observer.ObserverRun;
import cauril.webhooks.host.app.JdbcObserver;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.Base64;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;

/// Creates host applications that share no code with the demo: each defines its own pool in `web.xml`.
final class HostWars {
    static final String DATA_SOURCE = "java:app/jdbc/shop";

    static final String POOL_XML = """
            <initial-pool-size>1</initial-pool-size><max-pool-size>32</max-pool-size><min-pool-size>1</min-pool-size>""";

    /// Requires a login for every path. The login page is `/login`.
    static final String FORM_LOGIN_XML = """
            <security-constraint>
              <web-resource-collection>
                <web-resource-name>All</web-resource-name><url-pattern>/*</url-pattern>
              </web-resource-collection>
              <auth-constraint><role-name>staff</role-name></auth-constraint>
            </security-constraint>
            <security-role><role-name>staff</role-name></security-role>
            <login-config>
              <auth-method>FORM</auth-method>
              <form-login-config>
                <form-login-page>/login</form-login-page><form-error-page>/login</form-error-page>
              </form-login-config>
            </login-config>
            """;

    private HostWars() {}

    /// Returns a request for the metrics of a WAR whose `admin.password` is `password`.
    static HttpRequest.Builder createMetricsRequest(TestNode node) {
        String credentials = Base64.getEncoder().encodeToString("ana:password".getBytes(UTF_8));
        return HttpRequest.newBuilder(node.resolveUri("/cauril/metrics"))
                .header("Authorization", "Basic " + credentials);
    }

    /// Returns a WAR that has no observer, and that selects [#DATA_SOURCE] without defining it.
    static WarBuilder createWar() {
        return new WarBuilder().withSetting("secret", TestNode.SECRET).selectDataSource(DATA_SOURCE);
    }

    /// Returns a WAR that has no observer, and that defines [#DATA_SOURCE] on `database`.
    static WarBuilder createWar(TestDatabase database) {
        return createWar().addDataSource(DATA_SOURCE, database, POOL_XML);
    }

    /// Creates the recording observer's table, and returns a WAR with that observer and its persistence unit.
    static WarBuilder createRecordingWar(TestDatabase database) {
        database.executeStatements(ObserverRun.CREATE_TABLE_SQL);
        return createWar(database).addRecordingObserver();
    }

    /// Creates the table of [JdbcObserver], and returns a WAR with that observer and no persistence unit.
    static WarBuilder createJdbcWar(TestDatabase database) {
        database.executeStatements(JdbcObserver.CREATE_TABLE_SQL);
        return createWar(database).addClasses(JdbcObserver.class);
    }

    /// Writes an EAR that has the library in `lib/`. The context root of each WAR is its name.
    static Path writeEar(Archive<?>... modules) {
        return WarBuilder.writeFile(ShrinkWrap.create(EnterpriseArchive.class, "shop.ear")
                .addAsLibrary(WarBuilder.LIBRARY_JAR)
                .addAsModules(modules));
    }

    /// Waits until all events are done, and asserts the number of rows that [JdbcObserver] has committed.
    static void assertPaidRowCount(TestDatabase database, int expectedCount) {
        DatabaseInspector inspector = DatabaseInspector.of(database);
        inspector.awaitAllDone();
        assertThat(inspector.countRows("paid")).isEqualTo(expectedCount);
    }
}
