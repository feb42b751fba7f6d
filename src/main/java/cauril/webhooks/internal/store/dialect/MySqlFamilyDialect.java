package cauril.webhooks.internal.store.dialect;

import static java.util.stream.Collectors.joining;

import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.RowMapper;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.LockResult;
import cauril.webhooks.internal.store.model.RoutedEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The statements that MariaDB and MySQL share. After a deadlock, both roll back the transaction, and the next
/// statement starts a new one without an error.
abstract sealed class MySqlFamilyDialect extends MultiStatementDialect permits MariaDbDialect, MySqlDialect {
    private static final int MAX_BATCH_SIZE = 128;
    private static final int ER_LOCK_WAIT_TIMEOUT = 1205;
    private static final int ER_NO_SUCH_THREAD = 1094;

    /// An upper bound for the text of an insert statement with one row, without the body.
    private static final int ROW_OVERHEAD_BYTES = 8 << 10;

    /// The server's `max_allowed_packet`. It closes a connection that sends a larger statement.
    private volatile long maxPacketBytes;

    /// Returns the SQL expression for the name of the migration lock, which is specific to the current database.
    abstract String getMigrationLockName();

    /// Like [#insertEvents], for `events` that fit in one packet.
    abstract Map<String, StoredEvent> insertInOnePacket(SqlSession session, List<RoutedEvent> events)
            throws SQLException;

    /// Like [#acquireLocks], but it may fail with a lock wait timeout.
    abstract List<AttemptLock> lockJobs(SqlSession session, List<ClaimedJob> jobs) throws SQLException;

    /// Like [#terminateSession], but it fails if the session ends concurrently.
    abstract void killAttemptSession(SqlSession session, ClaimHandle claimHandle) throws SQLException;

    @Override
    public String getNowExpression() {
        return "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)";
    }

    @Override
    public void verifyDurability(SqlSession session) throws SQLException {
        long flushMode = session.queryLong("SELECT @@innodb_flush_log_at_trx_commit");
        if (flushMode != 1 && flushMode != 3) {
            throw DialectErrors.createDurabilityError(
                    "innodb_flush_log_at_trx_commit is " + flushMode + ", expected 1 or 3", "Set it to 1.");
        }
    }

    @Override
    public void readSettings(SqlSession session) throws SQLException {
        maxPacketBytes = session.queryLong("SELECT @@max_allowed_packet");
    }

    @Override
    public void verifyBodyLimit(SqlSession session, int maxBodyBytes) {
        long requiredBytes = estimateRowBytes(maxBodyBytes);
        if (requiredBytes > maxPacketBytes) {
            throw new ConfigurationException("cauril.webhook.max-body-bytes is " + maxBodyBytes
                    + ", but the database's max_allowed_packet is " + maxPacketBytes
                    + ", so a large event could never be"
                    + " stored. Raise max_allowed_packet to at least " + Math.ceilDiv(requiredBytes, 1024) * 1024
                    + ", or lower cauril.webhook.max-body-bytes to "
                    + Math.max(0, (maxPacketBytes - ROW_OVERHEAD_BYTES) / 2) + ".");
        }
    }

    @Override
    public String getSchemaTableQuery() {
        return "SELECT 1 FROM information_schema.tables WHERE table_name = 'cauril_schema' AND table_schema = database()";
    }

    @Override
    public void runWithMigrationLock(SqlSession session, SqlConsumer migration) throws SQLException {
        if (session.queryLong("SELECT GET_LOCK(" + getMigrationLockName() + ", 8)") != 1) {
            throw new SQLException(
                    "Timed out after 8 s waiting for the schema migration lock, which another node holds",
                    "HY000",
                    ER_LOCK_WAIT_TIMEOUT);
        }
        try {
            migration.accept(session);
        } finally {
            session.executeStatement("DO RELEASE_LOCK(" + getMigrationLockName() + ")");
        }
    }

    /// The planner reads the index in order only if `ORDER BY` omits the constant column.
    @Override
    public boolean requiresTypeInOrderBy() {
        return false;
    }

    /// Uses one statement, or several if one could exceed `max_allowed_packet`.
    @Override
    Map<String, StoredEvent> insertEvents(SqlSession session, List<RoutedEvent> events) throws SQLException {
        long statementBytes = events.stream()
                .mapToLong(event -> estimateRowBytes(event.event().getBody().length))
                .sum();
        if (statementBytes <= maxPacketBytes || events.size() <= 1) {
            return insertInOnePacket(session, events);
        }
        int middleIndex = events.size() / 2;
        Map<String, StoredEvent> newRows = new HashMap<>(insertEvents(session, events.subList(0, middleIndex)));
        newRows.putAll(insertEvents(session, events.subList(middleIndex, events.size())));
        return newRows;
    }

    /// The driver's escaping can double the size of a body.
    private static long estimateRowBytes(int bodyBytes) {
        return 2L * bodyBytes + ROW_OVERHEAD_BYTES;
    }

    /// Uses one round trip for all `keys`.
    @Override
    <T> List<T> queryForEachKey(SqlSession session, String query, RowMapper<T> mapper, Collection<Long> keys)
            throws SQLException {
        return keys.isEmpty()
                ? List.of()
                : session.queryRows(
                        String.join(" UNION ALL ", Collections.nCopies(keys.size(), "(" + query + ")")),
                        mapper,
                        keys.toArray());
    }

    @Override
    public String formatFirstDueQuery(SqlSession session) throws SQLException {
        return FirstDueSql.formatConstantQuery(session);
    }

    @Override
    public String getDueIndexHint() {
        return "FORCE INDEX (cauril_job_due)";
    }

    /// `IGNORE` drops the rows that an earlier call has inserted.
    @Override
    public void recordDoneAttempts(SqlSession session, List<AttemptRecord> attempts) throws SQLException {
        String nodeName = TextColumnCodec.encodeTruncated(attempts.getFirst().nodeName());
        session.executeUpdate(
                "INSERT IGNORE INTO cauril_attempt (" + AttemptSql.DONE_COLUMNS + ") VALUES "
                        + repeatPlaceholders("(?, ?, ?, {now} - ?, ?, 'done', ?)", attempts.size()),
                attempts.stream()
                        .flatMap(attempt -> Stream.<Object>of(
                                attempt.claimHandle().seq(),
                                attempt.claimHandle().groupId(),
                                attempt.getNumber(),
                                attempt.getAgeMillis(),
                                attempt.getDurationMillis(),
                                nodeName))
                        .toArray());
    }

    @Override
    public int getMaxBatchSize() {
        return MAX_BATCH_SIZE;
    }

    @Override
    public List<AttemptLock> acquireLocks(SqlSession session, List<ClaimedJob> jobs) throws SQLException {
        try {
            return lockJobs(session, jobs);
        } catch (SQLException e) {
            if (MySqlFamilyAttempts.isLockConflict(e)) {
                return Collections.nCopies(jobs.size(), new AttemptLock(LockResult.OBJECT_BUSY));
            }
            throw e;
        }
    }

    @Override
    public String getCurrentReadClause() {
        return " LOCK IN SHARE MODE";
    }

    @Override
    public void verifyBeforeCommit(
            AttemptTransaction transaction, @Nullable Connection driverConnection, List<ClaimHandle> claimHandles)
            throws SQLException {
        transaction.runWithSession(session -> {
            ClaimHandle firstClaim = claimHandles.getFirst();
            boolean deleted = claimHandles.size() == 1
                    ? JobSql.deleteJob(session, firstClaim.getJobKey(), -firstClaim.token())
                    : MySqlFamilyAttempts.deleteJobs(session, claimHandles);
            if (!deleted) {
                throw DialectErrors.createRollbackError();
            }
        });
    }

    @Override
    public void terminateSession(SqlSession session, ClaimHandle claimHandle) throws SQLException {
        try {
            killAttemptSession(session, claimHandle);
        } catch (SQLException e) {
            if (e.getErrorCode() != ER_NO_SUCH_THREAD) {
                throw e;
            }
        }
    }

    /// Sets the session's `variables`, and returns the action that restores them. Calls must not be nested.
    static SqlConsumer overrideVariables(SqlSession session, Map<String, Integer> variables) throws SQLException {
        session.executeStatement(variables.entrySet().stream()
                .map(entry -> "@cauril_%1$s = @@%1$s, %1$s = %2$s".formatted(entry.getKey(), entry.getValue()))
                .collect(joining(", ", "SET ", "")));
        String restoreSql = variables.keySet().stream()
                .map(name -> name + " = @cauril_" + name)
                .collect(joining(", ", "SET ", ""));
        return configuredSession -> configuredSession.executeStatement(restoreSql);
    }

    static String formatEventValues(List<RoutedEvent> events) {
        return INTO_EVENT_CLAUSE + repeatPlaceholders(EVENT_PLACEHOLDERS, events.size());
    }

    /// Returns the parameters for [#formatEventValues].
    static @Nullable Object[] toEventParameters(List<RoutedEvent> events) {
        return events.stream()
                .map(MultiStatementDialect::toEventParameters)
                .flatMap(Arrays::stream)
                .toArray();
    }

    private static String repeatPlaceholders(String rowPlaceholders, int rowCount) {
        return String.join(",", Collections.nCopies(rowCount, rowPlaceholders));
    }
}
