package cauril.webhooks.faults;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// An observer halts the JVM in every attempt for one event.
@Tag("faults")
class PoisonEventIT {
    private static final String POISON_ID = "poison";
    private static final List<String> VALID_IDS = List.of("valid_1", "valid_2", "valid_3");
    private static final String VALID_LATCH = "valid";

    /// After this many crashes, an event never runs concurrently with another event that has as many.
    private static final int QUARANTINE_CRASH_COUNT = 2;

    private static final int FATAL_CRASH_COUNT = 4;

    @Test
    void poisonEventIsDeadAfterFourCrashesAndConcurrentEventsCommit() {
        SharedNodes.runWithNode(DatabaseType.POSTGRESQL, node -> {
            node.server.sendUntilAcknowledged(createPaymentEvent(POISON_ID)
                    .with("latch", POISON_ID)
                    .with("sleep_ms", 1000)
                    .with("then", "halt"));
            // They sleep longer than the poison event, so they are lost whenever they run concurrently with it.
            VALID_IDS.forEach(id -> node.server.sendUntilAcknowledged(
                    createPaymentEvent(id).with("latch", VALID_LATCH).with("sleep_ms", 2000)));

            for (int crashCount = 0; crashCount < FATAL_CRASH_COUNT; crashCount++) {
                if (crashCount < QUARANTINE_CRASH_COUNT) {
                    VALID_IDS.forEach(node.observer::awaitStartedRun);
                    node.observer.awaitStartedRun(POISON_ID);
                } else {
                    node.observer.releaseLatch(VALID_LATCH);
                }
                node.observer.releaseLatch(POISON_ID);
                awaitWithTimeout("crash " + (crashCount + 1)).until(() -> !node.server.isAlive());
                node.start();
            }
            node.observer.releaseLatch(VALID_LATCH);

            node.inspector.awaitEventState(POISON_ID, "dead");
            assertThat(node.inspector.countCommits(POISON_ID)).isZero();
            assertThat(node.inspector.getAttemptOutcomes(POISON_ID))
                    .hasSize(FATAL_CRASH_COUNT)
                    .containsOnly("lost");
            for (String id : VALID_IDS) {
                node.inspector.awaitCommittedOnce(id);
                // The record of the done attempt is written after its commit, so a crash can prevent it.
                assertThat(node.inspector.getAttemptOutcomes(id))
                        .filteredOn(outcome -> !outcome.equals("done"))
                        .hasSize(QUARANTINE_CRASH_COUNT)
                        .containsOnly("lost");
            }
        });
    }
}
