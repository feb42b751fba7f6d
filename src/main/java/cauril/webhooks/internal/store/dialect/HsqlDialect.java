package cauril.webhooks.internal.store.dialect;

import static java.util.stream.Collectors.toMap;

import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.RowMapper;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.model.LockResult;
import cauril.webhooks.internal.store.model.RoutedEvent;
import java.io.File;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// HSQLDB, for one node. It has no `SKIP LOCKED`, so an attempt does not lock its job's row until just before the
/// commit.
///
/// HSQLDB's automatic checkpoint waits for open transactions and blocks new ones, so one slow observer would delay
/// every response. This dialect disables automatic checkpoints while the node runs, and the node runs them between
/// attempts.
final class HsqlDialect extends MultiStatementDialect {
    private static final long CHECKPOINT_THRESHOLD_BYTES = 50L << 20;

    /// The row of `cauril_bookmark` whose `total` is the host's `hsqldb.log_size` while this dialect has set that
    /// to 0. It is stored so that it survives a crash.
    private static final String LOG_SIZE_ROW = "hsqldb_log_size";

    /// Its monitor makes [#releaseLock] and [#terminateSession] mutually exclusive, because the host may use the
    /// session after the release.
    private record LockOwner(ClaimHandle claimHandle, long sessionId) {}

    /// The object locks, by object key. They can be in memory because there is only one node.
    private final Map<Long, LockOwner> lockOwners = new ConcurrentHashMap<>();

    /// Null unless [#applySettings] has disabled automatic checkpoints.
    private volatile @Nullable File logFile;

    @Override
    public String getNowExpression() {
        return "UNIX_MILLIS()";
    }

    @Override
    public String getSkipLockedClause() {
        return "";
    }

    /// An embedded database has no network connection.
    @Override
    public boolean supportsNetworkTimeout() {
        return false;
    }

    @Override
    public String getDriverConnectionClassName() {
        return "org.hsqldb.jdbc.JDBCConnection";
    }

    @Override
    public void verifyDurability(SqlSession session) throws SQLException {
        String url = session.getConnection().getMetaData().getURL().toLowerCase(Locale.ROOT);
        if (url.startsWith("jdbc:hsqldb:mem:") || url.startsWith("jdbc:hsqldb:res:")) {
            throw DialectErrors.createDurabilityError(
                    "the database is in memory", "Use a jdbc:hsqldb:file: URL with hsqldb.write_delay=false.");
        }
        if (session.queryFirstRow(
                        "SELECT 1 FROM information_schema.enabled_roles WHERE role_name = 'DBA'",
                        SqlSession.LONG_COLUMN)
                .isEmpty()) {
            String userName = session.getConnection().getMetaData().getUserName();
            throw new ConfigurationException(
                    "The database user " + userName + " does not have the role DBA, which HSQLDB"
                            + " requires to read the durability settings, to run checkpoints and to end the session of an attempt."
                            + " Run GRANT DBA TO " + userName + ".");
        }
        Map<String, String> properties = queryProperties(session);
        String writeDelay = properties.getOrDefault("hsqldb.write_delay", "unknown");
        if (!writeDelay.equalsIgnoreCase("false")) {
            throw DialectErrors.createDurabilityError(
                    "hsqldb.write_delay is " + writeDelay + ", expected false",
                    "Create the database with hsqldb.write_delay=false in the URL, or run SET FILES WRITE DELAY FALSE.");
        }
        if ("false".equalsIgnoreCase(properties.get("hsqldb.log_data"))) {
            throw DialectErrors.createDurabilityError(
                    "hsqldb.log_data is false, expected true", "Run SET FILES LOG TRUE.");
        }
        String transactionMode = properties.getOrDefault("hsqldb.tx", "unknown");
        if (!transactionMode.equalsIgnoreCase("MVCC")) {
            throw new ConfigurationException("hsqldb.tx is " + transactionMode
                    + ", expected MVCC: with table locks, responses would wait for observers. Create the database"
                    + " with hsqldb.tx=mvcc in the URL, or run SET DATABASE TRANSACTION CONTROL MVCC.");
        }
    }

    @Override
    public String getSchemaDirectory() {
        return "hsqldb";
    }

    @Override
    public String getSchemaTableQuery() {
        return "SELECT 1 FROM information_schema.tables WHERE table_name = 'CAURIL_SCHEMA' AND table_schema = CURRENT_SCHEMA";
    }

    /// No lock is needed, because there is only one node.
    @Override
    public void runWithMigrationLock(SqlSession session, SqlConsumer migration) throws SQLException {
        migration.accept(session);
    }

    @Override
    public void applySettings(SqlSession session) throws SQLException {
        File file = new File(
                session.queryRows("VALUES DATABASE()", SqlSession.STRING_COLUMN).getFirst() + ".log");
        if (!file.isFile()) {
            return;
        }
        // The value 0 disables automatic checkpoints. Either the host or a node that crashed has set it.
        long logSize = Long.parseLong(queryProperties(session).getOrDefault("hsqldb.log_size", "0"));
        if (logSize != 0) {
            deleteSavedLogSize(session);
            session.executeUpdate(
                    "INSERT INTO cauril_bookmark (name, seq, total) VALUES (?, 0, ?)", LOG_SIZE_ROW, logSize);
            session.executeStatement("SET FILES LOG SIZE 0");
        }
        logFile = file;
    }

    @Override
    public void restoreSettings(SqlSession session) throws SQLException {
        Optional<Long> savedLogSize = session.queryFirstRow(
                "SELECT total FROM cauril_bookmark WHERE name = ?", SqlSession.LONG_COLUMN, LOG_SIZE_ROW);
        if (savedLogSize.isPresent() && lockOwners.isEmpty()) {
            session.executeStatement("SET FILES LOG SIZE " + savedLogSize.get());
            deleteSavedLogSize(session);
        }
    }

    @Override
    public boolean isCheckpointDue() {
        File file = logFile;
        return file != null && file.length() > CHECKPOINT_THRESHOLD_BYTES;
    }

    @Override
    public void runCheckpoint(SqlSession session) throws SQLException {
        session.executeStatement("CHECKPOINT");
    }

    @Override
    Map<String, StoredEvent> insertEvents(SqlSession session, List<RoutedEvent> events) throws SQLException {
        List<IncomingEvent> incomingEvents =
                events.stream().map(RoutedEvent::event).toList();
        Set<String> existingKeys =
                StoredEvent.findByIds(session, incomingEvents).keySet();
        List<RoutedEvent> newEvents = events.stream()
                .filter(event -> !existingKeys.contains(event.event().getKey()))
                .toList();
        session.executeBatch(
                "INSERT " + INTO_EVENT_CLAUSE + EVENT_PLACEHOLDERS,
                newEvents.stream().map(MultiStatementDialect::toEventParameters).toList());
        Map<String, StoredEvent> newRows = new HashMap<>(StoredEvent.findByIds(
                session, newEvents.stream().map(RoutedEvent::event).toList()));
        newRows.keySet().removeAll(existingKeys);
        return newRows;
    }

    @Override
    <T> List<T> queryForEachKey(SqlSession session, String query, RowMapper<T> mapper, Collection<Long> keys)
            throws SQLException {
        List<T> rows = new ArrayList<>();
        for (Long key : keys) {
            rows.addAll(session.queryRows(query, mapper, key));
        }
        return rows;
    }

    @Override
    public void recordDoneAttempts(SqlSession session, List<AttemptRecord> attempts) throws SQLException {
        session.runInTransaction(_ -> AttemptSql.insertAttempts(session, attempts));
    }

    @Override
    public int getMaxBatchSize() {
        return 1;
    }

    @Override
    public List<AttemptLock> acquireLocks(SqlSession session, List<ClaimedJob> jobs) throws SQLException {
        ClaimHandle claimHandle = jobs.getFirst().getClaimHandle();
        LockOwner owner = new LockOwner(claimHandle, session.queryLong("VALUES SESSION_ID()"));
        if (lockOwners.putIfAbsent(claimHandle.objectKey(), owner) != null) {
            return List.of(new AttemptLock(LockResult.OBJECT_BUSY));
        }
        session.executeStatement("SAVEPOINT cauril_attempt");
        return List.of(
                new AttemptLock(JobSql.isHeadJob(session, claimHandle) ? LockResult.ACQUIRED : LockResult.SUPERSEDED));
    }

    /// The savepoint of [#acquireLocks] no longer exists if the database has rolled back the transaction.
    @Override
    public void verifyBeforeCommit(
            AttemptTransaction transaction, @Nullable Connection driverConnection, List<ClaimHandle> claimHandles)
            throws SQLException {
        ClaimHandle claimHandle = claimHandles.getFirst();
        transaction.runWithSession(session -> {
            try {
                session.executeStatement("RELEASE SAVEPOINT cauril_attempt");
            } catch (SQLException e) {
                SQLException rollbackError = DialectErrors.createRollbackError();
                rollbackError.addSuppressed(e);
                throw rollbackError;
            }
            if (!JobSql.deleteJob(session, claimHandle.getJobKey(), claimHandle.token())) {
                throw new SQLException("Claim is no longer valid: no job has seq=" + claimHandle.seq() + ", group_id="
                        + claimHandle.groupId() + " and token=" + claimHandle.token() + ".");
            }
        });
    }

    @Override
    public void releaseLock(ClaimHandle claimHandle) {
        LockOwner owner = findLockOwner(claimHandle);
        if (owner != null) {
            synchronized (owner) {
                lockOwners.remove(claimHandle.objectKey(), owner);
            }
        }
    }

    @Override
    public void terminateSession(SqlSession session, ClaimHandle claimHandle) throws SQLException {
        LockOwner owner = findLockOwner(claimHandle);
        if (owner == null) {
            return;
        }
        synchronized (owner) {
            if (owner.equals(findLockOwner(claimHandle))) {
                session.executeStatement("ALTER SESSION " + owner.sessionId() + " RELEASE");
                releaseLock(claimHandle);
            }
        }
    }

    /// Returns null unless the attempt for `claimHandle` holds the lock of its object.
    private @Nullable LockOwner findLockOwner(ClaimHandle claimHandle) {
        LockOwner owner = lockOwners.get(claimHandle.objectKey());
        return owner != null && owner.claimHandle().equals(claimHandle) ? owner : null;
    }

    private static void deleteSavedLogSize(SqlSession session) throws SQLException {
        session.executeUpdate("DELETE FROM cauril_bookmark WHERE name = ?", LOG_SIZE_ROW);
    }

    private static Map<String, String> queryProperties(SqlSession session) throws SQLException {
        List<Map.Entry<String, String>> rows = session.queryRows(
                "SELECT property_name, property_value FROM information_schema.system_properties",
                row -> Map.entry(row.getString(1), String.valueOf(row.getString(2))));
        return rows.stream().collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
