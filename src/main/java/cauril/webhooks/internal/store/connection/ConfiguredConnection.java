package cauril.webhooks.internal.store.connection;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/// A pooled connection that is configured for this library's statements outside JTA. [#close] restores its settings.
final class ConfiguredConnection implements AutoCloseable {
    private static final int TIMEOUT_UNSUPPORTED = -1;

    private final SqlSession session;
    private final int originalIsolation;
    private final boolean originalAutoCommit;
    private final int originalNetworkTimeoutMillis;
    private final SqlConsumer restoreAction;

    private ConfiguredConnection(SqlSession session, Duration networkTimeout) throws SQLException {
        Connection connection = session.getConnection();
        this.session = session.withReadCommitted();
        this.originalNetworkTimeoutMillis =
                session.getDialect().supportsNetworkTimeout() ? connection.getNetworkTimeout() : TIMEOUT_UNSUPPORTED;
        if (originalNetworkTimeoutMillis != TIMEOUT_UNSUPPORTED) {
            connection.setNetworkTimeout(Runnable::run, (int) networkTimeout.toMillis());
        }
        this.originalAutoCommit = connection.getAutoCommit();
        connection.setAutoCommit(true);
        // Behind a pooler such as PgBouncer, a session-level setting would remain on a connection of other clients.
        boolean needsSessionIsolation = session.getDialect().getReadCommittedSql() == null;
        this.originalIsolation =
                needsSessionIsolation ? connection.getTransactionIsolation() : Connection.TRANSACTION_READ_COMMITTED;
        if (originalIsolation != Connection.TRANSACTION_READ_COMMITTED) {
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        }
        this.restoreAction = session.getDialect().configureSession(session);
    }

    /// Borrows a connection. A statement that exceeds `networkTimeout` fails and closes it.
    static ConfiguredConnection borrowConnection(Database database, Duration networkTimeout) throws SQLException {
        Connection connection = database.getConnectionProvider().getValidatedConnection();
        try {
            return new ConfiguredConnection(database.createSession(connection), networkTimeout);
        } catch (SQLException | RuntimeException e) {
            ConnectionProvider.evictConnection(connection);
            throw e;
        }
    }

    SqlSession getSession() {
        return session;
    }

    boolean isValid() {
        return ConnectionProvider.isValid(session.getConnection());
    }

    /// Closes the connection so that the pool does not reuse it.
    void evictFromPool() {
        ConnectionProvider.evictConnection(session.getConnection());
    }

    /// Returns the connection to the pool, or evicts it if its settings cannot be restored.
    @Override
    public void close() {
        Connection connection = session.getConnection();
        try {
            restoreAction.accept(session);
            if (originalIsolation != Connection.TRANSACTION_READ_COMMITTED) {
                connection.setTransactionIsolation(originalIsolation);
            }
            connection.setAutoCommit(originalAutoCommit);
            if (originalNetworkTimeoutMillis != TIMEOUT_UNSUPPORTED) {
                connection.setNetworkTimeout(Runnable::run, originalNetworkTimeoutMillis);
            }
            connection.close();
        } catch (SQLException | RuntimeException _) {
            evictFromPool();
        }
    }
}
