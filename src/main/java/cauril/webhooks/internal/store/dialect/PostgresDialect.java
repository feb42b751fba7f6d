package cauril.webhooks.internal.store.dialect;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// PostgreSQL. Each step is one round trip, so a suspended node holds only the locks of its running attempts.
///
/// All settings and locks end with their transaction, so the library works behind PgBouncer in transaction mode.
final class PostgresDialect implements Dialect {
    /// The size of `cauril_job` varies between empty and very large. These settings keep a plan that was made for
    /// one size efficient at the other.
    private static final String SESSION_SETTINGS_SQL = """
            SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
                   set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true),
                   set_config('plan_cache_mode', 'force_generic_plan', true), set_config('jit', 'off', true),
                   set_config('lock_timeout', '3s', true),
                   set_config('idle_in_transaction_session_timeout', '10s', true)""";

    /// The only asynchronous commit. If a database crash loses a claim, the attempt cannot acquire its lock, and
    /// the job is claimed again. The commit of an attempt also flushes its claim.
    private static final String CLAIM_SQL = """
            UPDATE cauril_job w SET node = ?, token = ?
            WHERE ctid = ANY (ARRAY(
                SELECT ctid FROM cauril_job
                WHERE ctid = ANY (ARRAY(SELECT (%s) FROM unnest(?::BIGINT[]) AS candidate (object_key)))
                  AND %s AND %s IN (?...)
                FOR UPDATE SKIP LOCKED))
              AND (SELECT set_config('synchronous_commit', 'off', true)) = 'off'
            RETURNING %s""".formatted(
                    JobSql.selectHeadJob("ctid", "candidate.object_key"),
                    JobSql.UNCLAIMED_DUE_CONDITION,
                    JobSql.JOB_TYPE_EXPRESSION,
                    JobSql.CLAIM_HANDLE_COLUMNS);

    private static final String RECORD_DONE_SQL = """
            INSERT INTO cauril_attempt (%s)
            SELECT unnest(?::BIGINT[]), unnest(?::INT[]), unnest(?::INT[]), {now} - unnest(?::BIGINT[]),
                   unnest(?::BIGINT[]), 'done', ?
            ON CONFLICT DO NOTHING""".formatted(AttemptSql.DONE_COLUMNS);

    /// "cauril" in ASCII.
    private static final long MIGRATION_LOCK_KEY = 0x63617572696cL;

    @Override
    public String getNowExpression() {
        return "(date_part('epoch', statement_timestamp()) * 1000)::BIGINT";
    }

    @Override
    public boolean supportsArrayParameters() {
        return true;
    }

    @Override
    public String getDriverConnectionClassName() {
        return "org.postgresql.core.BaseConnection";
    }

    /// With `autosave`, the driver omits its savepoint only before this form of the statement. The level cannot be
    /// changed after a savepoint.
    @Override
    public String getBeginTransactionSql() {
        return "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;" + SESSION_SETTINGS_SQL;
    }

    /// The value lasts for one transaction. `SET TRANSACTION` would log a warning, because there is no `BEGIN`.
    @Override
    public String getReadCommittedSql() {
        return "SET transaction_isolation = 'read committed'";
    }

    @Override
    public String getSessionSettingsSql() {
        return SESSION_SETTINGS_SQL;
    }

    @Override
    public void verifyDurability(SqlSession session) throws SQLException {
        for (String setting : List.of("fsync", "synchronous_commit")) {
            if (session.queryRows("SELECT current_setting(?)", SqlSession.STRING_COLUMN, setting)
                    .contains("off")) {
                throw DialectErrors.createDurabilityError(
                        setting + " is off, expected on", "Enable it for this database user.");
            }
        }
    }

    @Override
    public String getSchemaDirectory() {
        return "postgresql";
    }

    @Override
    public String getSchemaTableQuery() {
        return "SELECT 1 FROM pg_tables WHERE tablename = 'cauril_schema' AND schemaname = ANY (current_schemas(false))";
    }

    @Override
    public void runWithMigrationLock(SqlSession session, SqlConsumer migration) throws SQLException {
        session.runInTransaction(_ -> {
            session.executeStatement(
                    "SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = 0; SELECT pg_advisory_xact_lock("
                            + MIGRATION_LOCK_KEY + ")");
            migration.accept(session);
        });
    }

    /// Forces one index lookup per event. With statistics of an empty `cauril_job`, the planner would otherwise
    /// scan that table for each event.
    @Override
    public String getJobJoinClause() {
        return "LEFT JOIN LATERAL (SELECT * FROM cauril_job WHERE seq = e.seq OFFSET 0) w ON TRUE";
    }

    /// With `=`, the planner scans the primary key instead, and reads all of it for a rare type.
    @Override
    public boolean requiresTypeInList() {
        return true;
    }

    @Override
    public Map<String, InsertedEvent> insertEventsAndJobs(SqlSession session, EventInsert insert) throws SQLException {
        return PostgresInsert.executeInsert(session, insert);
    }

    /// With statistics of an empty table, the planner may otherwise read a group's jobs by primary key and sort
    /// them.
    @Override
    public String getDueScanSettingsSql() {
        return SESSION_SETTINGS_SQL + ", set_config('enable_sort', 'off', true)";
    }

    @Override
    public List<ClaimHandle> claimHeadJobs(
            SqlSession session, Collection<Long> objectKeys, Set<JobType> jobTypes, long nodeId, long token)
            throws SQLException {
        return session.queryWithSessionSettings(
                CLAIM_SQL,
                JobSql.CLAIM_HANDLE_MAPPER,
                nodeId,
                token,
                objectKeys.stream().mapToLong(Long::longValue).toArray(),
                JobSql.encodeJobTypes(jobTypes));
    }

    @Override
    public void recordDoneAttempts(SqlSession session, List<AttemptRecord> attempts) throws SQLException {
        session.executeWithSessionSettings(
                RECORD_DONE_SQL,
                attempts.stream()
                        .mapToLong(attempt -> attempt.claimHandle().seq())
                        .toArray(),
                attempts.stream()
                        .mapToInt(attempt -> attempt.claimHandle().groupId())
                        .toArray(),
                attempts.stream().mapToInt(AttemptRecord::getNumber).toArray(),
                attempts.stream().mapToLong(AttemptRecord::getAgeMillis).toArray(),
                attempts.stream().mapToLong(AttemptRecord::getDurationMillis).toArray(),
                TextColumnCodec.encodeTruncated(attempts.getFirst().nodeName()));
    }

    @Override
    public int getMaxBatchSize() {
        return PostgresAttempts.MAX_BATCH_SIZE;
    }

    @Override
    public List<AttemptLock> acquireLocks(SqlSession session, List<ClaimedJob> jobs) throws SQLException {
        return PostgresAttempts.acquireLocks(session, jobs);
    }

    @Override
    public String formatClaimNextQuery(String eventColumns) {
        return PostgresAttempts.formatClaimNextQuery(eventColumns);
    }

    @Override
    public void verifyBeforeCommit(
            AttemptTransaction transaction, @Nullable Connection driverConnection, List<ClaimHandle> claimHandles)
            throws SQLException {
        PostgresAttempts.verifyBeforeCommit(transaction, driverConnection, claimHandles);
    }

    @Override
    public void terminateSession(SqlSession session, ClaimHandle claimHandle) throws SQLException {
        PostgresAttempts.terminateSession(session, claimHandle);
    }
}
