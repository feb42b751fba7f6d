package cauril.webhooks.faults;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;

import cauril.webhooks.faults.app.Barriers;
import cauril.webhooks.faults.app.FaultyObserver;
import cauril.webhooks.faults.app.PoolExhaustionServlet;
import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.ObserverClient;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.fixture.observer.ObserverRun;
import jakarta.servlet.ServletContainerInitializer;
import java.nio.file.Path;

/// A [TestNode] that runs the application of the fault tests, with queries on its database.
final class FaultNode implements AutoCloseable {
    /// An observer locks a row of this table by incrementing `shipped`.
    private static final String CREATE_ORDERS_SQL =
            "CREATE TABLE IF NOT EXISTS orders (id INT PRIMARY KEY, shipped INT)";

    static final Path DEMO_POOL_WAR = createWarBuilder()
            .addDemoDataSource()
            .addSchemaStatements(CREATE_ORDERS_SQL)
            .writeFile("demo-pool");

    final TestDatabase database;
    final TestNode server;
    final ObserverClient observer;
    final DatabaseInspector inspector;

    /// [#countAttempts] ignores the events up to this `seq`.
    private long baselineSeq = -1;

    /// Creates a node that uses the demo's connection pool. It does not start the node.
    FaultNode(TestDatabase database) {
        this(database, new TestNode(DEMO_POOL_WAR));
    }

    FaultNode(TestDatabase database, TestNode server) {
        this.database = database;
        this.server = server.withDatabase(database);
        this.observer = server.getObserverClient();
        this.inspector = server.getInspector();
    }

    /// Creates the application's tables in `database`, and returns a WAR whose connection pool the server builds on the
    /// driver's own `DataSource`. The pool has the server's defaults, except for the elements in `poolXml`.
    static Path createPlainPoolWar(TestDatabase database, String poolXml) {
        database.executeStatements(ObserverRun.CREATE_TABLE_SQL, CREATE_ORDERS_SQL);
        return createWarBuilder()
                .addDataSource(FaultyObserver.DATA_SOURCE_NAME, database, poolXml)
                .selectDataSource(FaultyObserver.DATA_SOURCE_NAME)
                .writeFile("plain-pool");
    }

    /// Returns the statement with which an observer locks the order and increments its `shipped` column.
    static String createShipOrderSql(int orderId) {
        return "UPDATE orders SET shipped = shipped + 1 WHERE id = " + orderId;
    }

    /// Applies [ScaledTimeouts] from the next start.
    FaultNode withScaledTimeouts() {
        server.withJvmOptions(ScaledTimeouts.JVM_OPTION);
        return this;
    }

    FaultNode start() {
        server.start();
        return this;
    }

    /// Inserts the row through an observer, because only the server can open an HSQLDB database.
    void insertOrder(int orderId) {
        String eventId = "order_" + orderId;
        server.sendUntilAcknowledged(
                createPaymentEvent(eventId).with("sql", "INSERT INTO orders VALUES (" + orderId + ", 0)"));
        inspector.awaitCommittedOnce(eventId);
    }

    long getShippedCount(int orderId) {
        return queryLong("SELECT shipped FROM orders WHERE id = " + orderId);
    }

    /// Waits until a transaction holds the row lock of the order. It does not work on HSQLDB.
    void awaitOrderLocked(int orderId) {
        awaitWithTimeout("the row lock of order " + orderId)
                .until(() -> inspector
                        .queryColumn("SELECT id FROM orders WHERE id = " + orderId + " FOR UPDATE SKIP LOCKED")
                        .isEmpty());
    }

    /// Makes [#countAttempts] and [#countRetriesUsed] ignore the events that are already stored.
    void resetAttemptCounts() {
        baselineSeq = queryLong("SELECT coalesce(max(seq), -1) FROM cauril_event");
    }

    /// Counts the rows of `cauril_attempt` that match the SQL `condition`.
    long countAttempts(String condition) {
        return inspector.countRows("cauril_attempt WHERE seq > " + baselineSeq + " AND " + condition);
    }

    /// Counts the attempts that count against `retry-delays`.
    long countRetriesUsed() {
        return countAttempts("outcome IN ('failed', 'timed_out')");
    }

    @Override
    public void close() {
        server.close();
    }

    private long queryLong(String sql) {
        return Long.parseLong(inspector.queryColumn(sql).getFirst());
    }

    static WarBuilder createWarBuilder() {
        return new WarBuilder()
                .addRecordingObserver()
                .addClasses(PoolExhaustionServlet.class, FaultyObserver.class, Barriers.class)
                .addFile(
                        "WEB-INF/classes/META-INF/services/" + ServletContainerInitializer.class.getName(),
                        Barriers.StartupBarrier.class.getName());
    }
}
