package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.routing.ApplicationDeclaration;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.NodeRouting;
import cauril.webhooks.internal.routing.TestRegistry;
import cauril.webhooks.internal.store.TestClaims;
import cauril.webhooks.internal.store.connection.DatabaseUnavailableException;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.DueCursor;
import cauril.webhooks.internal.store.model.LockResult;
import cauril.webhooks.internal.store.model.Pause;
import cauril.webhooks.internal.store.queue.JobQueue;
import cauril.webhooks.internal.store.queue.JobSchedule;
import cauril.webhooks.internal.store.queue.NodeRegistry;
import cauril.webhooks.internal.store.queue.NodeRegistry.Member;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// An in-memory store. Tests set its fields to describe the database, and read them to verify the writes.
final class FakeSchedulerStore implements SchedulerStore {
    static final Member LOCAL_NODE = new Member(1, "local");

    /// The unclaimed jobs that are due, in ascending `seq` order.
    final List<ClaimedJob> dueJobs = new ArrayList<>();

    final List<ClaimedJob> unscheduledJobs = new ArrayList<>();
    final TestRegistry registry = new TestRegistry();
    final Map<ClaimHandle, Member> ownerByClaim = new HashMap<>();
    final Set<ClaimHandle> lockedClaims = new HashSet<>();
    final Set<Pause> pauses = new HashSet<>();
    final List<Member> expiredNodes = new ArrayList<>();
    final List<Member> unregisteredNodes = new ArrayList<>();

    final List<ClaimRelease> releases = new ArrayList<>();
    final List<AttemptRecord> doneAttempts = new ArrayList<>();
    final List<ClaimHandle> terminatedSessions = new ArrayList<>();
    final List<List<ClaimHandle>> completionBatches = new ArrayList<>();
    final List<Member> removedNodes = new ArrayList<>();
    int heartbeatCount;
    int pollCount;
    int resumeCount;
    int checkpointCount;
    boolean settingsRestored;
    boolean closed;

    boolean checkpointDue;

    /// While true, the poll starts no scan.
    boolean dueJobsHiddenFromPoll;

    /// While true, every operation throws [DatabaseUnavailableException].
    boolean unavailable;

    /// While true, the operations that the result writer treats as best-effort throw [SQLException].
    boolean permissionDenied;

    /// Whether the exceptions of `unavailable` report a network timeout.
    boolean silent;

    /// While true, the poll, the search for claims and the insert of done attempts throw a lock timeout.
    boolean tablesLocked;

    int abortCount;

    private final long localNodeId;

    /// The local node has one observer of all types, in the default group.
    FakeSchedulerStore() {
        this(TestDispatch.DEFAULT_APPLICATION);
    }

    FakeSchedulerStore(ApplicationDeclaration declaration) {
        localNodeId = registry.startNode(declaration);
    }

    /// Adds a claim of `owner` on a job without earlier attempts.
    ClaimHandle addClaim(long seq, Member owner) {
        ClaimHandle claim = TestClaims.createBacklogJob(seq, seq, 0).getClaimHandle();
        ownerByClaim.put(claim, owner);
        return claim;
    }

    @Override
    public Member getLocalNode() {
        return LOCAL_NODE;
    }

    @Override
    public void sendHeartbeat() throws SQLException {
        verifyAvailable();
        heartbeatCount++;
    }

    @Override
    public NodeRegistry.PollResult pollClusterState() throws SQLException {
        verifyUnlocked();
        pollCount++;
        return new NodeRegistry.PollResult(
                1,
                Set.of(LOCAL_NODE.id()),
                List.copyOf(expiredNodes),
                Set.copyOf(pauses),
                dueJobs.stream()
                        .filter(_ -> !dueJobsHiddenFromPoll)
                        .map(ClaimedJob::getJobType)
                        .distinct()
                        .collect(Collectors.toMap(jobType -> jobType, _ -> DueCursor.startingAt(0))));
    }

    @Override
    public List<Member> findUnregisteredNodes() throws SQLException {
        verifyAvailable();
        return List.copyOf(unregisteredNodes);
    }

    @Override
    public List<ClaimHandle> findClaims(Member node) throws SQLException {
        verifyUnlocked();
        return ownerByClaim.keySet().stream()
                .filter(claim -> node.equals(ownerByClaim.get(claim)))
                .toList();
    }

    @Override
    public void removeNode(Member node) throws SQLException {
        verifyAvailable();
        removedNodes.add(node);
    }

    @Override
    public NodeRouting refreshRouting() throws SQLException {
        verifyAvailable();
        return registry.getRouting(localNodeId);
    }

    @Override
    public List<DueCursor> findDueJobs(JobType jobType, DueCursor after, int limit) throws SQLException {
        verifyAvailable();
        return dueJobs.stream()
                .map(ClaimedJob::getClaimHandle)
                .filter(claim -> claim.getJobType().equals(jobType) && claim.seq() > after.seq())
                .limit(limit)
                .map(claim -> new DueCursor(0, claim.seq(), claim.objectKey()))
                .toList();
    }

    @Override
    public List<JobSchedule.DueJob> findNewestDueJobs(int limit) throws SQLException {
        verifyAvailable();
        return dueJobs.stream()
                .skip(Math.max(0, dueJobs.size() - 1))
                .map(job -> new JobSchedule.DueJob(
                        job.getJobType(), job.getClaimHandle().objectKey()))
                .toList();
    }

    @Override
    public List<ClaimedJob> claimJobs(List<Long> objectKeys, Set<JobType> jobTypes) throws SQLException {
        verifyAvailable();
        List<ClaimedJob> jobs = objectKeys.stream()
                .flatMap(key -> dueJobs.stream()
                        .filter(job -> job.getClaimHandle().objectKey() == key)
                        .limit(1))
                .filter(job -> jobTypes.contains(job.getJobType()))
                .toList();
        dueJobs.removeAll(jobs);
        jobs.forEach(job -> ownerByClaim.put(job.getClaimHandle(), LOCAL_NODE));
        return jobs;
    }

    @Override
    public int unscheduleJobs(JobType jobType, int limit) throws SQLException {
        verifyAvailable();
        List<ClaimedJob> jobs = dueJobs.stream()
                .filter(job -> job.getJobType().equals(jobType))
                .limit(limit)
                .toList();
        dueJobs.removeAll(jobs);
        unscheduledJobs.addAll(jobs);
        return jobs.size();
    }

    @Override
    public Optional<Long> resumePausedJobs(Set<JobType> runnableTypes, long afterSeq, int limit) throws SQLException {
        verifyAvailable();
        resumeCount++;
        List<ClaimedJob> jobs = unscheduledJobs.stream()
                .filter(job -> runnableTypes.contains(job.getJobType()))
                .toList();
        unscheduledJobs.removeAll(jobs);
        dueJobs.addAll(jobs);
        return Optional.empty();
    }

    @Override
    public List<LockResult> startJobs(List<ClaimedJob> jobs) throws SQLException {
        verifyAvailable();
        return jobs.stream().map(_ -> LockResult.ACQUIRED).toList();
    }

    @Override
    public JobQueue.ReleaseResult completeJobs(List<ClaimedJob> jobs) throws SQLException {
        verifyAvailable();
        List<ClaimHandle> claims = jobs.stream().map(ClaimedJob::getClaimHandle).toList();
        ownerByClaim.keySet().removeAll(claims);
        completionBatches.add(claims);
        return new JobQueue.ReleaseResult(Set.copyOf(claims), Set.of());
    }

    @Override
    public int getMaxBatchSize() {
        return Integer.MAX_VALUE;
    }

    @Override
    public JobQueue.ReleaseResult releaseClaims(List<ClaimRelease> batch) throws SQLException {
        verifyAvailable();

        Set<ClaimHandle> releasedClaims = new HashSet<>();
        for (ClaimRelease release : batch) {
            if (!lockedClaims.contains(release.claimHandle()) && ownerByClaim.remove(release.claimHandle()) != null) {
                releasedClaims.add(release.claimHandle());
                releases.add(release);
            }
        }
        return new JobQueue.ReleaseResult(releasedClaims, Set.copyOf(lockedClaims));
    }

    @Override
    public void recordDoneAttempts(List<AttemptRecord> attempts) throws SQLException {
        verifyPermitted();
        verifyUnlocked();
        doneAttempts.addAll(attempts);
    }

    @Override
    public void terminateSession(ClaimHandle claimHandle) throws SQLException {
        verifyPermitted();
        terminatedSessions.add(claimHandle);
        lockedClaims.remove(claimHandle);
    }

    @Override
    public void abortAttemptConnections() {
        abortCount++;
    }

    @Override
    public boolean isCheckpointDue() {
        return checkpointDue;
    }

    @Override
    public void runCheckpoint() throws SQLException {
        verifyAvailable();
        checkpointCount++;
    }

    @Override
    public void restoreSettings() throws SQLException {
        verifyAvailable();
        settingsRestored = true;
    }

    @Override
    public void releaseConnectionIfPoolExhausted() {}

    @Override
    public void close() {
        closed = true;
    }

    private void verifyAvailable() throws DatabaseUnavailableException {
        if (unavailable) {

            throw new DatabaseUnavailableException(new SQLException("connection lost"), silent);
        }
    }

    private void verifyUnlocked() throws SQLException {
        verifyAvailable();
        if (tablesLocked) {
            throw new SQLException("canceling statement due to lock timeout", "55P03");
        }
    }

    private void verifyPermitted() throws SQLException {
        verifyAvailable();
        if (permissionDenied) {
            throw new SQLException("permission denied");
        }
    }
}
