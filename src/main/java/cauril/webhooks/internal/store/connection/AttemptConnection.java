package cauril.webhooks.internal.store.connection;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlFunction;
import cauril.webhooks.internal.time.Timing;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/// The connection that is enlisted in the JTA transaction of one attempt.
///
/// No handle stays open between calls, because a second open handle would take a second connection from the pool.
public final class AttemptConnection implements AutoCloseable {
    private final Database database;
    private volatile @Nullable Connection driverConnection;
    private volatile boolean enlisted;

    public AttemptConnection(Database database) {
        this.database = database;
    }

    /// Enlists a connection in the calling thread's JTA transaction and runs `action` on it. If `action` fails
    /// because the connection is broken, the connection is evicted from the pool. Call this method only once.
    public <T> T enlistAndCall(SqlFunction<T> action) throws SQLException {
        try (Connection handle = database.getConnectionProvider().getConnection()) {
            enlisted = true;
            database.getConnectionProvider().registerAttempt(this);
            SqlSession session = database.createSession(handle);
            try {
                driverConnection = database.unwrapConnection(handle);
                return callWithNetworkTimeout(session, action);
            } catch (SQLException e) {
                if (isLost()) {
                    ConnectionProvider.evictConnection(handle);
                }
                throw e;
            }
        }
    }

    /// Whether [#enlistAndCall] has borrowed a connection and [#close] has not been called.
    public boolean isEnlisted() {
        return enlisted;
    }

    /// Returns the unwrapped connection, or null if none is enlisted or the driver is not the database vendor's.
    public @Nullable Connection getDriverConnection() {
        return driverConnection;
    }

    /// Whether the driver has detected that the connection is broken.
    public boolean isLost() {
        try {
            return driverConnection != null && driverConnection.isClosed();
        } catch (SQLException _) {
            return true;
        }
    }

    /// Call after the transaction has ended, which returns the connection to the pool.
    @Override
    public synchronized void close() {
        if (enlisted) {
            enlisted = false;
            database.getConnectionProvider().unregisterAttempt(this);
        }
    }

    /// Has no effect after [#close]. The two methods are mutually exclusive, because the host may borrow the
    /// connection after `close`.
    synchronized void abortConnection() throws SQLException {
        Connection connection = driverConnection;
        if (enlisted && connection != null) {
            connection.abort(Runnable::run);
        }
    }

    /// A firewall may have dropped the connection while it was idle in the pool. The drivers set the timeout
    /// without a round trip. It is restored before the observers run, because their statements may wait much
    /// longer.
    private <T> T callWithNetworkTimeout(SqlSession session, SqlFunction<T> action) throws SQLException {
        Connection connection = driverConnection;
        if (connection == null || !session.getDialect().supportsNetworkTimeout()) {
            return action.apply(session);
        }
        int originalTimeoutMillis = connection.getNetworkTimeout();
        connection.setNetworkTimeout(Runnable::run, (int) Timing.NETWORK_TIMEOUT.toMillis());
        try {
            return action.apply(session);
        } finally {
            if (!isLost()) {
                connection.setNetworkTimeout(Runnable::run, originalTimeoutMillis);
            }
        }
    }
}
