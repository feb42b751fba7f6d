package cauril.webhooks.faults;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;

import cauril.webhooks.fixture.DatabaseType;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/// A pool of running nodes with default settings and [ScaledTimeouts], which saves most tests a server start.
/// Each node has its own database. The rows of earlier tests remain in it, so tests must use distinct event ids,
/// order ids, latch names and seeds.
final class SharedNodes {
    private static final Map<DatabaseType, Queue<FaultNode>> IDLE_NODES = new ConcurrentHashMap<>();

    private SharedNodes() {}

    /// Gives `test` exclusive use of a running node. `test` may restart the node, but must leave it running. If `test`
    /// fails, the node is killed and not reused.
    static void runWithNode(DatabaseType databaseType, Consumer<FaultNode> test) {
        Queue<FaultNode> idleNodes = IDLE_NODES.computeIfAbsent(databaseType, _ -> new ConcurrentLinkedQueue<>());
        FaultNode idleNode = idleNodes.poll();
        FaultNode node = idleNode != null
                ? idleNode
                : new FaultNode(databaseType.createDatabase())
                        .withScaledTimeouts()
                        .start();
        try {
            node.resetAttemptCounts();
            test.accept(node);
            node.inspector.awaitNoPendingJobs();
            awaitWithTimeout("the removal of all other nodes")
                    .until(() -> node.inspector.countRows("cauril_node") == 1);
        } catch (RuntimeException | Error e) {
            node.close();
            throw e;
        }
        idleNodes.add(node);
    }
}
