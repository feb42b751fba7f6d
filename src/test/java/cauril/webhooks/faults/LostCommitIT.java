package cauril.webhooks.faults;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TcpProxy;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.testing.Reply;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// A commit fails for one event of a batch, or it succeeds and the database's response is lost.
@Tag("faults")
class LostCommitIT {
    private static final TestDatabase DATABASE = DatabaseType.POSTGRESQL.createDatabase();

    @AutoClose
    private static final TcpProxy PROXY = new TcpProxy(DATABASE.server().getPort());

    @AutoClose
    private static final FaultNode NODE = new FaultNode(DATABASE.withProxyPort(PROXY.getPort())).start();

    @Test
    void insertWhoseResponseIsLostGets503ThenDuplicateAndRunsOnce() {
        PROXY.dropResponseTo("evt_unconfirmed");

        Reply firstResponse = NODE.server.getSender().send(createPaymentEvent("evt_unconfirmed"));

        assertThat(firstResponse.status()).isEqualTo(503);
        assertThat(firstResponse.headers().firstValue("Retry-After")).isPresent();
        NODE.inspector.awaitCommittedOnce("evt_unconfirmed");
        assertThat(NODE.server.getSender().send(createPaymentEvent("evt_unconfirmed")))
                .hasToString("200 duplicate");
        NODE.inspector.awaitNoPendingJobs();
        assertThat(NODE.inspector.countCommits("evt_unconfirmed")).isEqualTo(1);
    }

    @Test
    void attemptWhoseCommitResponseIsLostDoesNotRunAgain() {
        NODE.server.sendAndAssertAccepted(createPaymentEvent("in_doubt").with("latch", "in_doubt"));
        NODE.observer.awaitStartedRun("in_doubt");
        int initialDropCount = PROXY.getDroppedResponseCount();
        // The observer's last statement updates its end time, and the next request is the commit.
        PROXY.dropResponseAfter("UPDATE observer_run", 1);

        NODE.observer.releaseLatch("in_doubt");

        awaitWithTimeout("the dropped response").until(() -> PROXY.getDroppedResponseCount() > initialDropCount);
        assertThat(NODE.inspector.countCommits("in_doubt"))
                .as("commits when the response was dropped")
                .isEqualTo(1);
        NODE.server.sendAndAssertAccepted(createPaymentEvent("next").objectId("pay_in_doubt"));
        NODE.inspector.awaitCommittedOnce("next");
        NODE.inspector.awaitNoPendingJobs();
        assertThat(NODE.observer.getStartedRuns("in_doubt")).hasSize(1);
    }

    @Test
    void eventThatCannotBeStoredDoesNotFailTheRestOfItsBatch() throws SQLException {
        DATABASE.executeStatements("ALTER TABLE cauril_event ADD CONSTRAINT unstorable CHECK (id <> 'batch_7')");
        ConcurrentClients<Reply> clients;
        try (Connection blockingConnection = DATABASE.createDataSource().getConnection();
                Statement statement = blockingConnection.createStatement()) {
            // Blocks one commit, so that the other events accumulate into a batch.
            blockingConnection.setAutoCommit(false);
            statement.execute("LOCK cauril_event");
            clients = new ConcurrentClients<>(
                    20, index -> NODE.server.getSender().send(createPaymentEvent("batch_" + index)));
            statement.execute("SELECT pg_sleep(1)");
        }

        List<Reply> responses = new ArrayList<>(clients.awaitResults());

        assertThat(responses.remove(7).status()).isEqualTo(503);
        assertThat(responses).allMatch(Reply::accepted);
        NODE.inspector.awaitNoPendingJobs();
        assertThat(NODE.inspector.countRows("observer_run WHERE event_id LIKE 'batch%'"))
                .isEqualTo(19);
        NODE.server.awaitLog("unstorable");
        assertThat(NODE.server.readLog()).doesNotContain("order_1001");
    }
}
