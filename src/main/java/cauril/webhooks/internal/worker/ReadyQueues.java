package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.NewJob;
import cauril.webhooks.internal.telemetry.TimedOutAttempts;
import cauril.webhooks.internal.time.TimeSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/// The two queues of a node. The transactional groups share `cauril.webhook.workers`, because each of their attempts
/// holds a connection. The other groups have only their own limits.
///
/// [ReadyQueue] documents the methods that have the same names there.
public final class ReadyQueues {
    private final Map<JobType, ReadyQueue> queuesByType = new ConcurrentHashMap<>();
    private final ReadyQueue transactionalQueue;
    private final ReadyQueue nonTransactionalQueue;
    private final List<OverflowController> overflowControllers;

    /// @param connectionProbe see `SpareConnectionProbe.probeConnections`
    public ReadyQueues(int workerCount, IntFunction<? extends Future<Boolean>> connectionProbe, TimeSource timeSource) {
        Semaphore suspectPermit = new Semaphore(1);
        this.transactionalQueue = new ReadyQueue(workerCount, suspectPermit, timeSource);
        this.nonTransactionalQueue = new ReadyQueue(Integer.MAX_VALUE / 2, suspectPermit, timeSource);
        this.overflowControllers = List.of(
                new OverflowController(transactionalQueue, connectionProbe, timeSource),
                new OverflowController(
                        nonTransactionalQueue, _ -> CompletableFuture.completedFuture(true), timeSource));
    }

    public ReadyQueue getTransactionalQueue() {
        return transactionalQueue;
    }

    public ReadyQueue getNonTransactionalQueue() {
        return nonTransactionalQueue;
    }

    /// Call it before a job of `jobType` is claimed. Later calls for the same type have no effect.
    public void addType(JobType jobType, GroupPolicy policy) {
        queuesByType.computeIfAbsent(jobType, _ -> {
            ReadyQueue queue = policy.transactional() ? transactionalQueue : nonTransactionalQueue;
            queue.addType(jobType, policy);
            return queue;
        });
    }

    /// Submits no worker task, so only a running worker may call it.
    public void addJob(ClaimedJob job, JobSource source) {
        getQueue(job.getJobType()).addJobs(List.of(job), source);
    }

    public List<NewJob> limitToCapacity(List<NewJob> jobs) {
        return collectFromQueues(queue -> queue.limitToCapacity(jobs));
    }

    public int getClaimLimit(JobType jobType, JobSource source) {
        return getQueue(jobType).getClaimLimit(jobType, source);
    }

    public boolean hasCapacity(JobType jobType) {
        return getQueue(jobType).hasCapacity(jobType);
    }

    public double getUtilization() {
        return Math.max(transactionalQueue.getUtilization(), nonTransactionalQueue.getUtilization());
    }

    public int getRunningCount() {
        return transactionalQueue.getRunningCount() + nonTransactionalQueue.getRunningCount();
    }

    public void excludeFromBatches(ClaimedJob job) {
        transactionalQueue.excludeFromBatches(job);
    }

    public boolean reduceConcurrency(JobType jobType, long attemptStartNanos) {
        return getQueue(jobType).reduceConcurrency(attemptStartNanos);
    }

    public List<ClaimedJob> startInterval() {
        return collectFromQueues(ReadyQueue::startInterval);
    }

    public List<TimedOutAttempts> getTimedOutAttempts() {
        return collectFromQueues(ReadyQueue::getTimedOutAttempts);
    }

    /// Grants overflow permits to starved types. Only the scheduler thread calls it, at every iteration.
    public void updateOverflowPermits() {
        overflowControllers.forEach(OverflowController::runStep);
    }

    public boolean isClosed() {
        return transactionalQueue.isClosed();
    }

    public void close() {
        transactionalQueue.close();
        nonTransactionalQueue.close();
    }

    private ReadyQueue getQueue(JobType jobType) {
        return Objects.requireNonNull(queuesByType.get(jobType), "jobType was not added");
    }

    private <T> List<T> collectFromQueues(Function<ReadyQueue, List<T>> query) {
        return Stream.concat(query.apply(transactionalQueue).stream(), query.apply(nonTransactionalQueue).stream())
                .toList();
    }
}
