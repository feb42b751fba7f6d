package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.NodeRouting;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.connection.DedicatedConnection;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.DueCursor;
import cauril.webhooks.internal.store.model.LockResult;
import cauril.webhooks.internal.store.queue.AttemptGuard;
import cauril.webhooks.internal.store.queue.JobQueue;
import cauril.webhooks.internal.store.queue.JobSchedule;
import cauril.webhooks.internal.store.queue.NodeRegistry;
import cauril.webhooks.internal.store.registry.GroupRegistry;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Runs the scheduler's operations on a dedicated connection, so that they never wait for a connection behind
/// observers.
public final class JdbcSchedulerStore implements SchedulerStore {
    private final Database database;
    private final DedicatedConnection connection;
    private final JobQueue jobQueue;
    private final NodeRegistry nodeRegistry;
    private final GroupRegistry groupRegistry;

    public JdbcSchedulerStore(
            Database database, JobQueue jobQueue, NodeRegistry nodeRegistry, GroupRegistry groupRegistry) {
        this.database = database;
        // OutageDetector must see every loss of this connection.
        this.connection = DedicatedConnection.createWithoutValidation(database);
        this.jobQueue = jobQueue;
        this.nodeRegistry = nodeRegistry;
        this.groupRegistry = groupRegistry;
    }

    @Override
    public NodeRegistry.Member getLocalNode() {
        return nodeRegistry.getLocalNode();
    }

    @Override
    public void sendHeartbeat() throws SQLException {
        connection.runWithSession(nodeRegistry::sendHeartbeat);
    }

    @Override
    public NodeRegistry.PollResult pollClusterState() throws SQLException {
        return connection.callWithSession(nodeRegistry::pollClusterState);
    }

    @Override
    public List<NodeRegistry.Member> findUnregisteredNodes() throws SQLException {
        return connection.callWithSession(nodeRegistry::findUnregisteredNodes);
    }

    @Override
    public List<ClaimHandle> findClaims(NodeRegistry.Member node) throws SQLException {
        return connection.callWithSession(session -> nodeRegistry.findClaims(session, node));
    }

    @Override
    public void removeNode(NodeRegistry.Member node) throws SQLException {
        connection.runWithSession(session -> nodeRegistry.removeNode(session, node));
    }

    @Override
    public NodeRouting refreshRouting() throws SQLException {
        return connection.callWithSession(groupRegistry::refreshRouting);
    }

    @Override
    public List<DueCursor> findDueJobs(JobType jobType, DueCursor after, int limit) throws SQLException {
        return connection.callWithSession(session -> JobSchedule.findDueJobs(session, jobType, after, limit));
    }

    @Override
    public List<JobSchedule.DueJob> findNewestDueJobs(int limit) throws SQLException {
        return connection.callWithSession(session -> JobSchedule.findNewestDueJobs(session, limit));
    }

    @Override
    public List<ClaimedJob> claimJobs(List<Long> objectKeys, Set<JobType> jobTypes) throws SQLException {
        return connection.callWithSession(session -> jobQueue.claimJobs(session, objectKeys, jobTypes));
    }

    @Override
    public int unscheduleJobs(JobType jobType, int limit) throws SQLException {
        return connection.callWithSession(session -> JobSchedule.unscheduleJobs(session, jobType, limit));
    }

    @Override
    public Optional<Long> resumePausedJobs(Set<JobType> runnableTypes, long afterSeq, int limit) throws SQLException {
        return connection.callWithSession(
                session -> JobSchedule.resumePausedJobs(session, runnableTypes, afterSeq, limit));
    }

    @Override
    public List<LockResult> startJobs(List<ClaimedJob> jobs) throws SQLException {
        return connection.callWithSession(session -> jobQueue.startJobs(session, jobs));
    }

    @Override
    public JobQueue.ReleaseResult completeJobs(List<ClaimedJob> jobs) throws SQLException {
        return connection.callWithSession(session -> jobQueue.completeJobs(session, jobs));
    }

    @Override
    public int getMaxBatchSize() {
        return AttemptGuard.getMaxBatchSize(database);
    }

    @Override
    public JobQueue.ReleaseResult releaseClaims(List<ClaimRelease> releases) throws SQLException {
        return connection.callWithSession(session -> {
            try {
                return jobQueue.releaseClaims(session, releases);
            } catch (SQLException _) {
                // The database encoding may lack a character of an error text, which must not block the
                // retries.
                return jobQueue.releaseClaims(
                        session, releases.stream().map(ClaimRelease::toAscii).toList());
            }
        });
    }

    @Override
    public void recordDoneAttempts(List<AttemptRecord> attempts) throws SQLException {
        connection.runWithSession(session -> jobQueue.recordDoneAttempts(session, attempts));
    }

    @Override
    public void terminateSession(ClaimHandle claimHandle) throws SQLException {
        connection.runWithSession(session -> jobQueue.terminateSession(session, claimHandle));
    }

    @Override
    public void abortAttemptConnections() {
        database.abortAttemptConnections();
    }

    @Override
    public boolean isCheckpointDue() {
        return database.isCheckpointDue();
    }

    @Override
    public void runCheckpoint() throws SQLException {
        connection.runWithSession(database::runCheckpoint);
    }

    @Override
    public void restoreSettings() throws SQLException {
        connection.runWithSession(database::restoreSettings);
    }

    @Override
    public void releaseConnectionIfPoolExhausted() {
        connection.releaseIfPoolExhausted();
    }

    @Override
    public void close() {
        connection.close();
    }
}
