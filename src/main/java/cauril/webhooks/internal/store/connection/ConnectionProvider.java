package cauril.webhooks.internal.store.connection;

import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.internal.time.Timing;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;

/// Borrows connections from the host's pool, which may be too small and may contain broken connections.
final class ConnectionProvider {
    private static final long LONG_WAIT_NANOS =
            Timing.scale(Duration.ofSeconds(1)).toNanos();
    private static final long EXHAUSTED_DURATION_NANOS =
            Timing.scale(Duration.ofSeconds(20)).toNanos();
    private static final int MAX_EVICTIONS = 256;
    private static final int VALIDATION_TIMEOUT_SECONDS = 2;

    private final RateLimitedLogger logger = new RateLimitedLogger(ConnectionProvider.class);
    private final DataSource dataSource;
    private final Map<Thread, Long> waitStartNanosByThread = new ConcurrentHashMap<>();

    /// The attempts that hold a connection, and therefore will return one to the pool.
    private final Set<AttemptConnection> connectedAttempts = ConcurrentHashMap.newKeySet();

    private volatile long exhaustedUntilNanos = System.nanoTime();

    ConnectionProvider(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    /// Borrows a connection without validating it, because validation would add a round trip to every attempt.
    Connection getConnection() throws SQLException {
        waitStartNanosByThread.put(Thread.currentThread(), System.nanoTime());
        try {
            return dataSource.getConnection();
        } finally {
            waitStartNanosByThread.remove(Thread.currentThread());
        }
    }

    /// Borrows connections until one is valid, and evicts the invalid ones.
    Connection getValidatedConnection() throws SQLException {
        for (int i = 0; i < MAX_EVICTIONS; i++) {
            Connection connection = getConnection();
            if (isValid(connection)) {
                return connection;
            }
            evictConnection(connection);
        }
        throw new SQLException("The pool returned " + MAX_EVICTIONS + " invalid connections in a row. Enable connection"
                + " validation: is-connection-validation-required on Payara, validate-on-match on WildFly.");
    }

    void registerAttempt(AttemptConnection attempt) {
        connectedAttempts.add(attempt);
    }

    void unregisterAttempt(AttemptConnection attempt) {
        connectedAttempts.remove(attempt);
    }

    /// Each abort has its own thread, because MariaDB's driver opens a connection for it, which may block.
    void abortAttemptConnections() {
        for (AttemptConnection attempt : connectedAttempts) {
            Thread.ofVirtual().name("cauril-abort").start(() -> abortConnection(attempt));
        }
    }

    private void abortConnection(AttemptConnection attempt) {
        try {
            attempt.abortConnection();
        } catch (SQLException | RuntimeException e) {
            logger.warn(() -> "Could not abort the connection of an attempt: " + Database.describeFailure(e));
        }
    }

    /// Returns true for 20 s after a thread has waited over 1 s for a connection while no attempt held one.
    boolean isPoolExhausted() {
        long nowNanos = System.nanoTime();
        if (waitStartNanosByThread.values().stream().anyMatch(startNanos -> nowNanos - startNanos > LONG_WAIT_NANOS)) {
            logger.warn(() -> "Waiting for a database connection. Unless the database is unavailable, the pool is too"
                    + " small or the application holds all its connections. Set max-pool-size to the application's own"
                    + " connections plus cauril.webhook.workers + 2, or lower cauril.webhook.workers.");
            if (connectedAttempts.isEmpty()) {
                exhaustedUntilNanos = nowNanos + EXHAUSTED_DURATION_NANOS;
            }
        }
        return nowNanos - exhaustedUntilNanos < 0;
    }

    static boolean isValid(Connection connection) {
        try {
            return connection.isValid(VALIDATION_TIMEOUT_SECONDS);
        } catch (SQLException | RuntimeException _) {
            return false;
        }
    }

    /// Payara's `unwrap` accepts only interfaces, and for [Connection] it returns `handle` itself.
    static Connection unwrapPayaraHandle(Connection handle) throws SQLException {
        try {
            return (Connection) handle.getClass().getMethod("getConnection").invoke(handle);
        } catch (ReflectiveOperationException e) {
            throw new SQLException(
                    "Cannot get the driver's connection from "
                            + handle.getClass().getName(),
                    e);
        }
    }

    /// Closes `handle` so that the pool does not reuse its connection.
    static void evictConnection(Connection handle) {
        if (isDestroyedByPayara(handle)) {
            return;
        }
        try (handle) {
            try {
                handle.abort(Runnable::run);
            } finally {
                reportFailureToWildFly(handle);
            }
        } catch (SQLException | ReflectiveOperationException | RuntimeException _) {
            // The connection is already unusable, which is the purpose of this method.
        }
    }

    /// With `fail-all-connections`, Payara destroys all connections of the pool for each reported failure. If a
    /// destroyed connection were reported too, the writer and the scheduler would keep closing each other's.
    private static boolean isDestroyedByPayara(Connection handle) {
        if (!handle.getClass().getName().startsWith("com.sun.gjc.")) {
            return false;
        }
        try {
            Object managedConnection =
                    handle.getClass().getMethod("getManagedConnection").invoke(handle);
            Field destroyedField = managedConnection.getClass().getDeclaredField("isDestroyed");
            destroyedField.setAccessible(true);
            return destroyedField.getBoolean(managedConnection);
        } catch (ReflectiveOperationException | RuntimeException _) {
            return false;
        }
    }

    /// WildFly's pool keeps an aborted connection. Without validation, it removes one only after an unchecked
    /// exception.
    private static void reportFailureToWildFly(Connection handle) throws ReflectiveOperationException {
        for (Class<?> type = handle.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals("org.jboss.jca.adapters.jdbc.WrappedConnection")) {
                Method checkException = type.getDeclaredMethod("checkException", Throwable.class);
                checkException.setAccessible(true);
                checkException.invoke(handle, new IllegalStateException("The connection to the database is lost"));
            }
        }
    }
}
