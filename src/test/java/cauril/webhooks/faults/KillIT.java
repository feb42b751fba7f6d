package cauril.webhooks.faults;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.cli.simulate.SimulationReport;
import cauril.webhooks.fixture.BackgroundLoad;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.InvariantCheck;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// A node gets SIGKILL under load.
@Tag("faults")
class KillIT {
    private static final Duration MAX_RECOVERY_TIME = ScaledTimeouts.scaleDuration(Duration.ofSeconds(30));
    private static final long RESTART_SEED = 2;
    private static final long FAILOVER_SEED = 3;

    @ParameterizedTest
    @EnumSource(names = {"HSQLDB", "POSTGRESQL"})
    void everyAcknowledgedEventCommitsOnceAfterRestart(DatabaseType databaseType) {
        SharedNodes.runWithNode(databaseType, node -> {
            startBlockedAttempt(node, "restart_blocked");
            SimulationReport report;
            // No duplicates or resends, and no delay between retries, so that no later copy can replace a lost event.
            try (BackgroundLoad load = new BackgroundLoad(BackgroundLoad.createConfig(RESTART_SEED, node.server)
                    .events(100_000)
                    .duplicates(0)
                    .speed(Integer.MAX_VALUE)
                    .resend(false))) {
                load.awaitAcknowledged(1500);
                node.server.kill();
                report = load.stopAndAwaitReport();
            }

            node.start();

            awaitRecovery(node, "restart_blocked");
            InvariantCheck.of(node.inspector, report).assertNoViolations();
            assertThat(node.inspector.getAttemptOutcomes("restart_blocked")).startsWith("lost");
            assertThat(node.countRetriesUsed()).isZero();
        });
    }

    @Test
    void anotherNodeRecoversTheClaimsOfAKilledNode() {
        SharedNodes.runWithNode(DatabaseType.getSelectedServerType(), survivingNode -> {
            try (FaultNode killedNode =
                    new FaultNode(survivingNode.database).withScaledTimeouts().start()) {
                startBlockedAttempt(killedNode, "failover_blocked");
                try (BackgroundLoad load = new BackgroundLoad(
                        BackgroundLoad.createConfig(FAILOVER_SEED, killedNode.server, survivingNode.server)
                                .events(2000))) {
                    load.awaitAcknowledged(1000);

                    killedNode.server.kill();

                    awaitRecovery(survivingNode, "failover_blocked");
                    InvariantCheck.of(survivingNode.inspector, load.awaitReport())
                            .assertNoViolations();
                }
            }
        });
    }

    private static void startBlockedAttempt(FaultNode node, String eventId) {
        node.server.sendUntilAcknowledged(
                createPaymentEvent(eventId).with("latch", "never").with("times", 1));
        node.observer.awaitStartedRun(eventId);
    }

    private static void awaitRecovery(FaultNode node, String eventId) {
        awaitWithTimeout("the commit of " + eventId)
                .atMost(MAX_RECOVERY_TIME)
                .until(() -> node.inspector.countCommits(eventId) > 0);
    }
}
