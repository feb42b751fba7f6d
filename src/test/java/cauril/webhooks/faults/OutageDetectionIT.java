package cauril.webhooks.faults;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// Database problems that are not outages. They excuse no failed attempt, and do not stop the recovery of claims.
@Tag("faults")
class OutageDetectionIT {
    @Test
    void attemptWhoseOwnSessionTimesOutIsAFailure() {
        SharedNodes.runWithNode(DatabaseType.POSTGRESQL, node -> {
            node.server.sendUntilAcknowledged(createPaymentEvent("idle_session")
                    .with("sql", "SET LOCAL idle_in_transaction_session_timeout = 100")
                    .with("sleep_ms", 600)
                    .with("times", 1));

            assertThat(awaitFirstOutcome(node, "idle_session")).isEqualTo("failed");
            assertThat(node.inspector.countRows("cauril_job WHERE state = 'pending' AND failures = 1"))
                    .isOne();

            node.database.executeStatements("UPDATE cauril_job SET due = 0 WHERE state = 'pending'");
            node.inspector.awaitCommittedOnce("idle_session");
        });
    }

    @Test
    void slowStatementsExcuseNoFailureAndDoNotStopClaimRecovery() {
        Duration heartbeatDuration = ScaledTimeouts.scaleDuration(Duration.ofMillis(3200));
        SharedNodes.runWithNode(DatabaseType.POSTGRESQL, node -> {
            node.server.sendUntilAcknowledged(createPaymentEvent("slow_database")
                    .with("latch", "slow_database")
                    .with("then", "throw")
                    .with("times", 1));
            node.observer.awaitStartedRun("slow_database");
            node.database.executeStatements(
                    "CREATE TABLE slow_heartbeat (id INT)",
                    """
                    CREATE FUNCTION delay_heartbeat() RETURNS trigger LANGUAGE plpgsql AS $$
                    BEGIN PERFORM pg_sleep(%d / 1000.0); INSERT INTO slow_heartbeat VALUES (1); RETURN NEW; END $$
                    """.formatted(heartbeatDuration.toMillis()),
                    "CREATE TRIGGER delay BEFORE UPDATE ON cauril_node FOR EACH ROW EXECUTE FUNCTION delay_heartbeat()");
            awaitWithTimeout("a slow heartbeat").until(() -> node.inspector.countRows("slow_heartbeat") > 0);

            node.observer.releaseLatch("slow_database");
            assertThat(awaitFirstOutcome(node, "slow_database")).isEqualTo("failed");

            node.database.executeStatements(
                    "UPDATE cauril_job SET node = 42, token = 1, due = 0 WHERE state = 'pending'",
                    "INSERT INTO cauril_node (id, heartbeat, name) VALUES (42, 0, 'crashed')");
            node.inspector.awaitCommittedOnce("slow_database");
            assertThat(node.inspector.getAttemptOutcomes("slow_database")).startsWith("failed", "lost");
            node.database.executeStatements("DROP FUNCTION delay_heartbeat CASCADE", "DROP TABLE slow_heartbeat");
        });
    }

    private static String awaitFirstOutcome(FaultNode node, String eventId) {
        return awaitWithTimeout("the first attempt of " + eventId)
                .until(() -> node.inspector.getAttemptOutcomes(eventId), outcomes -> !outcomes.isEmpty())
                .getFirst();
    }
}
