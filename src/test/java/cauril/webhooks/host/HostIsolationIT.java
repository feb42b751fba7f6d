package cauril.webhooks.host;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.host.HostWars.assertPaidRowCount;
import static cauril.webhooks.host.HostWars.createJdbcWar;
import static cauril.webhooks.host.HostWars.createRecordingWar;
import static cauril.webhooks.host.HostWars.createWar;
import static cauril.webhooks.host.InstallGuide.getCodeBlock;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.observer.ObserverRun;
import cauril.webhooks.host.app.BodyConsumingFilter;
import cauril.webhooks.host.app.BodyConsumingListener;
import cauril.webhooks.host.app.EntityListServlet;
import cauril.webhooks.host.app.ExecutorTaskServlet;
import cauril.webhooks.testing.Reply;
import cauril.webhooks.testing.TestEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/// Host applications that have their own filters, executor tasks and descriptors.
class HostIsolationIT extends HostTestBase {
    private static final String COUNT_BLOCKED_SESSIONS_SQL =
            "SELECT count(*) FROM pg_locks WHERE relation = 'paid'::regclass AND NOT granted"
                    + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";

    private final TestDatabase database = DatabaseType.POSTGRESQL.createDatabase();

    @Test
    void hostFilterReadsFullBodyAfterSignatureFilter() {
        deployWar(createRecordingWar(database).addFilter(BodyConsumingFilter.class));
        TestEvent<?> event = createPaymentEvent();

        Reply response = node.getSender().send(event);

        assertThat(response).hasToString("200 accepted");
        assertThat(response.headers().firstValueAsLong("Bytes-Read")).hasValue(event.body().length);
        assertThat(node.getObserverClient().awaitCommittedRun(event.id()).attempt)
                .isOne();
    }

    @Test
    void bodyConsumedBeforeSignatureFilterGets503AndCauseIsLogged() {
        deployWar(createRecordingWar(database).addClasses(BodyConsumingListener.class));

        assertThat(node.getSender().send(createPaymentEvent()).status()).isEqualTo(503);

        node.awaitLog("a filter of the application read it before the signature filter");
    }

    @Test
    void hostTasksRunWhileAllWorkersAreBusy() {
        deployWar(createRecordingWar(database)
                .addClasses(ExecutorTaskServlet.class)
                .withSetting("workers", "20"));

        for (int i = 0; i < 20; i++) {
            node.sendAndAssertAccepted(createPaymentEvent().with("latch", "busy"));
        }

        awaitWithTimeout()
                .untilAsserted(() ->
                        assertThat(node.getObserverClient().getStartedRuns()).hasSize(20));
        assertThat(node.sendGet("/task").body()).isEqualTo("completed");
        node.getObserverClient().releaseLatch("busy");
        DatabaseInspector.of(database).awaitAllDone();
    }

    @Test
    void metadataCompleteApplicationWithAbsoluteOrderingReceivesEvents() {
        deployWar(createJdbcWar(database)
                .withMetadataComplete()
                .addWebXml("<absolute-ordering><others/></absolute-ordering>"));

        node.sendAndAssertAccepted(createPaymentEvent());

        assertPaidRowCount(database, 1);
    }

    @Test
    void metadataCompleteApplicationRunsAllWorkersOnDocumentedExecutor() throws SQLException {
        deployWar(createJdbcWar(database)
                .withMetadataComplete()
                .addWebXml(getCodeBlock("<managed-executor>"))
                .withSetting("executor", "java:app/concurrent/webhooks"));

        try (Connection connection = database.createDataSource().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("BEGIN; LOCK TABLE paid");
            for (int i = 0; i < 8; i++) {
                node.sendAndAssertAccepted(createPaymentEvent());
            }
            awaitWithTimeout().until(() -> database.queryLong(COUNT_BLOCKED_SESSIONS_SQL) == 8);
        }

        assertPaidRowCount(database, 8);
    }

    @Test
    void entityScanOfHostPersistenceUnitFindsNoLibraryEntity() {
        deployWar(createJdbcWar(database)
                .addClasses(ObserverRun.class, EntityListServlet.class)
                .addFile("WEB-INF/classes/META-INF/persistence.xml", """
                <persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
                  <persistence-unit name="shop"><jta-data-source>java:app/jdbc/shop</jta-data-source></persistence-unit>
                </persistence>
                """));

        assertThat(node.sendGet("/entities").body()).isEqualTo("[ObserverRun]");
    }

    @Test
    void applicationWithoutPersistenceUnitCommitsOnce() {
        deployWar(createJdbcWar(database));

        node.sendAndAssertAccepted(createPaymentEvent().with("failure_count", 1));

        assertPaidRowCount(database, 1);
        node.awaitLog("Observed: PaymentEvent.Succeeded");
    }

    @Test
    void nodeWithoutWorkersNeedsNoObserverAndLeavesEventsUnclaimed() {
        deployWar(createWar(database).withSetting("workers", "0"));

        node.sendAndAssertAccepted(createPaymentEvent());

        awaitWithTimeout()
                .during(Duration.ofSeconds(1))
                .until(() -> database.queryLong("SELECT count(*) FROM cauril_job WHERE node = 0") == 1);
        deployWar(createJdbcWar(database));
        assertPaidRowCount(database, 1);
    }
}
