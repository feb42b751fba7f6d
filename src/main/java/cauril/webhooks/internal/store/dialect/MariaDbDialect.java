package cauril.webhooks.internal.store.dialect;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.LockResult;
import cauril.webhooks.internal.store.model.RoutedEvent;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/// MariaDB. Its compound statements lock a single job in one round trip.
final class MariaDbDialect extends MySqlFamilyDialect {
    static final String DRIVER_CONNECTION_CLASS_NAME = "org.mariadb.jdbc.Connection";

    @Override
    public String getDriverConnectionClassName() {
        return DRIVER_CONNECTION_CLASS_NAME;
    }

    /// If this node is suspended inside a transaction, the server ends that transaction after 10 s. Until then, a
    /// statement of another node waits at most 2 s for its locks. The same limit applies to table locks.
    @Override
    public SqlConsumer configureSession(SqlSession session) throws SQLException {
        return overrideVariables(
                session, Map.of("innodb_lock_wait_timeout", 2, "lock_wait_timeout", 2, "idle_transaction_timeout", 10));
    }

    @Override
    public String getSchemaDirectory() {
        return "mariadb";
    }

    @Override
    String getMigrationLockName() {
        return "concat('cauril:', md5(database()))";
    }

    /// If `IGNORE` drops a row for a reason other than a duplicate id, the lookup of duplicates does not find that
    /// row either, so the response is not 200.
    @Override
    Map<String, StoredEvent> insertInOnePacket(SqlSession session, List<RoutedEvent> events) throws SQLException {
        return StoredEvent.indexByKey(session.queryRows(
                "INSERT IGNORE " + formatEventValues(events) + " RETURNING " + StoredEvent.COLUMNS,
                StoredEvent.ROW_MAPPER,
                toEventParameters(events)));
    }

    @Override
    List<AttemptLock> lockJobs(SqlSession session, List<ClaimedJob> jobs) throws SQLException {
        if (jobs.size() > 1) {
            return new MySqlFamilyAttempts(session, MariaDbScripts::limitLockWait).acquireLocks(jobs);
        }
        return session.queryScript(
                MariaDbScripts.formatAcquireLock(jobs.getFirst()),
                row -> new AttemptLock(
                        row.getBoolean(1) ? LockResult.ACQUIRED : LockResult.SUPERSEDED,
                        row.getObject(2, Boolean.class)));
    }

    @Override
    void killAttemptSession(SqlSession session, ClaimHandle claimHandle) throws SQLException {
        session.executeStatement(MariaDbScripts.formatTerminateSession(claimHandle));
    }
}
