package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.store.model.ClaimedJob;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/// Runs at most one suspect job at a time, so that the next crash identifies the job that terminates the JVM. The other
/// suspects wait here, where they do not block the queue.
///
/// Not thread-safe: it is guarded by the lock of its [ReadyQueue].
public final class CrashQuarantine {
    /// A job whose `crashCount` is at least this value is a suspect.
    public static final int SUSPECT_CRASH_COUNT = 2;

    private final List<QueuedJob> waitingSuspects = new ArrayList<>();
    private final Semaphore suspectPermit;

    /// @param suspectPermit has one permit, and is shared by all queues of the node
    CrashQuarantine(Semaphore suspectPermit) {
        this.suspectPermit = suspectPermit;
    }

    /// Returns whether `entry` may run now. If not, it is kept until the running suspect finishes.
    boolean tryAdmit(QueuedJob entry) {
        if (!isSuspect(entry.job()) || suspectPermit.tryAcquire()) {
            return true;
        }
        waitingSuspects.add(entry);
        return false;
    }

    void onJobFinished(ClaimedJob job) {
        if (isSuspect(job)) {
            suspectPermit.release();
        }
    }

    /// Removes and returns the waiting entries, oldest first, unless a suspect is running.
    List<QueuedJob> releaseWaitingJobs() {
        if (waitingSuspects.isEmpty() || suspectPermit.availablePermits() == 0) {
            return List.of();
        }
        List<QueuedJob> released = List.copyOf(waitingSuspects);
        waitingSuspects.clear();
        return released;
    }

    boolean isFull() {
        return waitingSuspects.size() >= TypeQueue.MAX_PREFETCH_COUNT;
    }

    private static boolean isSuspect(ClaimedJob job) {
        return job.getClaimHandle().crashCount() >= SUSPECT_CRASH_COUNT;
    }
}
