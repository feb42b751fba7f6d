package cauril.webhooks.internal.store.connection;

import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlFunction;
import cauril.webhooks.internal.time.Timing;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// A connection that a component keeps, so that it does not compete with observers for the pool. It reconnects after a
/// connection failure. Concurrent calls run one at a time, in the order of their arrival.
public final class DedicatedConnection implements AutoCloseable {
    /// A connection that was idle for longer is validated before it is used.
    private static final long MAX_IDLE_NANOS =
            Timing.scale(Duration.ofMillis(1500)).toNanos();

    /// The server logs a stack trace for each connection that it cannot open, so reconnects are rate limited.
    private static final long RECONNECT_INTERVAL_NANOS =
            Timing.scale(Duration.ofMillis(400)).toNanos();

    private final Lock lock = new ReentrantLock(true);

    /// Limits the calls of [#callWithLowPriority] that hold or wait for [#lock] to one.
    private final ReentrantLock lowPriorityLock = new ReentrantLock(true);

    private final Database database;
    private final boolean validateWhenIdle;
    private volatile @Nullable ConfiguredConnection connection;
    private long lastUseNanos;
    private @Nullable SQLException lastConnectFailure;
    private long lastConnectFailureNanos;

    /// Creates a connection that replaces itself without an exception if it failed while it was idle.
    public DedicatedConnection(Database database) {
        this(database, true);
    }

    private DedicatedConnection(Database database, boolean validateWhenIdle) {
        this.database = database;
        this.validateWhenIdle = validateWhenIdle;
    }

    /// Creates a connection that reports every loss of it with a [DatabaseUnavailableException].
    public static DedicatedConnection createWithoutValidation(Database database) {
        return new DedicatedConnection(database, false);
    }

    /// Runs `action` on this connection.
    ///
    /// @throws DatabaseUnavailableException if the database is unreachable
    /// @throws SQLException if `action` fails and the connection is still valid
    public <T> T callWithSession(SqlFunction<T> action) throws SQLException {
        lock.lock();
        try {
            return callOnConnection(action);
        } finally {
            lock.unlock();
        }
    }

    /// Like [#callWithSession], for a component that does not own this connection. The owner's calls run between
    /// the transactions of `action`, so they wait for at most one of them, however many such calls are queued.
    public <T> T callWithLowPriority(SqlFunction<T> action) throws SQLException {
        lowPriorityLock.lock();
        try {
            return callWithSession(session -> {
                ConfiguredConnection usedConnection = connection;
                return action.apply(session.withActionBetweenTransactions(_ -> {
                    // The lock is fair, so a waiting call of the owner runs here.
                    lock.unlock();
                    lock.lock();
                    if (!Objects.equals(connection, usedConnection)) {
                        throw new SQLException("The shared connection was closed during the call");
                    }
                }));
            });
        } finally {
            lowPriorityLock.unlock();
        }
    }

    /// Whether a call needs no connection from the pool.
    public boolean isOpen() {
        return connection != null;
    }

    private <T> T callOnConnection(SqlFunction<T> action) throws SQLException {
        ConfiguredConnection currentConnection = ensureConnected(System.nanoTime());
        long startNanos = System.nanoTime();
        try {
            return action.apply(currentConnection.getSession());
        } catch (SQLException e) {
            if (!currentConnection.equals(connection) || currentConnection.isValid()) {
                throw e;
            }
            // The drivers round their timeouts, so the comparison has a margin.
            boolean networkTimeout = System.nanoTime() - startNanos > Timing.NETWORK_TIMEOUT.toNanos() * 9 / 10;
            discardConnection(currentConnection);
            throw new DatabaseUnavailableException(e, networkTimeout);
        } finally {
            lastUseNanos = System.nanoTime();

            releaseIfPoolExhausted();
        }
    }

    /// Like [#callWithSession], for an `action` without a result.
    public void runWithSession(SqlConsumer action) throws SQLException {
        callWithSession(action.toFunction());
    }

    /// Returns the connection to the pool if other threads cannot proceed without it. Call periodically while idle.
    public void releaseIfPoolExhausted() {
        if (database.getConnectionProvider().isPoolExhausted() && lock.tryLock()) {
            try {
                // The callers of callWithLowPriority may hold the rest of the pool until their calls return.
                if (!lowPriorityLock.isLocked() && !lowPriorityLock.hasQueuedThreads()) {
                    close();
                }
            } finally {
                lock.unlock();
            }
        }
    }

    @Override
    public void close() {
        lock.lock();
        try {
            if (connection != null) {
                connection.close();
                connection = null;
            }
        } finally {
            lock.unlock();
        }
    }

    private ConfiguredConnection ensureConnected(long nowNanos) throws SQLException {
        if (connection != null
                && validateWhenIdle
                && (nowNanos - lastUseNanos > MAX_IDLE_NANOS || database.hasConnectionFailedSince(lastUseNanos))
                && !connection.isValid()) {

            discardConnection(connection);
        }
        if (connection == null) {
            if (lastConnectFailure != null && nowNanos - lastConnectFailureNanos < RECONNECT_INTERVAL_NANOS) {
                throw new DatabaseUnavailableException(lastConnectFailure, false);
            }
            try {
                connection = ConfiguredConnection.borrowConnection(database, Timing.NETWORK_TIMEOUT);
            } catch (SQLException e) {
                lastConnectFailure = e;
                lastConnectFailureNanos = System.nanoTime();
                database.recordConnectionFailure();
                throw new DatabaseUnavailableException(e, false);
            }
        }
        return connection;
    }

    private void discardConnection(ConfiguredConnection invalidConnection) {
        database.recordConnectionFailure();
        invalidConnection.evictFromPool();
        connection = null;
    }
}
