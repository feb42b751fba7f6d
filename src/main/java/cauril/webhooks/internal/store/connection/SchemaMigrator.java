package cauril.webhooks.internal.store.connection;

import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.config.SchemaPolicy;
import cauril.webhooks.internal.store.connection.MigrationScript.Statement;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.internal.time.Timing;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.logging.Logger;

/// Runs the numbered SQL files, or validates that they have been run.
///
/// The files limit their own lock waits, and each can be run again from its start after a failure.
final class SchemaMigrator {
    static final int VERSION = 2;

    private static final Logger LOGGER = Logger.getLogger(SchemaMigrator.class.getName());

    /// An index build sends no data until it ends. If it takes even longer, the server continues it without its client.
    private static final Duration NETWORK_TIMEOUT = Duration.ofHours(1);

    /// A brief lock conflict is retried here, so that the node is ready when its deployment ends. After this many, the
    /// deployment proceeds, and the caller retries in the background.
    private static final int MAX_LOCK_CONFLICTS = 5;

    /// On PostgreSQL: a lock timeout, a deadlock, and an index that another node's failed build left invalid.
    private static final Set<String> LOCK_CONFLICT_STATES = Set.of("55P03", "40P01", "55000");

    /// On MariaDB and MySQL: a lock timeout and a deadlock.
    private static final Set<Integer> LOCK_CONFLICT_CODES = Set.of(1205, 1213);

    /// @param readableFrom the lowest [#VERSION] that is compatible with the schema
    private record SchemaVersion(int version, int readableFrom) {}

    private final RateLimitedLogger rateLimitedLogger = new RateLimitedLogger(SchemaMigrator.class);
    private final Database database;

    /// The version of the last script whose start is logged, so that a retry does not log it again.
    private int loggedVersion;

    SchemaMigrator(Database database) {
        this.database = database;
    }

    /// Migrates or validates the schema, as `policy` specifies.
    ///
    /// @throws ConfigurationException if the schema is incompatible, or is outdated and cannot be migrated
    void prepareSchema(SchemaPolicy policy) throws SQLException {
        int currentVersion = database.callWithSession(SchemaMigrator::queryVersion);
        if (currentVersion >= VERSION) {
            return;
        }
        try (ConfiguredConnection connection = ConfiguredConnection.borrowConnection(database, NETWORK_TIMEOUT)) {
            SqlSession session = connection.getSession();
            do {
                MigrationScript script =
                        MigrationScript.of(session.getDialect().getSchemaDirectory(), currentVersion + 1);
                if (policy == SchemaPolicy.VALIDATE) {
                    throw new ConfigurationException("The database schema is at version " + currentVersion
                            + ", expected " + VERSION + ". Run " + script.path() + " and any later files from the jar,"
                            + " or set cauril.webhook.schema=migrate.");
                }
                if (loggedVersion < script.version()) {
                    loggedVersion = script.version();
                    LOGGER.info("Running " + script.path() + ". This node accepts webhooks after the migration.");
                }
                runWithRetries(session, script);
                currentVersion = queryVersion(session);
            } while (currentVersion < VERSION);
        }
    }

    private void runWithRetries(SqlSession session, MigrationScript script) throws SQLException {
        for (int conflictCount = 1; ; conflictCount++) {
            try {
                runScript(session, script);
                return;
            } catch (SQLException e) {
                if (!isLockConflict(e)) {
                    throwIfPermanent(
                            e,
                            "The database user cannot run " + script.path(),
                            "Have a DBA run that file from the jar, and set cauril.webhook.schema=validate.");
                    throw e;
                }
                if (conflictCount == MAX_LOCK_CONFLICTS) {
                    rateLimitedLogger.warn(() -> script.path() + " is waiting for a table lock, and is retried. Another"
                            + " node's migration, a backup, a long query, or an attempt of the previous release may hold"
                            + " it. If slow attempts overlap continuously, pause processing until the migration ends.");
                    throw e;
                }
                sleepBeforeRetry(e);
            }
        }
    }

    /// On PostgreSQL the migration lock is a transaction, which cannot contain a concurrent index build. In a file
    /// with such a build, each other statement therefore has its own transaction.
    private static void runScript(SqlSession session, MigrationScript script) throws SQLException {
        List<Statement> statements = script.readStatements();
        if (statements.stream().noneMatch(Statement::isConcurrentBuild)) {
            runWithLock(session, script, statements);
            return;
        }
        for (Statement statement : statements) {
            if (statement.isConcurrentBuild()) {
                runWithoutStatementTimeout(session, statement);
            } else {
                runWithLock(session, script, List.of(statement));
            }
        }
    }

    /// A timeout of the database user would restart a long build indefinitely, and `SET LOCAL` needs a transaction.
    /// The statements share one round trip, so PgBouncer sends them to one server connection.
    private static void runWithoutStatementTimeout(SqlSession session, Statement build) throws SQLException {
        String timeout = session.queryRows("SHOW statement_timeout", SqlSession.STRING_COLUMN)
                .getFirst();
        if (timeout.equals("0")) {
            build.execute(session);
            return;
        }
        String restoreSql = "SET statement_timeout = '" + timeout + "'";
        try {
            session.executeStatement("BEGIN; SET statement_timeout = 0; COMMIT;" + build.sql() + ";" + restoreSql);
        } catch (SQLException e) {
            session.executeStatement(restoreSql);
            throw e;
        }
    }

    private static void runWithLock(SqlSession session, MigrationScript script, List<Statement> statements)
            throws SQLException {
        session.getDialect().runWithMigrationLock(session, _ -> {
            // Another node may have completed the script before this one acquired the lock.
            if (queryVersion(session) >= script.version()) {
                return;
            }
            for (Statement statement : statements) {
                statement.execute(session);
            }
            if (queryVersion(session) >= script.version()) {
                LOGGER.info("Migrated the schema with " + script.path());
            }
        });
    }

    /// Returns 0 if `cauril_schema` does not exist.
    private static int queryVersion(SqlSession session) throws SQLException {
        if (session.queryRows(session.getDialect().getSchemaTableQuery(), SqlSession.LONG_COLUMN)
                .isEmpty()) {
            return 0;
        }
        SchemaVersion schema;
        try {
            schema = session.queryRows(
                            "SELECT max(version), max(readable_from) FROM cauril_schema",
                            row -> new SchemaVersion(row.getInt(1), row.getInt(2)))
                    .getFirst();
        } catch (SQLException e) {
            throwIfPermanent(
                    e,
                    "The database user cannot read cauril_schema",
                    "Grant the user privileges on the cauril_ tables.");
            throw e;
        }
        if (schema.readableFrom() > VERSION) {
            throw new ConfigurationException("The database schema is at version " + schema.version()
                    + ", which is incompatible with this release (version " + VERSION + ")."
                    + " Deploy the cauril-webhooks release that migrated it, or a later one.");
        }
        return schema.version();
    }

    private static boolean isLockConflict(SQLException failure) {
        return LOCK_CONFLICT_STATES.contains(String.valueOf(failure.getSQLState()))
                || LOCK_CONFLICT_CODES.contains(failure.getErrorCode());
    }

    /// Lets the statements proceed that were queued behind the lock request.
    private static void sleepBeforeRetry(SQLException lockConflict) throws SQLException {
        try {
            Thread.sleep(Timing.INITIALIZATION_RETRY_DELAY);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw lockConflict;
        }
    }

    /// A retry cannot fix SQLSTATE class 42 (syntax error or access rule violation) or 3F (invalid schema name).
    private static void throwIfPermanent(SQLException failure, String problem, String fix) {
        String sqlState = failure.getSQLState();
        if (sqlState != null && (sqlState.startsWith("42") || sqlState.startsWith("3F"))) {
            throw new ConfigurationException(problem + ": " + Database.describeFailure(failure) + ". " + fix, failure);
        }
    }
}
