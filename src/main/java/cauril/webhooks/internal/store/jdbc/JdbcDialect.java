package cauril.webhooks.internal.store.jdbc;

import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/// The differences between databases in SQL syntax, session setup, schema migration and server settings.
public interface JdbcDialect {
    /// Returns the SQL expression for the database time in milliseconds since the epoch.
    String getNowExpression();

    /// Returns the suffix of a query that locks the rows it returns and skips rows that are already locked.
    default String getSkipLockedClause() {
        return " FOR UPDATE SKIP LOCKED";
    }

    /// Whether a collection is bound as one array parameter, instead of one parameter per element.
    default boolean supportsArrayParameters() {
        return false;
    }

    /// Whether the driver implements `Connection.setNetworkTimeout`.
    default boolean supportsNetworkTimeout() {
        return true;
    }

    /// Returns the name of the driver's connection type, which the pool wraps.
    String getDriverConnectionClassName();

    /// Returns the statements that set the isolation level and the settings at the start of a local transaction, or
    /// null if none is needed.
    default @Nullable String getBeginTransactionSql() {
        return null;
    }

    /// Returns the statement that reverts [#getBeginTransactionSql()] after the commit or rollback, or null if none
    /// is needed.
    default @Nullable String getEndTransactionSql() {
        return null;
    }

    /// Returns a statement that sets `READ COMMITTED` only for the auto-commit statement that follows it in the
    /// same round trip. If it is null, the level is set on the connection while the library holds it.
    default @Nullable String getReadCommittedSql() {
        return null;
    }

    /// Returns a query that sets timeouts and planner options until the transaction ends, or null if none is
    /// needed.
    default @Nullable String getSessionSettingsSql() {
        return null;
    }

    /// Configures a pooled connection for this library's statements, and returns the action that restores it.
    default SqlConsumer configureSession(SqlSession session) throws SQLException {
        return _ -> {};
    }

    /// Throws `ConfigurationException` if the database settings allow a commit to be lost.
    void verifyDurability(SqlSession session) throws SQLException;

    /// Throws `ConfigurationException` if the database cannot accept a binary parameter of `maxBodyBytes`.
    default void verifyBodyLimit(SqlSession session, int maxBodyBytes) throws SQLException {}

    /// Returns the name of the resource directory that contains the numbered SQL files.
    String getSchemaDirectory();

    /// Returns a query that has a row if `cauril_schema` exists in the database user's search path.
    String getSchemaTableQuery();

    /// Runs `migration` under a lock that excludes the migrations of other nodes.
    void runWithMigrationLock(SqlSession session, SqlConsumer migration) throws SQLException;

    /// Reads the server settings that the dialect depends on. Called before [#verifyBodyLimit].
    default void readSettings(SqlSession session) throws SQLException {}

    /// Changes database-wide settings. Called once, before any event is stored.
    default void applySettings(SqlSession session) throws SQLException {}

    /// Reverts [#applySettings].
    default void restoreSettings(SqlSession session) throws SQLException {}

    /// Whether [#runCheckpoint] should be called as soon as no attempt is running.
    default boolean isCheckpointDue() {
        return false;
    }

    /// Writes the transaction log to the data files, in a database whose automatic checkpoints are disabled.
    default void runCheckpoint(SqlSession session) throws SQLException {}
}
