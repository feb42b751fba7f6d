package cauril.webhooks.internal.store.dialect;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import cauril.webhooks.internal.store.dialect.QueueDialect.AttemptLock;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.LockResult;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Locks and completes jobs of one group on MariaDB and MySQL, with a constant number of plain statements.
///
/// An attempt negates the token of its job. That locks the job's row, and shows other nodes that the attempt is
/// running. It precedes the object lock, so that a suspended node that holds an object lock can be terminated. The
/// negated token is never committed, so a rollback of the transaction is detected by its absence.
///
/// A named lock identifies the attempt's session. It belongs to the session and not to the transaction, so it
/// remains until the next attempt in that session releases it.
///
/// A plain `SELECT` opens the transaction's snapshot. After that, the observers would read old data, and with
/// MariaDB's `innodb_snapshot_isolation` their row locks would fail with error 1020. A locking read would block
/// inserts with its gap locks. So all reads come first, after a savepoint that precedes InnoDB's part of the
/// transaction. A rollback to such a savepoint ends that part, which closes the snapshot and releases its locks.
///
/// The reads therefore precede the object lock. An older job that is stored in between is equivalent to one that is
/// stored just after the lock. A later job can commit in between only if it was already claimed, and in that case
/// the stale flag is `NULL`, which means unknown.
@SuppressWarnings("InlineFormatString") // The statements are too long to inline.
final class MySqlFamilyAttempts {
    /// Bounds the cost of each attempt if its object has a large backlog.
    private static final int MAX_LATER_EVENTS = 32;

    /// A lock wait timeout, MySQL's failure of `NOWAIT`, and a savepoint that `innodb_rollback_on_timeout` removed.
    private static final Set<Integer> LOCK_CONFLICT_CODES = Set.of(1205, 3572, 1305);

    private static final String JOB_STATE = """
            (%3$s) <=> TRUE,
            CASE WHEN max(is_done) THEN TRUE WHEN count(*) < %7$s AND coalesce(max(node), 0) = 0 THEN FALSE END
            %1$s
            FROM (SELECT w.node, w.node IS NULL AND %6$s AS is_done FROM cauril_event s
                  STRAIGHT_JOIN cauril_event e FORCE INDEX (cauril_event_object)
                      ON e.object_id = s.object_id AND e.object_key = s.object_key AND %4$s
                  LEFT JOIN cauril_job w ON %5$s
                  WHERE s.seq = %2$s LIMIT %7$s) later_events""";

    private static final String HAS_OTHER_CLAIM = """
            (SELECT max(node) > 0 FROM (
                SELECT node FROM cauril_job WHERE object_key = %s AND seq <> %s AND due IS NOT NULL
                ORDER BY object_key, place, seq LIMIT %s) other_jobs)""";

    /// Releases the named locks that the session's previous call has acquired.
    private static final String RELEASE_NAMED_LOCKS = """
            (SELECT count(RELEASE_LOCK(name)) FROM JSON_TABLE(
                CAST(coalesce(@cauril_batch, '[]') AS CHAR), '$[*]' COLUMNS (name VARCHAR(64) PATH '$')) previous)""";

    /// @param hasOtherClaim whether an attempt for another job of the object may be running
    private record JobState(
            long seq,
            boolean isHeadJob,
            boolean hasOtherClaim,
            @Nullable Boolean stale) {}

    private final SqlSession session;
    private final BiFunction<Integer, String, String> lockWaitLimiter;

    /// @param lockWaitLimiter adds a lock timeout in seconds to a statement, if the database has a syntax for it
    MySqlFamilyAttempts(SqlSession session, BiFunction<Integer, String, String> lockWaitLimiter) {
        this.session = session;
        this.lockWaitLimiter = lockWaitLimiter;
    }

    /// Implements [QueueDialect#acquireLocks]. It changes no row of a job that it does not acquire, unless it
    /// acquires none.
    List<AttemptLock> acquireLocks(List<ClaimedJob> jobs) throws SQLException {
        List<AttemptLock> locks = new ArrayList<>();
        List<ClaimHandle> lockableJobs = new ArrayList<>();
        session.executeStatement("SAVEPOINT cauril_reads");
        Map<Long, JobState> statesBySeq = readJobStates(jobs);
        for (ClaimedJob job : jobs) {
            ClaimHandle claim = job.getClaimHandle();
            JobState state = Objects.requireNonNull(statesBySeq.get(claim.seq()));
            if (!state.isHeadJob()) {
                locks.add(new AttemptLock(LockResult.SUPERSEDED));
            } else if (state.hasOtherClaim() && isObjectLocked(claim)) {
                locks.add(new AttemptLock(LockResult.OBJECT_BUSY));
            } else {
                locks.add(new AttemptLock(LockResult.ACQUIRED, state.stale()));
                lockableJobs.add(claim);
            }
        }
        session.executeStatement("ROLLBACK TO SAVEPOINT cauril_reads");
        if (lockableJobs.isEmpty()) {
            return locks;
        }
        acquireNamedLocks(lockableJobs);
        if (!negateTokens(lockableJobs)) {
            // A claim was released after the read. The caller rolls back.
            return Collections.nCopies(jobs.size(), new AttemptLock(LockResult.SUPERSEDED));
        }
        lockObjects(lockableJobs);
        return locks;
    }

    /// Deletes the jobs whose token this transaction has negated. Returns false if one of `claimHandles` has none.
    static boolean deleteJobs(SqlSession session, List<ClaimHandle> claimHandles) throws SQLException {
        return session.executeUpdate("DELETE w FROM " + formatJobJoin(claimHandles) + " WHERE w.token = -c.token")
                == claimHandles.size();
    }

    static boolean isLockConflict(SQLException failure) {
        return LOCK_CONFLICT_CODES.contains(failure.getErrorCode());
    }

    /// Returns the text after `SELECT` of a query with one row: whether the claim of `job` is valid and on a head
    /// job, and whether the event is stale.
    static String formatJobState(ClaimedJob job, String intoClause) {
        ClaimHandle claim = job.getClaimHandle();
        return JOB_STATE.formatted(
                intoClause,
                claim.seq(),
                JobSql.selectHeadJob(
                        "seq = " + claim.seq() + " AND token = " + claim.token(), Long.toString(claim.objectKey())),
                StaleSql.formatLaterCondition("s.created", job.getEventType()),
                StaleSql.formatUnfinishedCondition(claim.groupId()),
                StaleSql.formatRoutingCondition("s.seq", claim),
                MAX_LATER_EVENTS);
    }

    static String formatLockName(ClaimHandle claimHandle) {
        return "cauril:" + claimHandle.seq() + ":" + claimHandle.groupId() + ":" + claimHandle.token();
    }

    static String formatKeyCondition(ClaimHandle claimHandle) {
        return "seq = " + claimHandle.seq() + " AND group_id = " + claimHandle.groupId();
    }

    private Map<Long, JobState> readJobStates(List<ClaimedJob> jobs) throws SQLException {
        String query = jobs.stream()
                .map(job -> {
                    ClaimHandle claim = job.getClaimHandle();
                    return "SELECT " + claim.seq() + ", "
                            + HAS_OTHER_CLAIM.formatted(claim.objectKey(), claim.seq(), MAX_LATER_EVENTS) + ", "
                            + formatJobState(job, "");
                })
                .collect(joining(" UNION ALL "));
        return session
                .queryScript(
                        lockWaitLimiter.apply(1, query),
                        row -> new JobState(
                                row.getLong(1), row.getBoolean(3), row.getBoolean(2), row.getObject(4, Boolean.class)))
                .stream()
                .collect(toMap(JobState::seq, Function.identity()));
    }

    /// Keeps [#lockObjects] from waiting, which on MySQL takes at least 1 s. An insert that waits can also inherit
    /// a gap lock, and would then block other objects until its attempt ends.
    private boolean isObjectLocked(ClaimHandle claim) throws SQLException {
        try {
            session.executeStatement(
                    "SELECT 1 FROM cauril_lock WHERE object_key = " + claim.objectKey() + " FOR UPDATE NOWAIT");
            return false;
        } catch (SQLException e) {
            if (isLockConflict(e)) {
                return true;
            }
            throw e;
        }
    }

    private void acquireNamedLocks(List<ClaimHandle> claimHandles) throws SQLException {
        session.executeStatement("DO " + RELEASE_NAMED_LOCKS + ", @cauril_batch := '["
                + joinClaims(claimHandles, claim -> '"' + formatLockName(claim) + '"') + "]', "
                + joinClaims(claimHandles, claim -> "GET_LOCK('" + formatLockName(claim) + "', 0)"));
    }

    private boolean negateTokens(List<ClaimHandle> claimHandles) throws SQLException {
        return session.executeUpdate(lockWaitLimiter.apply(
                        1, "UPDATE " + formatJobJoin(claimHandles) + " SET w.token = -w.token WHERE w.token = c.token"))
                == claimHandles.size();
    }

    /// The locks remain after the rows are deleted. If an object is locked, the insert fails with a lock timeout.
    private void lockObjects(List<ClaimHandle> claimHandles) throws SQLException {
        session.executeStatement(lockWaitLimiter.apply(
                0,
                "INSERT INTO cauril_lock VALUES " + joinClaims(claimHandles, claim -> "(" + claim.objectKey() + ")")));
        session.executeUpdate("DELETE l FROM " + formatClaimTable(claimHandles)
                + " STRAIGHT_JOIN cauril_lock l FORCE INDEX (PRIMARY) ON l.object_key = c.object_key");
    }

    private static String formatJobJoin(List<ClaimHandle> claimHandles) {
        return formatClaimTable(claimHandles)
                + " STRAIGHT_JOIN cauril_job w FORCE INDEX (PRIMARY) ON w.seq = c.seq AND w.group_id = c.group_id";
    }

    /// Returns `claimHandles` as the derived table `c`. A join with it locks one row for each claim. For an `IN`
    /// list, the planner may scan a small table, which waits for the rows of other attempts and locks its gaps.
    private static String formatClaimTable(List<ClaimHandle> claimHandles) {
        return claimHandles.stream()
                .map(claim -> "SELECT " + claim.seq() + " seq, " + claim.groupId() + " group_id, " + claim.token()
                        + " token, " + claim.objectKey() + " object_key")
                .collect(joining(" UNION ALL ", "(", ") c"));
    }

    private static String joinClaims(List<ClaimHandle> claimHandles, Function<ClaimHandle, String> formatter) {
        return claimHandles.stream().map(formatter).collect(joining(","));
    }
}
