package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.NewJob;
import cauril.webhooks.internal.telemetry.TimedOutAttempts;
import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.time.Timing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The blocking queue of the claimed jobs that wait for the workers of one [WorkerPool].
///
/// Each [TypeQueue] decides how many jobs of its type may be claimed. [Bulkheads] and [CrashQuarantine] decide which
/// job may run next. They share the lock of this queue, so a job changes all their counters atomically.
public final class ReadyQueue {
    private static final long MAX_INCOMING_BYTES = 16 << 20;

    private final Map<JobType, TypeQueue> queuesByType = new LinkedHashMap<>();
    private final List<TypeQueue> nonEmptyQueues = new ArrayList<>();
    private final BatchEligibility batchEligibility = new BatchEligibility();
    private final CrashQuarantine quarantine;
    private final ConcurrencyLimiter sharedLimiter;
    private final Bulkheads bulkheads;
    private final TimeSource timeSource;
    private int runningCount;
    private int waitingWorkerCount;
    private boolean suspended;
    private boolean closed;

    /// @param workerCount the number of workers that all groups of this queue share
    /// @param suspectPermit see [CrashQuarantine]
    ReadyQueue(int workerCount, Semaphore suspectPermit, TimeSource timeSource) {
        this.quarantine = new CrashQuarantine(suspectPermit);
        this.sharedLimiter = new ConcurrencyLimiter(workerCount, timeSource);
        this.bulkheads = new Bulkheads(sharedLimiter, timeSource);
        this.timeSource = timeSource;
    }

    synchronized void addType(JobType jobType, GroupPolicy policy) {
        queuesByType.computeIfAbsent(jobType, _ -> new TypeQueue(bulkheads.addType(jobType, policy)));
    }

    /// Returns those of `jobs` that belong to this queue and that their insert may claim.
    synchronized List<NewJob> limitToCapacity(List<NewJob> jobs) {
        List<NewJob> claimableJobs = new ArrayList<>();
        Map<TypeQueue, Integer> countsByQueue = new HashMap<>();
        long totalBytes = 0;
        for (TypeQueue queue : nonEmptyQueues) {
            totalBytes += queue.getIncomingBytes();
        }
        for (NewJob job : jobs) {
            TypeQueue queue = queuesByType.get(job.getJobType());
            if (queue != null
                    && totalBytes < MAX_INCOMING_BYTES
                    && acceptsClaims(queue)
                    && countsByQueue.merge(queue, 1, Integer::sum)
                            <= queue.getInsertClaimLimit(getIdleCapacity(queue))) {
                claimableJobs.add(job);
                totalBytes += job.event().getBody().length;
            }
        }
        return claimableJobs;
    }

    /// Returns how many jobs of `jobType` and `source` the scheduler may claim now.
    synchronized int getClaimLimit(JobType jobType, JobSource source) {
        TypeQueue queue = getTypeQueue(jobType);
        return acceptsClaims(queue) ? queue.getClaimLimit(source, getIdleCapacity(queue)) : 0;
    }

    /// Returns whether a job of `jobType` may be claimed because it is the head job of its object.
    synchronized boolean hasCapacity(JobType jobType) {
        TypeQueue queue = getTypeQueue(jobType);
        return acceptsClaims(queue) && queue.hasCapacity(getIdleCapacity(queue));
    }

    /// Returns the fraction of the maximum capacity that incoming events occupy, from 0 to 1. It is near 1 only on
    /// a node that finishes 1,000 jobs per second and receives more. Slow observers keep it near 0.
    synchronized double getUtilization() {
        int incomingCount =
                nonEmptyQueues.stream().mapToInt(TypeQueue::getIncomingJobCount).sum();
        return Math.min(1, (double) incomingCount / TypeQueue.MAX_PREFETCH_COUNT);
    }

    /// Does not count timed-out attempts.
    public synchronized int getRunningCount() {
        return runningCount;
    }

    /// Returns the number of worker tasks that the running and queued jobs need.
    synchronized int getRequiredWorkerCount() {
        int jobCount = 0;
        for (TypeQueue queue : nonEmptyQueues) {
            jobCount += queue.getJobCount();
        }
        return closed ? 0 : runningCount + (jobCount == 0 ? 0 : bulkheads.getStartableCount(jobCount));
    }

    /// Adds those of `jobs` that belong to this queue, and returns whether there were any.
    synchronized boolean addJobs(List<ClaimedJob> jobs, JobSource source) {
        long nowNanos = timeSource.getNanos();
        boolean added = false;
        for (ClaimedJob job : jobs) {
            if (queuesByType.containsKey(job.getJobType())) {
                prepareTypeQueue(job).addLast(new QueuedJob(job, source, nowNanos));
                added = true;
            }
        }
        notifyWorkerIfStartable();
        return added;
    }

    /// Waits for [#pollBatch()] to return a batch. Returns null at `deadlineNanos`, or when the queue is closed.
    synchronized @Nullable JobBatch takeBatch(long deadlineNanos) throws InterruptedException {
        JobBatch batch = null;
        long remainingNanos;
        while (!closed
                && (remainingNanos = deadlineNanos - timeSource.getNanos()) > 0
                && (batch = pollBatch()) == null) {
            waitingWorkerCount++;
            try {
                TimeUnit.NANOSECONDS.timedWait(this, remainingNanos);
            } finally {
                waitingWorkerCount--;
            }
        }
        // Each worker wakes the next one, so no worker is woken for a job that another has taken into its batch.
        notifyWorkerIfStartable();
        return batch;
    }

    /// Returns the next jobs that may run, or null. They hold a worker until [#releaseBatch].
    synchronized @Nullable JobBatch pollBatch() {
        for (TypeQueue queue = selectQueue(); queue != null; queue = selectQueue()) {
            List<QueuedJob> entries = queue.removeBatch(batchEligibility::isBatchable);
            if (queue.getJobCount() == 0) {
                nonEmptyQueues.remove(queue);
            }
            // A suspect is never batchable.
            if (quarantine.tryAdmit(entries.getFirst())) {
                runningCount++;
                return new JobBatch(queue, entries, bulkheads.acquirePermit(queue.getBulkhead()));
            }
        }
        return null;
    }

    /// Call it when the attempt of `batch` is cancelled. Its thread holds the worker until [#releaseBatch].
    synchronized void markTimedOut(JobBatch batch) {
        if (!batch.released) {
            batch.timedOut = true;
            batch.typeQueue.getBulkhead().onAttemptTimedOut(batch.usesOverflow);
            endAttempt(batch);
            notifyWorkerIfStartable();
        }
    }

    /// Call it when the thread has returned from the attempt of `batch`.
    ///
    /// @param started whether observers were called; only such attempts increase the prefetch limit
    synchronized void releaseBatch(JobBatch batch, boolean started) {
        batch.released = true;
        bulkheads.releasePermit(batch.typeQueue.getBulkhead(), batch.usesOverflow, batch.timedOut);
        if (batch.timedOut) {
            notifyWorkerIfStartable();
            return;
        }
        endAttempt(batch);
        if (started) {
            batch.typeQueue.onJobsFinished(batch.entries.size());
        }
    }

    /// Makes `job` run alone when it is claimed again.
    synchronized void excludeFromBatches(ClaimedJob job) {
        batchEligibility.onBatchRolledBack(job);
    }

    /// Updates the limits, and removes and returns the jobs that have waited for [Timing#PREFETCH_TIMEOUT]. Call it
    /// once per [Timing#POLL_INTERVAL].
    synchronized List<ClaimedJob> startInterval() {
        sharedLimiter.restoreLimitIfDue();
        long cutoffNanos = timeSource.getNanos() - Timing.PREFETCH_TIMEOUT.toNanos();
        List<ClaimedJob> expiredJobs = new ArrayList<>();
        for (TypeQueue queue : queuesByType.values()) {
            queue.startInterval();
            expiredJobs.addAll(queue.removeJobsUpTo(cutoffNanos));
        }
        nonEmptyQueues.removeIf(queue -> queue.getJobCount() == 0);
        requeueSuspects();
        notifyWorkerIfStartable();
        return expiredJobs;
    }

    synchronized List<TimedOutAttempts> getTimedOutAttempts() {
        return queuesByType.values().stream()
                .map(TypeQueue::getBulkhead)
                .filter(type -> type.getTimedOutCount() > 0)
                .map(TypeBulkhead::describeTimedOutAttempts)
                .toList();
    }

    /// See [Bulkheads#getRequiredConnectionCount].
    synchronized int getRequiredConnectionCount() {
        return bulkheads.getRequiredConnectionCount(
                nonEmptyQueues.stream().map(TypeQueue::getBulkhead).toList());
    }

    synchronized void onSpareConnectionsFound() {
        bulkheads.onSpareConnectionsFound();
        notifyWorkerIfStartable();
    }

    /// See [ConcurrencyLimiter#reduceLimit].
    synchronized boolean reduceConcurrency(long attemptStartNanos) {
        return sharedLimiter.reduceLimit(attemptStartNanos);
    }

    /// While `suspended` is true, workers take no job.
    public synchronized void setSuspended(boolean suspended) {
        this.suspended = suspended;
        notifyWorkerIfStartable();
    }

    synchronized boolean isClosed() {
        return closed;
    }

    /// Permanently stops workers from taking jobs.
    synchronized void close() {
        closed = true;
        notifyAll();
    }

    private @Nullable TypeQueue selectQueue() {
        TypeQueue selected = null;
        for (TypeQueue queue : nonEmptyQueues) {
            if ((selected == null || queue.getBulkhead().precedes(selected.getBulkhead()))
                    && bulkheads.canStart(queue.getBulkhead())) {
                selected = queue;
            }
        }
        return suspended ? null : selected;
    }

    private void notifyWorkerIfStartable() {
        if (waitingWorkerCount > 0 && selectQueue() != null) {
            notify();
        }
    }

    private void endAttempt(JobBatch batch) {
        runningCount--;
        quarantine.onJobFinished(batch.entries.getFirst().job());
        requeueSuspects();
    }

    private void requeueSuspects() {
        List<QueuedJob> suspects = quarantine.releaseWaitingJobs();
        for (int i = suspects.size() - 1; i >= 0; i--) {
            prepareTypeQueue(suspects.get(i).job()).addFirst(suspects.get(i));
        }
    }

    /// Returns the queue to which the caller then adds `job`.
    private TypeQueue prepareTypeQueue(ClaimedJob job) {
        TypeQueue queue = getTypeQueue(job.getJobType());
        if (queue.getJobCount() == 0) {
            nonEmptyQueues.add(queue);
        }
        return queue;
    }

    private TypeQueue getTypeQueue(JobType jobType) {
        return Objects.requireNonNull(queuesByType.get(jobType), "jobType was not added");
    }

    private boolean acceptsClaims(TypeQueue queue) {
        return !closed && !quarantine.isFull() && !queue.getBulkhead().isBlocked();
    }

    /// Returns how many jobs of `queue` could start immediately.
    private int getIdleCapacity(TypeQueue queue) {
        TypeBulkhead type = queue.getBulkhead();
        return bulkheads.getIdleWorkerCount(type) * type.getPolicy().batchSize();
    }
}
