package cauril.webhooks.host;

import static cauril.webhooks.fixture.Await.AWAIT_TIMEOUT;
import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createEvent;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.host.app.ExecutionModeObservers.CONCURRENT_RECEIPT_COUNT;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.observer.ObserverRun;
import cauril.webhooks.host.app.ExecutionModeObservers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// Batches, non-transactional groups and bulkheads, on one deployment whose pool has one connection for the host.
class GroupExecutionIT extends HostTestBase {
    private static final int WORKER_COUNT = 4;
    private static final int POOL_SIZE = WORKER_COUNT + 2 + 1;

    private final TestDatabase database = DatabaseType.POSTGRESQL.createDatabase();
    private final DatabaseInspector inspector = DatabaseInspector.of(database);

    @Test
    void groupsRunInBatchesWithoutTransactionsAndBehindBulkheads() throws IOException, SQLException {
        database.executeStatements(ObserverRun.CREATE_TABLE_SQL, ExecutionModeObservers.CREATE_TABLE_SQL);
        deployWar(HostWars.createWar()
                .addDataSource(HostWars.DATA_SOURCE, database, HostWars.POOL_XML.replace("32", "" + POOL_SIZE))
                .addRecordingObserver()
                .addClasses(ExecutionModeObservers.class)
                .withSetting("workers", "" + WORKER_COUNT)
                .withSetting("retry-delays", "PT0.1S,".repeat(50) + "PT0.1S")
                .withSetting("groups.default.timeout", "2s")
                .withSetting("groups.remote.timeout", "1s")
                .withSetting("groups.ledger.workers", "1")
                .withSetting("groups.ledger.retry-delays", "PT0.1S"));

        assertBatchSharesOnlyItsTransaction();
        assertFailedBatchChargesOnlyTheFailingJob();
        assertNonTransactionalObserversHoldNoConnection();
        assertTimeoutEndsBlockedRead();
        assertJobsOfOneObjectRunInOrder();
        assertHungTypeIsBoundedAndDelaysNoOther();
    }

    private void assertBatchSharesOnlyItsTransaction() throws SQLException {
        List<String> ids = createIds("entry", 10);

        sendWhileLedgerIsLocked(ids, id -> id);

        awaitCallsOnce("bookEntry", "entry", ids);
        awaitCallsOnce("confirmEntry", "entry", ids);
        assertThat(inspector.queryColumn(
                        "SELECT DISTINCT transaction_id FROM observer_call WHERE observer = 'bookEntry'"))
                .hasSizeLessThan(ids.size() / 2);
        assertThat(inspector.queryColumn(
                        "SELECT detail FROM observer_call GROUP BY detail HAVING count(DISTINCT event_id) > 1"))
                .as("request contexts that events share")
                .isEmpty();
    }

    private void assertFailedBatchChargesOnlyTheFailingJob() throws SQLException {
        List<String> ids = createIds("valid", 4);

        sendWhileLedgerIsLocked(List.of(ids.get(0), ids.get(1), "poison", ids.get(2), ids.get(3)), id -> id);

        awaitCallsOnce("bookEntry", "valid", ids);
        awaitCallsOnce("confirmEntry", "valid", ids);
        node.awaitLog("A batch of the group ledger was rolled back");
        ids.forEach(id -> awaitOutcomes("ledger", id, "1 done"));
        awaitOutcomes("ledger", "poison", "1 failed", "2 failed");
        inspector.awaitEventState("poison", "dead");
        assertThat(inspector.countRows("observer_call WHERE event_id = 'poison'"))
                .isZero();
    }

    private void assertNonTransactionalObserversHoldNoConnection() {
        List<String> ids = createIds("refund", CONCURRENT_RECEIPT_COUNT);

        ids.forEach(
                id -> node.sendAndAssertAccepted(createEvent("refund.succeeded").id(id)));

        awaitCallsOnce("sendReceipt", "refund", ids);
        assertThat(inspector.queryColumn("SELECT detail FROM observer_call WHERE observer = 'sendReceipt'"))
                .containsOnly("transaction=null stale=false");
        awaitOutcomes("receipts", ids.getFirst(), "1 done");
    }

    private void assertTimeoutEndsBlockedRead() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.setSoTimeout((int) AWAIT_TIMEOUT.toMillis());
            node.sendAndAssertAccepted(createEvent("invoice.paid").id("invoice").with("port", server.getLocalPort()));

            try (Socket connection = server.accept()) {
                connection.setSoTimeout(server.getSoTimeout());
                assertThat(connection.getInputStream().read())
                        .as("end of stream")
                        .isEqualTo(-1);
            }
        }
        inspector.awaitEventState("invoice", "done");
        assertThat(getOutcomes("remote", "invoice")).startsWith("1 timed_out");
    }

    /// Each transaction claims the next job, because all are stored while the first one runs.
    private void assertJobsOfOneObjectRunInOrder() throws SQLException {
        List<String> ids = createIds("ordered", 10);

        sendWhileLedgerIsLocked(ids, _ -> "shared");

        awaitCallsOnce("bookEntry", "ordered", ids);
        assertThat(inspector.queryColumn("""
                        SELECT min(event_id) FROM observer_call WHERE observer = 'bookEntry' AND event_id LIKE 'ordered%'
                        GROUP BY transaction_id ORDER BY transaction_id""")).isEqualTo(ids);
    }

    private void assertHungTypeIsBoundedAndDelaysNoOther() {
        List<String> hungIds = createIds("hung", 2 * POOL_SIZE);
        hungIds.forEach(id ->
                node.sendAndAssertAccepted(createEvent("payment.failed").id(id).with("latch", "hung")));
        node.awaitLog("This node claims no payment.failed jobs of the group default");

        node.sendAndAssertAccepted(createPaymentEvent("payment"));

        // This request of the host needs a connection too. The pool does not validate, so it may first get a closed
        // one.
        awaitWithTimeout("the commit of the payment")
                .untilAsserted(() -> assertThat(node.getObserverClient().getCommittedRuns("payment"))
                        .hasSize(1));
        assertThat(node.getObserverClient().getStartedRuns())
                .filteredOn(run -> hungIds.contains(run.eventId))
                .isNotEmpty()
                .hasSizeLessThan(WORKER_COUNT);

        node.getObserverClient().releaseLatch("hung");
        hungIds.forEach(inspector::awaitCommittedOnce);
    }

    /// The group's only worker blocks on the first event, so the others become ready together.
    private void sendWhileLedgerIsLocked(List<String> ids, UnaryOperator<String> toObjectId) throws SQLException {
        try (Connection connection = database.createDataSource().getConnection();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("LOCK TABLE observer_call");
            ids.forEach(id -> node.sendAndAssertAccepted(
                    createEvent("subscription.created").id(id).objectId(toObjectId.apply(id))));
            connection.rollback();
        }
    }

    private void awaitCallsOnce(String observer, String idPrefix, List<String> ids) {
        String sql = "SELECT event_id FROM observer_call WHERE observer = '%s' AND event_id LIKE '%s%%'"
                .formatted(observer, idPrefix);
        awaitWithTimeout("the calls of " + observer)
                .until(() -> inspector.queryColumn(sql).containsAll(ids));
        assertThat(inspector.queryColumn(sql)).containsExactlyInAnyOrderElementsOf(ids);
    }

    private void awaitOutcomes(String group, String eventId, String... expectedOutcomes) {
        awaitWithTimeout("the attempts of " + eventId)
                .until(() -> getOutcomes(group, eventId).size() >= expectedOutcomes.length);
        assertThat(getOutcomes(group, eventId)).containsExactly(expectedOutcomes);
    }

    /// Returns the number and the outcome of each attempt.
    private List<String> getOutcomes(String group, String eventId) {
        return inspector.queryColumn("""
                SELECT a.n || ' ' || a.outcome FROM cauril_attempt a
                JOIN cauril_event e ON e.seq = a.seq JOIN cauril_group g ON g.id = a.group_id
                WHERE g.name = '%s' AND e.id = '%s' ORDER BY a.n""".formatted(group, eventId));
    }

    private static List<String> createIds(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(index -> prefix + index).toList();
    }
}
