package cauril.webhooks.internal.store.connection;

import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.config.SchemaPolicy;
import cauril.webhooks.internal.store.dialect.Dialect;
import cauril.webhooks.internal.store.dialect.QueueDialect;
import cauril.webhooks.internal.store.jdbc.JdbcDialect;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlFunction;
import cauril.webhooks.internal.telemetry.StackTraces;
import cauril.webhooks.internal.text.LogSanitizer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/// The host's database: its dialect, and sessions on its connection pool.
public final class Database {
    private static final Duration NETWORK_TIMEOUT = Duration.ofSeconds(60);

    private final ConnectionProvider connectionProvider;
    private final SchemaMigrator schemaMigrator = new SchemaMigrator(this);
    private volatile @Nullable Dialect dialect;

    /// The type that pool handles are unwrapped to: null if there is none, and [Connection] if Payara rejects it.
    private volatile @Nullable Class<?> driverConnectionType;

    private volatile long lastConnectionFailureNanos = System.nanoTime() - 1;

    public Database(DataSource dataSource) {
        this.connectionProvider = new ConnectionProvider(dataSource);
    }

    /// Detects the dialect, verifies the database settings, and migrates or validates the schema. No session is
    /// available before this method has detected the dialect.
    ///
    /// @throws SQLException if a retry may succeed
    /// @throws ConfigurationException if a retry cannot succeed
    public void initialize(SchemaPolicy policy) throws SQLException {
        try (Connection connection = connectionProvider.getValidatedConnection()) {
            Dialect detectedDialect = dialect == null ? Dialect.detectDialect(connection) : dialect;
            driverConnectionType = findDriverConnectionType(connection, detectedDialect);
            dialect = detectedDialect;
        }
        runWithSession(session -> {
            session.getDialect().verifyDurability(session);
            session.getDialect().readSettings(session);
        });
        schemaMigrator.prepareSchema(policy);
    }

    /// Runs `action` on a connection that is borrowed for this call. The thread must have no JTA transaction.
    public <T> T callWithSession(SqlFunction<T> action) throws SQLException {
        try (ConfiguredConnection connection = ConfiguredConnection.borrowConnection(this, NETWORK_TIMEOUT)) {
            return action.apply(connection.getSession());
        }
    }

    /// Like [#callWithSession], for an `action` without a result.
    public void runWithSession(SqlConsumer action) throws SQLException {
        callWithSession(action.toFunction());
    }

    /// Runs `action` in the JTA transaction of the calling thread.
    public <T> T callInJtaTransaction(SqlFunction<T> action) throws SQLException {
        try (Connection connection = connectionProvider.getConnection()) {
            return action.apply(createSession(connection));
        }
    }

    /// Like [#callInJtaTransaction], for an `action` without a result.
    public void runInJtaTransaction(SqlConsumer action) throws SQLException {
        callInJtaTransaction(action.toFunction());
    }

    /// Whether [#runCheckpoint] should be called as soon as no attempt is running.
    public boolean isCheckpointDue() {
        return getDialect().isCheckpointDue();
    }

    public void runCheckpoint(SqlSession session) throws SQLException {
        getDialect().runCheckpoint(session);
    }

    /// Changes database-wide settings. Call it after the last check that can fail the deployment, because only a
    /// node that has started calls [#restoreSettings].
    public void applySettings(SqlSession session) throws SQLException {
        getDialect().applySettings(session);
    }

    /// Restores the database-wide settings that [#applySettings] changed.
    public void restoreSettings(SqlSession session) throws SQLException {
        getDialect().restoreSettings(session);
    }

    /// Aborts the connections of all running attempts, so that threads that are blocked on them get an exception.
    /// An interrupt cannot do that. The method does not wait.
    public void abortAttemptConnections() {
        connectionProvider.abortAttemptConnections();
    }

    public QueueDialect getQueueDialect() {
        return getDialect();
    }

    /// Formats `failure` for the log. Only the first line of a database message is used, because later lines may
    /// contain row data.
    public static String describeFailure(Throwable failure) {
        Throwable innermostSqlException = StackTraces.getCauseChain(failure).stream()
                .filter(SQLException.class::isInstance)
                .reduce((_, inner) -> inner)
                .orElse(null);
        return innermostSqlException == null
                ? StackTraces.formatWithoutMessages(failure)
                : LogSanitizer.sanitize(StackTraces.getTruncatedMessage(innermostSqlException)
                        .lines()
                        .findFirst()
                        .orElse(innermostSqlException.getClass().getName()));
    }

    void recordConnectionFailure() {
        lastConnectionFailureNanos = System.nanoTime();
    }

    /// Whether a dedicated connection failed at or after `nanoTime`, which is a reason to validate the other one.
    boolean hasConnectionFailedSince(long nanoTime) {
        return lastConnectionFailureNanos - nanoTime >= 0;
    }

    ConnectionProvider getConnectionProvider() {
        return connectionProvider;
    }

    SqlSession createSession(Connection connection) {
        return new SqlSession(connection, getDialect());
    }

    /// Returns the driver's connection behind the pool's `handle`, or null if the driver is not the database
    /// vendor's.
    @Nullable
    Connection unwrapConnection(Connection handle) throws SQLException {
        Class<?> type = driverConnectionType;
        if (type == Connection.class) {
            return ConnectionProvider.unwrapPayaraHandle(handle);
        }
        return type == null ? null : (Connection) handle.unwrap(type);
    }

    private Dialect getDialect() {
        Dialect detectedDialect = dialect;
        if (detectedDialect == null) {
            throw new IllegalStateException("The dialect is unknown: initialize() has not connected to the database");
        }
        return detectedDialect;
    }

    // The driver's classes may not be visible to the application. Pools do not wrap ResultSetMetaData, so its class
    // loader is the driver's.
    private static @Nullable Class<?> findDriverConnectionType(Connection connection, JdbcDialect dialect)
            throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet resultSet = statement.executeQuery(dialect.getSchemaTableQuery())) {
            Class<?> type = Class.forName(
                    dialect.getDriverConnectionClassName(),
                    false,
                    resultSet.getMetaData().getClass().getClassLoader());
            if (!connection.isWrapperFor(type)) {
                return null;
            }
            connection.unwrap(type);
            return type;
        } catch (ClassNotFoundException _) {
            return null;
        } catch (IllegalArgumentException _) {
            // Payara's unwrap accepts only interfaces.
            return Connection.class;
        }
    }
}
