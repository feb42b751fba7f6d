package cauril.webhooks.bench;

import cauril.webhooks.bench.observer.BatchedObserver;
import cauril.webhooks.bench.peer.PlainJpaPeer;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import java.nio.file.Path;

/// The parameters of a [Deployment].
///
/// @param proxied whether the nodes connect to the database through a TCP proxy
record DeploymentConfig(
        Receiver receiver,
        DatabaseType databaseType,
        int nodeCount,
        int workerCount,
        int poolSize,
        String heapSize,
        boolean proxied) {
    /// Under load, the JIT compiler would get a third of the CPU time, and the warm-up would take much longer. The
    /// priority has an effect only for root.
    private static final String[] JIT_OPTIONS = {"-XX:ThreadPriorityPolicy=1", "-XX:CompilerThreadPriority=-20"};

    /// Every receiver sends the JPA inserts of a transaction as one JDBC batch.
    private static final String[] JPA_OPTIONS = {
        "-Declipselink.jdbc.batch-writing=JDBC", "-Dhibernate.jdbc.batch_size=100"
    };

    /// Returns the default configuration: one node that connects directly to PostgreSQL.
    static DeploymentConfig of(Receiver receiver, BenchmarkOptions options) {
        return new DeploymentConfig(
                receiver, DatabaseType.POSTGRESQL, 1, options.workerCount, options.poolSize, options.heapSize, false);
    }

    DeploymentConfig withDatabaseType(DatabaseType newDatabaseType) {
        return new DeploymentConfig(receiver, newDatabaseType, nodeCount, workerCount, poolSize, heapSize, proxied);
    }

    DeploymentConfig withNodeCount(int newNodeCount) {
        return new DeploymentConfig(receiver, databaseType, newNodeCount, workerCount, poolSize, heapSize, proxied);
    }

    DeploymentConfig withPoolSize(int newPoolSize) {
        return new DeploymentConfig(receiver, databaseType, nodeCount, workerCount, newPoolSize, heapSize, proxied);
    }

    DeploymentConfig withHeapSize(String newHeapSize) {
        return new DeploymentConfig(receiver, databaseType, nodeCount, workerCount, poolSize, newHeapSize, proxied);
    }

    DeploymentConfig withProxy(int newWorkerCount) {
        return new DeploymentConfig(receiver, databaseType, nodeCount, newWorkerCount, poolSize, heapSize, true);
    }

    TestNode createNode(Path war, TestDatabase database, BenchmarkOptions options) {
        TestNode node = new TestNode(war)
                .withFullJit()
                .withJvmOptions("-Xms" + heapSize, "-Xmx" + heapSize, "-Dbench.pool=" + poolSize)
                .withJvmOptions(JPA_OPTIONS)
                .withJvmOptions(JIT_OPTIONS)
                .withJvmOptions(options.jvmOptions.toArray(String[]::new))
                .withDatabase(database)
                .withSetting("mode", null)
                .withSetting("admin.password", Deployment.ADMIN_PASSWORD)
                .withSetting("workers", String.valueOf(workerCount));
        if (receiver == Receiver.JPA_BATCHED) {
            node.withJvmOptions("-D" + PlainJpaPeer.BATCH_SIZE_PROPERTY + "=" + BatchedObserver.BATCH_SIZE);
        }
        options.settings.forEach(node::withSetting);
        return node;
    }
}
