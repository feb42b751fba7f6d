package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.NodeRouting;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.DueCursor;
import cauril.webhooks.internal.store.model.LockResult;
import cauril.webhooks.internal.store.queue.JobQueue;
import cauril.webhooks.internal.store.queue.JobSchedule;
import cauril.webhooks.internal.store.queue.NodeRegistry;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// The database operations of the scheduler thread. Only that thread may call them.
///
/// Each one throws `DatabaseUnavailableException` if the database is unreachable. The classes of `store` document the
/// operations that have the same names there.
public interface SchedulerStore extends AutoCloseable {
    NodeRegistry.Member getLocalNode();

    void sendHeartbeat() throws SQLException;

    NodeRegistry.PollResult pollClusterState() throws SQLException;

    List<NodeRegistry.Member> findUnregisteredNodes() throws SQLException;

    List<ClaimHandle> findClaims(NodeRegistry.Member node) throws SQLException;

    void removeNode(NodeRegistry.Member node) throws SQLException;

    NodeRouting refreshRouting() throws SQLException;

    List<DueCursor> findDueJobs(JobType jobType, DueCursor after, int limit) throws SQLException;

    List<JobSchedule.DueJob> findNewestDueJobs(int limit) throws SQLException;

    List<ClaimedJob> claimJobs(List<Long> objectKeys, Set<JobType> jobTypes) throws SQLException;

    int unscheduleJobs(JobType jobType, int limit) throws SQLException;

    Optional<Long> resumePausedJobs(Set<JobType> runnableTypes, long afterSeq, int limit) throws SQLException;

    List<LockResult> startJobs(List<ClaimedJob> jobs) throws SQLException;

    JobQueue.ReleaseResult completeJobs(List<ClaimedJob> jobs) throws SQLException;

    int getMaxBatchSize();

    JobQueue.ReleaseResult releaseClaims(List<ClaimRelease> releases) throws SQLException;

    void recordDoneAttempts(List<AttemptRecord> attempts) throws SQLException;

    void terminateSession(ClaimHandle claimHandle) throws SQLException;

    void abortAttemptConnections();

    boolean isCheckpointDue();

    void runCheckpoint() throws SQLException;

    void restoreSettings() throws SQLException;

    /// Returns the scheduler's connection to the pool if no other thread can proceed without it.
    void releaseConnectionIfPoolExhausted();

    @Override
    void close();
}
