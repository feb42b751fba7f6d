package cauril.webhooks.faults;

import static cauril.webhooks.faults.FaultNode.createShipOrderSql;
import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.testing.TestEvent;
import cauril.webhooks.testing.TestSender;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Observers throw, hang, or swallow database errors.
@Tag("faults")
@ParameterizedClass
@MethodSource("cauril.webhooks.fixture.DatabaseType#getAllTypes")
class FailingObserverIT {
    private static final int WORKER_COUNT = 8;

    private static FaultNode node;

    @Parameter
    DatabaseType databaseType;

    @BeforeParameterizedClassInvocation
    static void startNode(DatabaseType databaseType) {
        node = new FaultNode(databaseType.createDatabase());
        node.server
                .withSetting("timeout", "PT8S")
                .withSetting("retry-delays", "PT0.1S,PT0.1S")
                .start();
    }

    @AfterParameterizedClassInvocation
    static void closeNode() {
        node.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"error", "swallow", "rollback-only"})
    void errorOrRollbackOnlyTransactionFailsEveryAttempt(String action) {
        node.server.sendAndAssertAccepted(createPaymentEvent(action).with("then", action));

        node.inspector.awaitEventState(action, "dead");
        assertThat(node.inspector.getAttemptOutcomes(action)).containsExactly("failed", "failed", "failed");
        assertThat(node.inspector.countCommits(action)).isZero();
    }

    @Test
    void swallowedJdbcErrorThatJtaDoesNotSeeFailsTheAttempt() {
        assumeTrue(
                databaseType == DatabaseType.POSTGRESQL, "Only PostgreSQL aborts a transaction on a failed statement");
        node.server.sendAndAssertAccepted(
                createPaymentEvent("jdbc_error").with("swallow_sql", "DELETE FROM no_such_table"));

        assertSecondAttemptCommits("jdbc_error", "failed");
    }

    @Test
    void swallowedDeadlockFailsTheAttempt() throws SQLException {
        assumeTrue(
                databaseType != DatabaseType.HSQLDB, "The competing transaction needs a connection from this process");
        boolean isPostgres = databaseType == DatabaseType.POSTGRESQL;
        node.insertOrder(1);
        node.insertOrder(2);
        try (Connection competingConnection =
                        node.database.asSuperuser().createDataSource().getConnection();
                Statement statement = competingConnection.createStatement()) {
            competingConnection.setAutoCommit(false);
            // Makes the database choose the observer's transaction as the deadlock victim.
            statement.execute(
                    isPostgres
                            ? "SET deadlock_timeout = '5min'"
                            : "INSERT INTO orders SELECT seq, 0 FROM seq_1000_to_2000");
            statement.execute(createShipOrderSql(2));
            node.server.sendAndAssertAccepted(createPaymentEvent("deadlock")
                    .with("sql", createShipOrderSql(1))
                    .with("latch", "deadlock")
                    .with("swallow_sql", createShipOrderSql(2)));
            node.observer.awaitStartedRun("deadlock");
            node.awaitOrderLocked(1);
            var competingUpdate = new ConcurrentClients<>(1, _ -> statement.execute(createShipOrderSql(1)));
            String blockedSessionCountSql = isPostgres
                    ? "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
                    : "SELECT count(*) FROM information_schema.processlist WHERE info LIKE 'UPDATE orders%' AND db = database()";
            awaitWithTimeout("the competing update to block")
                    .until(() -> node.database.asSuperuser().queryLong(blockedSessionCountSql) > 0);

            node.observer.releaseLatch("deadlock");

            competingUpdate.awaitResults();
            competingConnection.rollback();
        }
        assertSecondAttemptCommits("deadlock", "failed");
        assertThat(node.getShippedCount(1)).isEqualTo(1);
    }

    @Test
    void timedOutObserversLoseTheirLocksAndCannotCommitWhileOtherEventsRun() {
        node.insertOrder(3);
        // These events occupy all workers, and the last one locks the order.
        List<String> hungIds = IntStream.range(0, WORKER_COUNT)
                .mapToObj(index -> "hung_" + index)
                .toList();
        for (String id : hungIds) {
            TestEvent<?> event = createPaymentEvent(id).with("latch", "hung").with("times", 1);
            node.server.sendAndAssertAccepted(
                    id.equals(hungIds.getLast()) ? event.with("sql", createShipOrderSql(3)) : event);
        }
        hungIds.forEach(node.observer::awaitStartedRun);

        node.server.sendAndAssertAccepted(createPaymentEvent("same_order").with("sql", createShipOrderSql(3)));
        node.inspector.awaitCommittedOnce("same_order");
        hungIds.forEach(id -> assertSecondAttemptCommits(id, "timed_out"));

        node.observer.releaseLatch("hung");
        node.insertOrder(4);
        awaitWithTimeout("no commit by the resumed attempts")
                .during(Duration.ofSeconds(2))
                .until(() -> node.inspector.countRows("observer_run WHERE event_id LIKE 'hung%'") == WORKER_COUNT);
        assertThat(node.getShippedCount(3)).as("incremented only by same_order").isEqualTo(1);
    }

    @Test
    void payerDataIsNeverLogged() {
        String cardNumber = "4242424242424242";
        TestSender sender = node.server.getSender();
        TestEvent<?> event = createPaymentEvent("card").with("card", cardNumber);
        node.server.sendAndAssertAccepted(event.with("then", "throw").with("message", "Declined " + cardNumber));
        assertThat(sender.send(event).duplicate()).isTrue();
        assertThat(sender.post(event.body(), Map.of("Cauril-Signature", "t=1,v1=00"))
                        .status())
                .isEqualTo(400);
        for (String body : List.of("{\"card\":" + cardNumber + "x}", "{\"id\":" + cardNumber + "}", cardNumber)) {
            assertThat(sender.send(body.getBytes(UTF_8)).status()).isEqualTo(400);
        }

        node.inspector.awaitEventState("card", "dead");
        node.server.awaitLog("did not commit");
        assertThat(node.server.readLog()).doesNotContain(cardNumber);
    }

    private static void assertSecondAttemptCommits(String eventId, String expectedFirstOutcome) {
        node.inspector.awaitCommittedOnce(eventId);
        awaitWithTimeout("the record of the done attempt")
                .until(() -> node.inspector.getAttemptOutcomes(eventId).contains("done"));
        assertThat(node.inspector.getAttemptOutcomes(eventId))
                .as(eventId)
                .containsExactly(expectedFirstOutcome, "done");
    }
}
