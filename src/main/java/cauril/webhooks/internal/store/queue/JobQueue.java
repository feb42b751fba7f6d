package cauril.webhooks.internal.store.queue;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.internal.json.Envelope;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.dialect.AttemptSql;
import cauril.webhooks.internal.store.dialect.JobSql;
import cauril.webhooks.internal.store.dialect.QueueDialect;
import cauril.webhooks.internal.store.dialect.StaleSql;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.JobKey;
import cauril.webhooks.internal.store.model.LockResult;
import cauril.webhooks.internal.store.model.NodeIdentity;
import cauril.webhooks.internal.store.registry.DeadNoticeStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The claims on `cauril_job`, which has one job for each event and group that is not done.
///
/// A claim only prevents other nodes from attempting the same job. [AttemptGuard] enforces the exactly-once and
/// ordering guarantees, and [#startJobs] the ordering of non-transactional jobs. No method of this class waits for
/// a row that an attempt has locked.
public final class JobQueue {
    /// The result of [#releaseClaims] and [#completeJobs].
    ///
    /// @param locked the valid claims that were not released, because a transaction has locked their row
    public record ReleaseResult(Set<ClaimHandle> released, Set<ClaimHandle> locked) {}

    @FunctionalInterface
    private interface ClaimWriter {
        void writeClaims(Set<ClaimHandle> validClaims) throws SQLException;
    }

    private final NodeIdentity identity;

    public JobQueue(NodeIdentity identity) {
        this.identity = identity;
    }

    /// Claims the oldest due job of each of `objectKeys`, if it is unclaimed and has one of `jobTypes`. The result
    /// is ordered by `seq`.
    public List<ClaimedJob> claimJobs(SqlSession session, Collection<Long> objectKeys, Set<JobType> jobTypes)
            throws SQLException {
        if (jobTypes.isEmpty()) {
            return List.of();
        }
        List<ClaimHandle> claimHandles = QueueDialect.of(session)
                .claimHeadJobs(session, objectKeys, jobTypes, identity.getId(), identity.generateToken());
        return claimHandles.isEmpty() ? List.of() : ClaimedJobLoader.loadJobs(session, claimHandles);
    }

    /// Commits `started = TRUE` for `claimHandle`, so that recovery increments `crashes` only for jobs that were
    /// running.
    public void markAttemptStarted(SqlSession session, ClaimHandle claimHandle) throws SQLException {
        session.executeWithSessionSettings(
                "UPDATE cauril_job SET started = TRUE WHERE seq = ? AND group_id = ? AND token = ?",
                claimHandle.seq(),
                claimHandle.groupId(),
                claimHandle.token());
    }

    /// Starts the attempts of non-transactional `jobs`, and returns one result for each, in the same order. The
    /// caller must release the jobs that are not acquired.
    public List<LockResult> startJobs(SqlSession session, List<ClaimedJob> jobs) throws SQLException {
        return JobStartSql.startJobs(session, toClaimHandles(jobs), identity.getId());
    }

    /// Marks non-transactional `jobs` done and makes their dependents due, in one transaction. Claims that are no
    /// longer valid are ignored.
    public ReleaseResult completeJobs(SqlSession session, List<ClaimedJob> jobs) throws SQLException {
        return endClaims(session, toClaimHandles(jobs), validClaims -> {
            session.executeBatch(
                    "DELETE FROM cauril_job WHERE seq = ? AND group_id = ?",
                    validClaims.stream()
                            .map(claim -> SqlSession.toParameters(claim.seq(), claim.groupId()))
                            .toList());
            JobSql.promoteDependents(
                    session,
                    jobs.stream()
                            .filter(job -> validClaims.contains(job.getClaimHandle()))
                            .toList());
        });
    }

    /// Like [AttemptGuard#isStale], for a non-transactional `job`.
    public boolean isStale(SqlSession session, ClaimedJob job, Envelope envelope) throws SQLException {
        return StaleSql.isStale(session, job.getClaimHandle(), envelope);
    }

    /// Reads the body of a non-transactional `job` that does not have it in memory.
    public byte[] readBody(SqlSession session, ClaimedJob job) throws SQLException {
        return ClaimedJobLoader.requireBody(
                job, ClaimedJobLoader.findBody(session, job, "").orElse(null));
    }

    /// Records `attempts` of this node whose transactions have committed. The call is idempotent.
    public void recordDoneAttempts(SqlSession session, List<AttemptRecord> attempts) throws SQLException {
        List<AttemptRecord> attemptsWithoutError =
                attempts.stream().filter(attempt -> !attempt.hasFailureText()).toList();
        if (!attemptsWithoutError.isEmpty()) {
            QueueDialect.of(session).recordDoneAttempts(session, attemptsWithoutError);
        }
        List<AttemptRecord> attemptsWithError =
                attempts.stream().filter(AttemptRecord::hasFailureText).toList();
        if (!attemptsWithError.isEmpty()) {
            try {
                session.runInTransaction(_ -> AttemptSql.insertAttempts(session, attemptsWithError));
            } catch (SQLException _) {
                // The database encoding may lack a character of an error text.
                session.runInTransaction(_ -> AttemptSql.insertAttempts(
                        session,
                        attemptsWithError.stream().map(AttemptRecord::toAscii).toList()));
            }
        }
    }

    /// Applies `releases` and records their attempts, in one transaction. Claims that are no longer valid are
    /// ignored.
    public ReleaseResult releaseClaims(SqlSession session, List<ClaimRelease> releases) throws SQLException {
        return endClaims(
                session, releases.stream().map(ClaimRelease::claimHandle).toList(), validClaims -> {
                    JobStartSql.restoreSortKeys(session, validClaims);
                    writeReleases(
                            session,
                            releases.stream()
                                    .filter(release -> validClaims.contains(release.claimHandle()))
                                    .toList());
                });
    }

    /// Rolls back the transaction of the attempt for `claimHandle`, on any node, which releases its row locks.
    public void terminateSession(SqlSession session, ClaimHandle claimHandle) throws SQLException {
        QueueDialect.of(session).terminateSession(session, claimHandle);
    }

    /// Locks the rows of the valid `claimHandles`, and passes those claims to `writer` in the same transaction.
    private static ReleaseResult endClaims(SqlSession session, List<ClaimHandle> claimHandles, ClaimWriter writer)
            throws SQLException {
        return session.callInTransaction(_ -> {
            Set<ClaimHandle> released =
                    findValidClaims(session, claimHandles, session.getDialect().getSkipLockedClause());
            writer.writeClaims(released);
            Set<ClaimHandle> locked =
                    released.size() == claimHandles.size() ? Set.of() : findValidClaims(session, claimHandles, "");
            return new ReleaseResult(released, locked);
        });
    }

    private static Set<ClaimHandle> findValidClaims(
            SqlSession session, List<ClaimHandle> claimHandles, String lockingClause) throws SQLException {
        Set<ClaimHandle> validClaims = new HashSet<>(JobSql.queryByKeys(
                session,
                JobSql.CLAIM_HANDLE_COLUMNS,
                JobSql.CLAIM_HANDLE_MAPPER,
                JobStartSql.toJobKeys(claimHandles),
                lockingClause));
        validClaims.retainAll(new HashSet<>(claimHandles));
        return validClaims;
    }

    private static List<ClaimHandle> toClaimHandles(List<ClaimedJob> jobs) {
        return jobs.stream().map(ClaimedJob::getClaimHandle).toList();
    }

    private static void writeReleases(SqlSession session, List<ClaimRelease> releases) throws SQLException {
        List<@Nullable Object[]> parameterRows = new ArrayList<>();
        List<AttemptRecord> attempts = new ArrayList<>();
        for (ClaimRelease release : releases) {
            AttemptRecord attempt = release.attempt();
            if (attempt != null) {
                attempts.add(attempt);
            }
            parameterRows.add(SqlSession.toParameters(
                    release.state(),
                    release.keepsDueTime() ? Long.valueOf(0) : null,
                    release.delay() == null ? null : release.delay().toMillis(),
                    attempt == null ? release.claimHandle().attemptCount() : attempt.getNumber(),
                    release.failureCount(),
                    release.crashCount(),
                    attempt == null || attempt.cause() == null
                            ? null
                            : TextColumnCodec.encodeTruncated(attempt.cause()),
                    release.claimHandle().seq(),
                    release.claimHandle().groupId()));
        }
        // "due + ?" is NULL unless the job keeps its due time.
        session.executeBatch("""
                UPDATE cauril_job
                SET node = 0, token = 0, started = FALSE, state = ?, due = coalesce(due + ?, {now} + ?),
                    attempts = ?, failures = ?, crashes = ?, cause = coalesce(?, cause)
                WHERE seq = ? AND group_id = ?""", parameterRows);
        AttemptSql.insertAttempts(session, attempts);
        for (ClaimRelease release : releases) {
            if (release.state() == EventState.DEAD) {
                DeadNoticeStore.insertNotice(
                        session,
                        release.claimHandle().seq(),
                        release.claimHandle().groupId());
            } else if (release.state() == EventState.SKIPPED
                    && release.claimHandle().hasDependents()) {
                skipDependents(session, release.claimHandle().getJobKey());
            }
        }
    }

    /// Marks the jobs as skipped that wait for `prerequisite`, directly or indirectly.
    private static void skipDependents(SqlSession session, JobKey prerequisite) throws SQLException {
        for (JobKey dependent : session.queryRows(
                "SELECT seq, group_id FROM cauril_job WHERE seq = ? AND after_id = ?",
                JobSql.JOB_KEY_MAPPER,
                prerequisite.seq(),
                prerequisite.groupId())) {
            session.executeUpdate(
                    "UPDATE cauril_job SET state = 'skipped' WHERE seq = ? AND group_id = ?",
                    dependent.seq(),
                    dependent.groupId());
            skipDependents(session, dependent);
        }
    }
}
