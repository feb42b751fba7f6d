package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.store.model.ClaimedJob;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/// The claimed jobs of one [JobType] that wait for a worker.
///
/// The jobs of incoming events overtake those from the backlog, which still get every third turn. Each of the two has
/// its own prefetch quota: about as many jobs as the workers finished in the last poll interval. That keeps the workers
/// busy, and still distributes a backlog over all nodes.
///
/// Not thread-safe: it is guarded by the lock of its [ReadyQueue].
final class TypeQueue {
    static final int MAX_PREFETCH_COUNT = 1024;

    private static final int MAX_CLAIM_COUNT = 256;
    private static final int TURNS_PER_BACKLOG_TURN = 3;

    private final Deque<QueuedJob> incomingJobs = new ArrayDeque<>();
    private final Deque<QueuedJob> backlogJobs = new ArrayDeque<>();
    private final TypeBulkhead bulkhead;
    private long incomingBytes;
    private int turnIndex;
    private int previousIntervalJobCount;
    private int currentIntervalJobCount;

    TypeQueue(TypeBulkhead bulkhead) {
        this.bulkhead = bulkhead;
    }

    TypeBulkhead getBulkhead() {
        return bulkhead;
    }

    int getJobCount() {
        return incomingJobs.size() + backlogJobs.size();
    }

    int getIncomingJobCount() {
        return incomingJobs.size();
    }

    long getIncomingBytes() {
        return incomingBytes;
    }

    void addLast(QueuedJob entry) {
        updateCounters(entry, 1).addLast(entry);
    }

    void addFirst(QueuedJob entry) {
        updateCounters(entry, 1).addFirst(entry);
    }

    /// Removes the next job. If it satisfies `isBatchable`, also removes the following jobs that do, up to the
    /// group's `batchSize`. The queue must not be empty.
    List<QueuedJob> removeBatch(Predicate<ClaimedJob> isBatchable) {
        turnIndex = (turnIndex + 1) % TURNS_PER_BACKLOG_TURN;
        boolean backlogFirst = incomingJobs.isEmpty() || (turnIndex == 0 && !backlogJobs.isEmpty());
        QueuedJob first = removeFirst(backlogFirst ? backlogJobs : incomingJobs);
        int batchSize = bulkhead.getPolicy().batchSize();
        if (batchSize == 1 || !isBatchable.test(first.job())) {
            return List.of(first);
        }
        List<QueuedJob> batch = new ArrayList<>(List.of(first));
        for (Deque<QueuedJob> entries : List.of(incomingJobs, backlogJobs)) {
            while (batch.size() < batchSize
                    && !entries.isEmpty()
                    && isBatchable.test(entries.getFirst().job())) {
                batch.add(removeFirst(entries));
            }
        }
        return List.copyOf(batch);
    }

    /// Removes and returns the jobs that were added at or before `cutoffNanos`.
    List<ClaimedJob> removeJobsUpTo(long cutoffNanos) {
        List<ClaimedJob> jobs = new ArrayList<>();
        for (Deque<QueuedJob> entries : List.of(incomingJobs, backlogJobs)) {
            while (!entries.isEmpty() && entries.getFirst().enqueueNanos() - cutoffNanos <= 0) {
                jobs.add(removeFirst(entries).job());
            }
        }
        return jobs;
    }

    void onJobsFinished(int jobCount) {
        currentIntervalJobCount += jobCount;
    }

    void startInterval() {
        previousIntervalJobCount = currentIntervalJobCount;
        currentIntervalJobCount = 0;
        if (getJobCount() == 0 && previousIntervalJobCount == 0) {
            bulkhead.revokeUnusedOverflow();
        }
    }

    /// Returns how many jobs the insert of new events may claim, if `idleCapacity` jobs could start immediately.
    int getInsertClaimLimit(int idleCapacity) {
        return idleCapacity + getPrefetchLimit() - incomingJobs.size();
    }

    /// Returns how many jobs of `source` the scheduler may claim. It is 0 until most of the prefetched jobs have
    /// started, so that one statement claims many.
    int getClaimLimit(JobSource source, int idleCapacity) {
        int prefetchLimit = getPrefetchLimit();
        int queuedCount = getEntries(source).size();
        if (queuedCount > Math.max(prefetchLimit / 4, idleCapacity - 1)) {
            return 0;
        }
        return Math.clamp(idleCapacity + prefetchLimit / 2 - queuedCount, 0, MAX_CLAIM_COUNT);
    }

    /// Returns whether one more job would start before its claim expires.
    boolean hasCapacity(int idleCapacity) {
        return getJobCount() < 2 * (idleCapacity + getPrefetchLimit());
    }

    private int getPrefetchLimit() {
        return Math.min(MAX_PREFETCH_COUNT, Math.max(previousIntervalJobCount, currentIntervalJobCount));
    }

    private QueuedJob removeFirst(Deque<QueuedJob> entries) {
        QueuedJob entry = entries.removeFirst();
        updateCounters(entry, -1);
        return entry;
    }

    /// Returns the deque that `entry` belongs to.
    private Deque<QueuedJob> updateCounters(QueuedJob entry, int delta) {
        if (entry.source() == JobSource.INCOMING) {
            incomingBytes += (long) delta * entry.job().getRetainedBytes();
        }
        return getEntries(entry.source());
    }

    private Deque<QueuedJob> getEntries(JobSource source) {
        return source == JobSource.INCOMING ? incomingJobs : backlogJobs;
    }
}
