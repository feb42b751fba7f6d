package cauril.webhooks.internal.store.dialect;

import cauril.webhooks.internal.store.dialect.QueueDialect.AttemptLock;
import cauril.webhooks.internal.store.dialect.QueueDialect.AttemptTransaction;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.LockResult;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The statements of an attempt's transaction on PostgreSQL. [QueueDialect] documents the methods.
///
/// An attempt deletes its jobs' rows *first*. That costs the same as deleting it last, and needs no statement
/// before the commit.
final class PostgresAttempts {
    /// Each job of a batch occupies one entry of the server's shared lock table, which by default has about 7,000.
    static final int MAX_BATCH_SIZE = 128;

    /// Fails immediately while a command such as `REINDEX` locks the table. Without it, the attempt would wait
    /// until its network timeout, and leave a blocked session behind. A `lock_timeout` would also apply to the
    /// observers.
    private static final String LOCK_TABLE_SQL = "LOCK TABLE cauril_job IN ROW EXCLUSIVE MODE NOWAIT";

    /// Deletes the job's row and locks its object until the transaction ends, or does neither.
    private static final String ACQUIRE_LOCK_SQL = """
            DELETE FROM cauril_job
            WHERE ctid = (%s) AND CASE WHEN seq = ? AND token = ? THEN pg_try_advisory_xact_lock(object_key) END
            RETURNING seq""".formatted(JobSql.selectHeadJob("ctid", "?"));

    /// Like [#ACQUIRE_LOCK_SQL], for several jobs. `OFFSET 0` keeps the planner from locking before it has
    /// compared.
    private static final String ACQUIRE_LOCKS_SQL =
            """
            DELETE FROM cauril_job w
            USING (SELECT head.row_id, claim.object_key
                   FROM unnest(?::BIGINT[], ?::BIGINT[], ?::BIGINT[]) AS claim (object_key, seq, token), LATERAL (%s) head
                   WHERE head.seq = claim.seq AND head.token = claim.token OFFSET 0) valid_claim
            WHERE w.ctid = valid_claim.row_id AND pg_try_advisory_xact_lock(valid_claim.object_key)
            RETURNING w.seq""".formatted(JobSql.selectHeadJob("ctid AS row_id, seq, token", "claim.object_key"));

    /// At a higher isolation level, a concurrent change of the row would fail the attempt.
    private static final String CLAIM_NEXT_SQL = """
            WITH w AS (
                UPDATE cauril_job SET node = ?, token = ?
                WHERE ctid = (
                    SELECT ctid FROM cauril_job
                    WHERE ctid = (%s) AND %s AND %s IN (?...) AND NOT has_dependents
                      AND current_setting('transaction_isolation') = 'read committed'
                    FOR UPDATE SKIP LOCKED)
                RETURNING *)
            SELECT %s, e.* FROM w, LATERAL (SELECT\s""".formatted(
                    JobSql.selectHeadJob("ctid", "?"),
                    JobSql.UNCLAIMED_DUE_CONDITION,
                    JobSql.JOB_TYPE_EXPRESSION,
                    JobSql.CLAIM_HANDLE_COLUMNS);

    /// Has a row if this session holds the lock of the given object key.
    private static final String OBJECT_LOCK_QUERY = """
            SELECT 1 FROM pg_locks
            WHERE locktype = 'advisory' AND pid = pg_backend_pid() AND (classid::BIGINT << 32 | objid::BIGINT) = ?""";

    /// The session that holds the object's lock runs the attempt of a claim only if the claim is valid and its row
    /// is locked. The row's `xmax` does not identify the session: with the driver's `autosave`, it is a
    /// subtransaction.
    private static final String TERMINATE_SESSION_SQL = """
            SELECT pg_terminate_backend(l.pid)::TEXT FROM cauril_job w, pg_locks l
            WHERE w.seq = ? AND w.group_id = ? AND w.token = ?
              AND l.locktype = 'advisory' AND l.objsubid = 1 AND l.granted
              AND (l.classid::BIGINT << 32 | l.objid::BIGINT) = w.object_key
              AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
              AND NOT EXISTS (
                  SELECT FROM cauril_job WHERE seq = w.seq AND group_id = w.group_id FOR KEY SHARE SKIP LOCKED)""";

    private PostgresAttempts() {}

    static List<AttemptLock> acquireLocks(SqlSession session, List<ClaimedJob> jobs) throws SQLException {
        List<ClaimHandle> claimHandles =
                jobs.stream().map(ClaimedJob::getClaimHandle).toList();
        Set<Long> deletedSeqs = Set.copyOf(deleteAndLockJobs(session, claimHandles));
        List<AttemptLock> locks = new ArrayList<>();
        for (ClaimHandle claimHandle : claimHandles) {
            if (deletedSeqs.contains(claimHandle.seq())) {
                locks.add(new AttemptLock(LockResult.ACQUIRED));
            } else {
                locks.add(new AttemptLock(
                        JobSql.isHeadJob(session, claimHandle) ? LockResult.OBJECT_BUSY : LockResult.SUPERSEDED));
            }
        }
        return locks;
    }

    static String formatClaimNextQuery(String eventColumns) {
        return CLAIM_NEXT_SQL + eventColumns + " FROM cauril_event WHERE seq = w.seq OFFSET 0) e";
    }

    /// After a failed statement, PostgreSQL executes `COMMIT` as a rollback, and the driver may report success.
    static void verifyBeforeCommit(
            AttemptTransaction transaction, @Nullable Connection driverConnection, List<ClaimHandle> claimHandles)
            throws SQLException {
        if (driverConnection == null) {
            transaction.runWithSession(session -> {
                if (session.queryRows(
                                OBJECT_LOCK_QUERY,
                                SqlSession.LONG_COLUMN,
                                claimHandles.getFirst().objectKey())
                        .isEmpty()) {
                    throw DialectErrors.createRollbackError();
                }
            });
        } else if (!isTransactionOpen(driverConnection)) {
            throw DialectErrors.createRollbackError();
        }
    }

    static void terminateSession(SqlSession session, ClaimHandle claimHandle) throws SQLException {
        session.queryWithSessionSettings(
                TERMINATE_SESSION_SQL,
                SqlSession.STRING_COLUMN,
                claimHandle.seq(),
                claimHandle.groupId(),
                claimHandle.token());
    }

    /// Returns the `seq` of each acquired job. A single job has a statement of its own, which costs less.
    private static List<Long> deleteAndLockJobs(SqlSession session, List<ClaimHandle> claims) throws SQLException {
        if (claims.size() == 1) {
            ClaimHandle claim = claims.getFirst();
            return session.queryWithPrefix(
                    LOCK_TABLE_SQL,
                    ACQUIRE_LOCK_SQL,
                    SqlSession.LONG_COLUMN,
                    claim.objectKey(),
                    claim.seq(),
                    claim.token());
        }
        return session.queryWithPrefix(
                LOCK_TABLE_SQL,
                ACQUIRE_LOCKS_SQL,
                SqlSession.LONG_COLUMN,
                claims.stream().mapToLong(ClaimHandle::objectKey).toArray(),
                claims.stream().mapToLong(ClaimHandle::seq).toArray(),
                claims.stream().mapToLong(ClaimHandle::token).toArray());
    }

    /// Reads the transaction state that the driver tracks, without a round trip.
    private static boolean isTransactionOpen(Connection driverConnection) throws SQLException {
        try {
            return !driverConnection.isClosed()
                    && driverConnection
                            .getClass()
                            .getMethod("getTransactionState")
                            .invoke(driverConnection)
                            .toString()
                            .equals("OPEN");
        } catch (ReflectiveOperationException e) {
            throw new SQLException(
                    "Cannot call getTransactionState() on "
                            + driverConnection.getClass().getName(),
                    e);
        }
    }
}
