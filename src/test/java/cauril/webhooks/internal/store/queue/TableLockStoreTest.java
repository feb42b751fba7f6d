package cauril.webhooks.internal.store.queue;

import static cauril.webhooks.internal.store.StoreFixture.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.LockResult;
import cauril.webhooks.internal.telemetry.AttemptOutcome;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/// A statement that waited for a table lock until its network timeout would be treated as an outage, and would
/// leave a blocked session on the server.
@EnabledIfSystemProperty(named = "db", matches = "postgresql|mariadb|mysql")
class TableLockStoreTest extends QueueStoreTestBase {
    @Test
    void statementsFailWithLockTimeoutAndKeepTheirConnection() throws Exception {
        ClaimedJob job = node.storeAndClaim(createPaymentEvent("a", "p", 1));
        ClaimedJob otherJob = node.storeAndClaim(createPaymentEvent("b", "q", 1));
        ClaimHandle claim = job.getClaimHandle();
        List<AttemptRecord> attempts = List.of(new AttemptRecord(claim, AttemptOutcome.DONE, "n", 0, 0, null, null));
        List<Callable<String>> operations = List.of(
                createOperation(other -> other.runWithSession(other.nodeRegistry::sendHeartbeat)),
                createOperation(StoreFixture::pollClusterState),
                createOperation(
                        other -> other.runWithSession(session -> other.jobQueue.recordDoneAttempts(session, attempts))),
                createOperation(other -> other.terminateSession(job)),
                createOperation(other -> other.storeEvents(createPaymentEvent("c", "r", 1))),
                createOperation(
                        other -> assertThat(other.beginAttempt(job).lockResults).containsOnly(LockResult.OBJECT_BUSY)),
                createOperation(other -> assertThat(other.beginAttempt(job, otherJob).lockResults)
                        .containsOnly(LockResult.OBJECT_BUSY)));

        // The operations run concurrently, so that the test waits for only one lock timeout.
        try (Connection connection = testDatabase.createDataSource().getConnection();
                Statement statement = connection.createStatement();
                ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            connection.setAutoCommit(false);
            statement.execute(
                    testDatabase.type() == DatabaseType.POSTGRESQL
                            ? "LOCK TABLE cauril_job, cauril_node, cauril_attempt"
                            : "LOCK TABLES cauril_job WRITE, cauril_node WRITE, cauril_attempt WRITE");

            List<String> results = executor.invokeAll(operations).stream()
                    .map(Future::resultNow)
                    .toList();

            boolean isPostgres = testDatabase.type() == DatabaseType.POSTGRESQL;
            assertThat(results.subList(0, 5))
                    .allSatisfy(
                            result -> assertThat(result).contains(isPostgres ? "lock timeout" : "Lock wait timeout"));
            // MariaDB has one error code for a locked table and a locked object.
            assertThat(results.subList(5, 7))
                    .allSatisfy(
                            result -> assertThat(result).contains(isPostgres ? "could not obtain lock" : "returned"));
        }
    }

    @FunctionalInterface
    private interface NodeOperation {
        void runOn(StoreFixture otherNode) throws SQLException;
    }

    /// Creates the operation's node immediately, before the tables are locked. The result describes the failure.
    private Callable<String> createOperation(NodeOperation operation) {
        StoreFixture otherNode = new StoreFixture(testDatabase);
        return () -> {
            try (otherNode) {
                operation.runOn(otherNode);
                return "returned";
            } catch (SQLException | RuntimeException e) {
                return Database.describeFailure(e);
            }
        };
    }
}
