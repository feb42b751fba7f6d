package cauril.webhooks.internal.store.dialect;

import static java.util.stream.Collectors.toSet;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.RoutedEvent;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// MySQL, with its own driver or MariaDB's. It has no compound statements outside stored programs, so each statement
/// is one round trip.
final class MySqlDialect extends MySqlFamilyDialect {
    private static final int ER_DUP_ENTRY = 1062;

    private final boolean usesMariaDbDriver;

    /// @param driverName the value of `DatabaseMetaData.getDriverName()`
    MySqlDialect(String driverName) {
        this.usesMariaDbDriver = driverName.startsWith("MariaDB");
    }

    @Override
    public String getDriverConnectionClassName() {
        return usesMariaDbDriver ? MariaDbDialect.DRIVER_CONNECTION_CLASS_NAME : "com.mysql.cj.jdbc.JdbcConnection";
    }

    /// A statement waits at most 2 s for a row lock or a table lock, which a suspended node may hold.
    @Override
    public SqlConsumer configureSession(SqlSession session) throws SQLException {
        return limitLockWaits(session, 2);
    }

    /// If this node is suspended inside a transaction, the server closes its connection after 10 s. `wait_timeout`
    /// also applies between transactions, so it is set for each.
    @Override
    public String getBeginTransactionSql() {
        return "SET @cauril_wait_timeout = @@wait_timeout, wait_timeout = 10";
    }

    @Override
    public String getEndTransactionSql() {
        return "SET wait_timeout = @cauril_wait_timeout";
    }

    /// Crash recovery rolls back a transaction that is missing from the binary log.
    @Override
    public void verifyDurability(SqlSession session) throws SQLException {
        super.verifyDurability(session);
        long syncInterval = session.queryLong("SELECT IF(@@log_bin, @@sync_binlog, 1)");
        if (syncInterval != 1) {
            throw DialectErrors.createDurabilityError(
                    "sync_binlog is " + syncInterval + ", expected 1", "Set it to 1.");
        }
    }

    @Override
    public String getSchemaDirectory() {
        return "mysql";
    }

    /// The name has at most 64 characters.
    @Override
    String getMigrationLockName() {
        return "concat('cauril:', sha2(database(), 224))";
    }

    /// Without `RETURNING`, `INSERT IGNORE` could not tell which rows it has inserted. So the insert omits the stored
    /// events, and is repeated if another node stores one concurrently.
    @Override
    Map<String, StoredEvent> insertInOnePacket(SqlSession session, List<RoutedEvent> events) throws SQLException {
        List<RoutedEvent> newEvents = findAbsentEvents(session, events);
        while (!newEvents.isEmpty()) {
            try {
                session.executeUpdate("INSERT " + formatEventValues(newEvents), toEventParameters(newEvents));
                return findRows(session, newEvents);
            } catch (SQLException e) {
                List<RoutedEvent> remainingEvents =
                        e.getErrorCode() == ER_DUP_ENTRY ? findAbsentEvents(session, newEvents) : newEvents;
                if (remainingEvents.size() == newEvents.size()) {
                    throw e;
                }
                newEvents = remainingEvents;
            }
        }
        return Map.of();
    }

    /// The timeouts cannot be set for one statement, and their minimum is 1 s.
    @Override
    List<AttemptLock> lockJobs(SqlSession session, List<ClaimedJob> jobs) throws SQLException {
        SqlConsumer restoreAction = limitLockWaits(session, 1);
        List<AttemptLock> locks;
        try {
            locks = new MySqlFamilyAttempts(session, (_, statement) -> statement).acquireLocks(jobs);
        } catch (SQLException e) {
            try {
                restoreAction.accept(session);
            } catch (SQLException restoreFailure) {
                e.addSuppressed(restoreFailure);
            }
            throw e;
        }
        restoreAction.accept(session);
        return locks;
    }

    /// Has the steps of [MariaDbScripts#formatTerminateSession]. A missing row counts as one with a negated token.
    @Override
    void killAttemptSession(SqlSession session, ClaimHandle claimHandle) throws SQLException {
        String fromJob = " FROM cauril_job WHERE " + MySqlFamilyAttempts.formatKeyCondition(claimHandle);
        session.executeStatement("SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
        if (session.queryLong("SELECT count(*)" + fromJob + " AND token <> ?", -claimHandle.token()) > 0) {
            return;
        }
        long sessionId = session.queryLong(
                "SELECT max(IS_USED_LOCK(?))" + fromJob + " AND token = ?",
                MySqlFamilyAttempts.formatLockName(claimHandle),
                claimHandle.token());
        if (sessionId > 0) {
            session.executeStatement("KILL CONNECTION " + sessionId);
        }
    }

    private static SqlConsumer limitLockWaits(SqlSession session, int timeoutSeconds) throws SQLException {
        return overrideVariables(
                session, Map.of("innodb_lock_wait_timeout", timeoutSeconds, "lock_wait_timeout", timeoutSeconds));
    }

    private static List<RoutedEvent> findAbsentEvents(SqlSession session, List<RoutedEvent> events)
            throws SQLException {
        Set<String> storedKeys = findRows(session, events).keySet();
        return events.stream()
                .filter(event -> !storedKeys.contains(event.event().getKey()))
                .toList();
    }

    /// Returns the rows of `events` by key, without those of other accounts that have the same id.
    private static Map<String, StoredEvent> findRows(SqlSession session, List<RoutedEvent> events) throws SQLException {
        Set<String> keys = events.stream().map(event -> event.event().getKey()).collect(toSet());
        List<StoredEvent> rows = session.queryRows(
                "SELECT " + StoredEvent.COLUMNS + " FROM cauril_event WHERE id IN (?...)",
                StoredEvent.ROW_MAPPER,
                events.stream().map(event -> event.event().getEncodedId()).toList());
        return StoredEvent.indexByKey(
                rows.stream().filter(row -> keys.contains(row.key())).toList());
    }
}
