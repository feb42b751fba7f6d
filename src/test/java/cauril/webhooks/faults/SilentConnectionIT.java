package cauril.webhooks.faults;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TcpProxy;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// All established connections stop responding, while new ones work. The pool has neither validation nor a socket
/// timeout, so only the library can detect it.
@Tag("faults")
class SilentConnectionIT {
    private static final Duration MAX_RECOVERY_TIME = Duration.ofSeconds(60);

    /// The writer, the scheduler and the worker use all three connections. A connection that was never borrowed
    /// needs a socket timeout in the URL, because Payara runs a metadata query on it inside `getConnection`.
    private static final String POOL_XML =
            "<initial-pool-size>1</initial-pool-size><max-pool-size>3</max-pool-size><min-pool-size>1</min-pool-size>";

    @Test
    void runningAttemptAndNewEventsRecoverWithoutAFailure() {
        DatabaseType databaseType = DatabaseType.getSelectedServerType();
        TestDatabase directDatabase = databaseType.createDatabase();
        try (TcpProxy proxy = new TcpProxy(directDatabase.server().getPort());
                FaultNode node = createNode(directDatabase.withProxyPort(proxy.getPort()))) {
            node.start();
            node.server.sendUntilAcknowledged(createPaymentEvent("running").with("latch", "running"));
            node.observer.awaitStartedRun("running");

            proxy.blackholeConnections();
            node.observer.releaseLatch("running");

            // The default attempt timeout is 5 minutes, so it cannot be what ends the blocked attempt.
            awaitWithTimeout("the recovery").atMost(MAX_RECOVERY_TIME).until(() -> {
                node.server.getSender().send(createPaymentEvent("new"));
                return directDatabase.queryLong("SELECT count(*) FROM observer_run") == 2;
            });
            node.inspector.awaitCommittedOnce("running");
            node.inspector.awaitCommittedOnce("new");
            assertThat(node.inspector.getAttemptOutcomes("running")).startsWith("interrupted");
            assertThat(node.countRetriesUsed()).isZero();
        }
    }

    /// With one worker, an attempt that stays blocked stops all processing.
    private static FaultNode createNode(TestDatabase database) {
        TestNode server = new TestNode(FaultNode.createPlainPoolWar(database, POOL_XML)).withSetting("workers", "1");
        return new FaultNode(database, server).withScaledTimeouts();
    }
}
