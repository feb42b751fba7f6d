package cauril.webhooks.internal.store.queue;

import cauril.webhooks.internal.json.Envelope;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.connection.AttemptConnection;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.dialect.JobSql;
import cauril.webhooks.internal.store.dialect.QueueDialect;
import cauril.webhooks.internal.store.dialect.QueueDialect.AttemptLock;
import cauril.webhooks.internal.store.dialect.StaleSql;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.LockResult;
import cauril.webhooks.internal.store.model.NodeIdentity;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/// Binds a JTA transaction to a batch of jobs, so that the observers' writes and the completion of the jobs commit
/// atomically. A single job is a batch of one.
public final class AttemptGuard implements AutoCloseable {
    private final Database database;
    private final AttemptConnection connection;
    private final List<ClaimedJob> jobs;
    private final List<ClaimedJob> acquiredJobs = new ArrayList<>();

    /// The bodies that were not in memory.
    private final Map<ClaimedJob, byte[]> bodiesByJob = new HashMap<>();

    /// The values that the dialect has determined together with the locks.
    private final Map<ClaimedJob, Boolean> staleByJob = new HashMap<>();

    /// Creates a guard for 1 to [#getMaxBatchSize] `jobs` of one group. Only the first job of each object can be
    /// acquired, because a node can have a valid and a released claim on the same job.
    public AttemptGuard(Database database, List<ClaimedJob> jobs) {
        this.database = database;
        this.connection = new AttemptConnection(database);
        this.jobs = List.copyOf(jobs);
    }

    /// Returns the maximum number of jobs in one transaction. `database` must be initialized.
    public static int getMaxBatchSize(Database database) {
        return database.getQueueDialect().getMaxBatchSize();
    }

    /// Validates each claim, locks its object, and reads the body if it is not in memory. Call first in the
    /// transaction, and roll back if no result is [LockResult#ACQUIRED].
    ///
    /// @return one result for each job, in the same order; the commit completes exactly the acquired jobs
    public List<LockResult> acquireLocks() throws SQLException {
        return connection.enlistAndCall(session -> {
            Set<Long> objectKeys = new HashSet<>();
            List<Integer> indexes = IntStream.range(0, jobs.size())
                    .filter(index ->
                            objectKeys.add(jobs.get(index).getClaimHandle().objectKey()))
                    .boxed()
                    .toList();
            List<AttemptLock> locks = database.getQueueDialect()
                    .acquireLocks(session, indexes.stream().map(jobs::get).toList());
            List<LockResult> results = new ArrayList<>(Collections.nCopies(jobs.size(), LockResult.SUPERSEDED));
            for (int i = 0; i < locks.size(); i++) {
                results.set(indexes.get(i), locks.get(i).result());
                if (locks.get(i).result() == LockResult.ACQUIRED) {
                    addAcquiredJob(session, jobs.get(indexes.get(i)), locks.get(i));
                }
            }
            return results;
        });
    }

    /// Claims the next job of the first acquired job's object for `identity`, if it has one of `jobTypes`. Call
    /// before [#verifyBeforeCommit]. The claim is valid only if the transaction commits. An empty result does not
    /// mean that the object has no due job: see [QueueDialect#formatClaimNextQuery].
    public Optional<ClaimedJob> claimNextJob(NodeIdentity identity, Set<JobType> jobTypes) throws SQLException {
        String query = database.getQueueDialect().formatClaimNextQuery(ClaimedJobLoader.EVENT_COLUMNS);
        if (query == null || jobTypes.isEmpty()) {
            return Optional.empty();
        }
        return database.callInJtaTransaction(session -> session.queryFirstRow(
                query,
                row -> new ClaimedJob(
                        JobSql.CLAIM_HANDLE_MAPPER.mapRow(row), ClaimedJobLoader.mapEventData(row), List.of()),
                identity.getId(),
                identity.generateToken(),
                acquiredJobs.getFirst().getClaimHandle().objectKey(),
                JobSql.encodeJobTypes(jobTypes)));
    }

    /// Call last before the commit. It also makes the jobs due that wait for the acquired jobs.
    ///
    /// @throws SQLException if the transaction must not commit
    public void verifyBeforeCommit() throws SQLException {
        database.getQueueDialect()
                .verifyBeforeCommit(
                        database::runInJtaTransaction,
                        connection.getDriverConnection(),
                        acquiredJobs.stream().map(ClaimedJob::getClaimHandle).toList());
        if (acquiredJobs.stream().anyMatch(job -> !job.getDependentGroupIds().isEmpty())) {
            database.runInJtaTransaction(session -> JobSql.promoteDependents(session, acquiredJobs));
        }
    }

    /// Returns the body of the event of `job`, which must be acquired.
    public byte[] getBody(ClaimedJob job) {
        return ClaimedJobLoader.requireBody(job, bodiesByJob.getOrDefault(job, job.getBody()));
    }

    /// Whether a later event of the same object is done for the group of `job`. See [StaleSql].
    public boolean isStale(ClaimedJob job, Envelope envelope) throws SQLException {
        Boolean stale = staleByJob.get(job);
        return stale != null
                ? stale
                : database.callInJtaTransaction(session -> StaleSql.isStale(session, job.getClaimHandle(), envelope));
    }

    /// Whether the driver has detected that the attempt's connection is broken.
    public boolean isConnectionLost() {
        return connection.isLost();
    }

    /// Call after the transaction has ended, from any thread. It waits for an abort or a session termination that
    /// is in progress, and no later one affects the connection. The method is idempotent.
    @Override
    public void close() {
        if (connection.isEnlisted()) {
            connection.close();
            QueueDialect dialect = database.getQueueDialect();
            jobs.forEach(job -> dialect.releaseLock(job.getClaimHandle()));
        }
    }

    private void addAcquiredJob(SqlSession session, ClaimedJob job, AttemptLock lock) throws SQLException {
        acquiredJobs.add(job);
        if (lock.stale() != null) {
            staleByJob.put(job, lock.stale());
        }
        if (job.getBody() == null) {
            ClaimedJobLoader.findBody(session, job, database.getQueueDialect().getCurrentReadClause())
                    .ifPresent(body -> bodiesByJob.put(job, body));
        }
    }
}
