package cauril.webhooks.host;

import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.host.HostWars.assertPaidRowCount;
import static cauril.webhooks.host.HostWars.createJdbcWar;
import static cauril.webhooks.host.HostWars.createWar;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseServer;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.host.app.JdbcObserver;
import cauril.webhooks.testing.Reply;
import cauril.webhooks.testing.TestEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataSourceIT extends HostTestBase {
    @Test
    void responseIs503UntilUnreachableDatabaseStarts() {
        try (DatabaseServer server = DatabaseType.POSTGRESQL.startDedicatedServer()) {
            TestDatabase database = server.createDatabase();
            WarBuilder war = createJdbcWar(database);
            server.stop();
            deployWar(war);
            TestEvent<?> event = createPaymentEvent();

            Reply response = node.getSender().send(event);

            assertThat(response.status()).isEqualTo(503);
            assertThat(response.headers().firstValue("Retry-After")).isPresent();
            node.awaitLog("Webhooks get 503 until java:app/jdbc/shop");
            server.start();
            node.sendUntilAcknowledged(event);
            assertPaidRowCount(database, 1);
            node.undeploy();
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, org.postgresql.xa.PGXADataSource", "MARIADB, org.mariadb.jdbc.MariaDbDataSource"})
    void xaDataSourceCommitsOnce(DatabaseType databaseType, Class<?> dataSourceClass) {
        TestDatabase database = databaseType.createDatabase();
        database.executeStatements(JdbcObserver.CREATE_TABLE_SQL);
        deployWar(createWar()
                .addClasses(JdbcObserver.class)
                .addDataSource(HostWars.DATA_SOURCE, database, dataSourceClass, HostWars.POOL_XML));

        node.sendAndAssertAccepted(createPaymentEvent().with("failure_count", 1));

        assertPaidRowCount(database, 1);
    }

    @Test
    void secondDataSourceInObserverIsLoggedWithFix() {
        TestDatabase database = DatabaseType.POSTGRESQL.createDatabase();
        TestDatabase secondDatabase = DatabaseType.POSTGRESQL.createDatabase();
        secondDatabase.executeStatements(JdbcObserver.CREATE_TABLE_SQL);
        deployWar(createJdbcWar(database).addDataSource("java:app/jdbc/second", secondDatabase, HostWars.POOL_XML));

        node.sendAndAssertAccepted(createPaymentEvent().with("datasource", "java:app/jdbc/second"));

        node.awaitLog("An observer used a second datasource", "Set cauril.webhook.datasource");
        assertThat(secondDatabase.queryLong("SELECT count(*) FROM paid")).isZero();
        assertThat(database.queryLong("SELECT count(*) FROM cauril_job")).isOne();
    }
}
