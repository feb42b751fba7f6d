package cauril.webhooks.faults;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;

import cauril.webhooks.faults.app.Barriers;
import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseServer;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.PgBouncerServer;
import cauril.webhooks.fixture.TcpProxy;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestEvents;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;

/// The servers of the soak test: a database server and two nodes. The second node connects through a TCP proxy, and on
/// PostgreSQL the first connects through PgBouncer. With HSQLDB there is only one node. Each component recovers in the
/// background, so faults of different components overlap.
final class SoakCluster implements AutoCloseable {
    static final String ADMIN_PASSWORD = "soak-admin-password";

    /// Some faults count as failed attempts. These delays let their events commit before the test ends.
    private static final String RETRY_DELAYS = String.join(",", Collections.nCopies(30, "PT0.5S"));

    /// Longer than the 3 s after which a statement counts as slow, and shorter than the network timeout of 10 s.
    private static final Duration SLOW_STATEMENT_LATENCY = Duration.ofMillis(3500);

    /// `recover` runs when the duration of the fault has elapsed after `inject`.
    private record FaultAction(List<Object> components, Runnable inject, Runnable recover) {}

    /// A period in which a node with [SoakVersion#OBSERVER_ADDED] had started, and no later version had.
    record Period(Instant start, Instant end) {}

    private final List<Period> addedObserverPeriods = new ArrayList<>();
    private SoakVersion version = SoakVersion.INITIAL;
    private volatile Instant versionStartTime;
    private final TestDatabase database;
    private final DatabaseServer databaseServer;
    private final PgBouncerServer pgBouncer;
    private final TcpProxy proxy;
    private final List<TestNode> nodes;
    private final Map<Object, CompletableFuture<Void>> recoveriesByComponent = new HashMap<>();

    SoakCluster(DatabaseType databaseType) {
        if (databaseType == DatabaseType.HSQLDB) {
            databaseServer = null;
            pgBouncer = null;
            proxy = null;
            database = databaseType.createDatabase();
            nodes = List.of(createNode(database));
        } else {
            databaseServer = databaseType.startDedicatedServer();
            proxy = new TcpProxy(databaseServer.getPort());
            database = databaseServer.createDatabase();
            pgBouncer = isPostgres() ? PgBouncerServer.startFor(databaseServer) : null;
            nodes = List.of(
                    createNode(isPostgres() ? pgBouncer.toPooledDatabase(database) : database),
                    createNode(database.withProxyPort(proxy.getPort())));
        }
        TestNode.startAll(getNodes());
    }

    List<Period> getAddedObserverPeriods() {
        return List.copyOf(addedObserverPeriods);
    }

    TestNode[] getNodes() {
        return nodes.toArray(TestNode[]::new);
    }

    /// Waits until the affected components have recovered from their previous faults, and returns the action that
    /// injects the new one.
    Runnable prepareFault(FaultType faultType, RandomGenerator random) {
        TestNode node = nodes.get(random.nextInt(nodes.size()));
        FaultAction action = createAction(faultType, node);
        Duration duration = faultType.chooseDuration(random);
        action.components().stream()
                .filter(recoveriesByComponent::containsKey)
                .forEach(component -> recoveriesByComponent.get(component).join());
        if (faultType == FaultType.NODE_STARTED_DURING_OUTAGE) {
            restartUpToBarrier(node);
        }
        return () -> {
            action.inject().run();
            CompletableFuture<Void> recovery = CompletableFuture.runAsync(
                    action.recover(),
                    CompletableFuture.delayedExecutor(
                            duration.toMillis(), TimeUnit.MILLISECONDS, Thread::startVirtualThread));
            action.components().forEach(component -> recoveriesByComponent.put(component, recovery));
        };
    }

    /// Also ends the period of [SoakVersion#OBSERVER_ADDED], if that version is deployed.
    void awaitRecovery() {
        recoveriesByComponent.values().forEach(CompletableFuture::join);
        if (version == SoakVersion.OBSERVER_ADDED) {
            advanceVersion();
            deployVersion();
        }
    }

    @Override
    public void close() {
        // A pending recovery would start a server again after it is closed.
        recoveriesByComponent
                .values()
                .forEach(recovery -> recovery.exceptionally(_ -> null).join());
        nodes.forEach(TestNode::close);
        if (pgBouncer != null) {
            pgBouncer.close();
        }
        if (databaseServer != null) {
            proxy.close();
            databaseServer.close();
        }
    }

    private TestNode createNode(TestDatabase database) {
        return new FaultNode(database, new TestNode(version.writeWar()))
                .withScaledTimeouts()
                .server
                .withSetting("retry-delays", RETRY_DELAYS)
                .withSetting("admin.password", ADMIN_PASSWORD)
                .withJvmOptions("-Xmx512m");
    }

    private FaultAction createAction(FaultType faultType, TestNode node) {
        return switch (faultType) {
            case NODE_KILLED ->
                new FaultAction(List.of(node), node::kill, () -> redeployUntilDeployed(node.startAsync()));
            case ROLLING_DEPLOYMENT -> new FaultAction(List.copyOf(nodes), this::advanceVersion, this::deployVersion);
            case NODE_SUSPENDED_BRIEFLY, NODE_SUSPENDED_PAST_TIMEOUT ->
                new FaultAction(List.of(node), node::suspendProcess, node::resumeProcess);
            case NODE_STARTED_DURING_OUTAGE ->
                new FaultAction(
                        List.of(node, databaseServer),
                        () -> {
                            databaseServer.stop();
                            Unchecked.run(() -> Files.delete(getBarrierFile(node)));
                        },
                        () -> {
                            node.awaitDeployed();
                            databaseServer.start();
                        });
            case DATABASE_RESTARTED -> createDatabaseAction(databaseServer::stop, databaseServer::start);
            case DATABASE_KILLED -> createDatabaseAction(databaseServer::kill, databaseServer::start);
            case DATABASE_SUSPENDED ->
                createDatabaseAction(databaseServer::suspendProcess, databaseServer::resumeProcess);
            case DATABASE_UNREACHABLE ->
                createProxyAction(
                        () -> {
                            proxy.setRejectConnections(true);
                            proxy.closeConnections();
                        },
                        () -> proxy.setRejectConnections(false));
            case INSERTS_REJECTED ->
                isPostgres()
                        ? createDatabaseAction(
                                () -> executeAsSuperuser("REVOKE INSERT ON cauril_event FROM " + database.user()),
                                () -> executeAsSuperuser("GRANT INSERT ON cauril_event TO " + database.user()))
                        // On MariaDB, a revoked grant would not affect the established sessions.
                        : createDatabaseAction(
                                () -> executeAsSuperuser("SET GLOBAL read_only = ON"),
                                () -> executeAsSuperuser("SET GLOBAL read_only = OFF"));
            case SESSIONS_TERMINATED -> createDatabaseAction(this::terminateSessions, () -> {});
            case IDLE_TRANSACTIONS_TERMINATED ->
                createDatabaseAction(() -> setIdleTransactionTimeout(1), () -> setIdleTransactionTimeout(0));
            case STATEMENTS_DELAYED ->
                createProxyAction(
                        () -> proxy.setLatency(SLOW_STATEMENT_LATENCY), () -> proxy.setLatency(Duration.ZERO));
            case CONNECTIONS_CLOSED -> createProxyAction(proxy::closeConnections, () -> {});
            case CONNECTIONS_BLACKHOLED -> createProxyAction(proxy::blackholeConnections, () -> {});
            // Its start completes only when a connection reaches the database, so it counts as a fault of the database.
            case PGBOUNCER_KILLED -> createDatabaseAction(pgBouncer::kill, pgBouncer::start);
            case RESPONSE_DROPPED -> createProxyAction(() -> proxy.dropResponseTo("evt_"), () -> {});
        };
    }

    private void advanceVersion() {
        if (version == SoakVersion.OBSERVER_ADDED) {
            addedObserverPeriods.add(new Period(versionStartTime, Instant.now()));
        }
        version = version.getNext();
    }

    private void deployVersion() {
        Path war = version.writeWar();
        redeployUntilDeployed(nodes.getFirst().deployAsync(war));
        // The registration precedes the first acknowledgement, but not the deployment if the database is unavailable.
        nodes.getFirst().sendUntilAcknowledged(TestEvents.createPaymentEvent());
        versionStartTime = Instant.now();
        nodes.stream().skip(1).forEach(node -> redeployUntilDeployed(node.deployAsync(war)));
    }

    /// On Payara, the application's persistence unit fails the deployment if a concurrent fault has stopped the
    /// database.
    private static void redeployUntilDeployed(TestNode node) {
        if (!node.awaitDeploymentResult()) {
            awaitWithTimeout("a successful deployment")
                    .pollInSameThread()
                    .until(() -> node.tryDeploy(node.getWar().orElseThrow()));
        }
    }

    private static void restartUpToBarrier(TestNode node) {
        node.kill();
        Unchecked.run(() -> Files.createFile(getBarrierFile(node)));
        node.startAsync().awaitLog(Barriers.LOG_MESSAGE);
    }

    private static Path getBarrierFile(TestNode node) {
        return node.getDirectory().resolve(Barriers.FILE_NAME);
    }

    private FaultAction createDatabaseAction(Runnable inject, Runnable recover) {
        return new FaultAction(List.of(databaseServer), inject, recover);
    }

    /// The component is the proxied node, so the fault is never injected while that node is down and has no
    /// connections.
    private FaultAction createProxyAction(Runnable inject, Runnable recover) {
        return new FaultAction(List.of(nodes.getLast()), inject, recover);
    }

    private void terminateSessions() {
        if (isPostgres()) {
            executeAsSuperuser("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '%s'"
                    .formatted(database.user()));
            return;
        }
        String query = "SELECT id FROM information_schema.processlist WHERE user = '%s'".formatted(database.user());
        for (String sessionId : DatabaseInspector.of(database.asSuperuser()).queryColumn(query)) {
            try {
                executeAsSuperuser("KILL CONNECTION " + sessionId);
            } catch (IllegalStateException _) {
                // The session has ended since the query.
            }
        }
    }

    /// Applies to the established sessions too. A `timeoutMillis` of 0 disables the timeout.
    private void setIdleTransactionTimeout(int timeoutMillis) {
        executeAsSuperuser(
                "ALTER SYSTEM SET idle_in_transaction_session_timeout = " + timeoutMillis, "SELECT pg_reload_conf()");
    }

    private void executeAsSuperuser(String... statements) {
        database.asSuperuser().executeStatements(statements);
    }

    private boolean isPostgres() {
        return database.type() == DatabaseType.POSTGRESQL;
    }
}
