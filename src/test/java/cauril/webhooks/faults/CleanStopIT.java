package cauril.webhooks.faults;

import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.BackgroundLoad;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.InvariantCheck;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// A node gets SIGTERM under load.
@Tag("faults")
class CleanStopIT {
    private static final long SEED = 1;

    @ParameterizedTest
    @EnumSource(names = {"HSQLDB", "POSTGRESQL"})
    void stopUnderLoadLosesNoEventUsesNoRetryAndReleasesAllClaims(DatabaseType databaseType) {
        SharedNodes.runWithNode(databaseType, node -> {
            try (BackgroundLoad load = BackgroundLoad.startAtConstantRate(node.server, SEED)) {
                load.awaitAcknowledged(300);
                node.server.sendUntilAcknowledged(
                        createPaymentEvent("stop_sleeping").with("sleep_ms", 2000));
                node.server.sendUntilAcknowledged(createPaymentEvent("stop_blocked")
                        .with("latch", "never")
                        .with("times", 1));
                node.observer.awaitStartedRun("stop_blocked");

                node.server.stop();

                assertThat(node.database.queryLong("SELECT count(*) FROM cauril_job WHERE node <> 0"))
                        .as("remaining claims")
                        .isZero();
                assertThat(node.database.queryLong("SELECT count(*) FROM cauril_node"))
                        .as("registered nodes")
                        .isZero();
                node.database.closeFiles();
                node.start();
                InvariantCheck.of(node.inspector, load.stopAndAwaitReport()).assertNoViolations();
            }
            node.inspector.awaitCommittedOnce("stop_sleeping");
            node.inspector.awaitCommittedOnce("stop_blocked");
            assertThat(node.inspector.getAttemptOutcomes("stop_blocked")).startsWith("interrupted");
            assertThat(node.countAttempts("outcome NOT IN ('done', 'interrupted')"))
                    .isZero();
        });
    }
}
