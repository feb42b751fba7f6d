package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.time.Timing;

/// Counts the running attempts, and limits them to `cauril.webhook.workers`, or temporarily to fewer.
///
/// Not thread-safe: it is guarded by the lock of its [ReadyQueue].
final class ConcurrencyLimiter {
    private final int workerCount;
    private final TimeSource timeSource;
    private int limit;
    private int runningCount;
    private long lastReductionNanos;

    ConcurrencyLimiter(int workerCount, TimeSource timeSource) {
        this.workerCount = workerCount;
        this.timeSource = timeSource;
        this.limit = workerCount;
        this.lastReductionNanos = timeSource.getNanos();
    }

    int getLimit() {
        return limit;
    }

    int getRunningCount() {
        return runningCount;
    }

    /// The result is negative while more attempts are running than a reduced limit allows.
    int getAvailablePermits() {
        return limit - runningCount;
    }

    void acquirePermit() {
        runningCount++;
    }

    void releasePermit() {
        runningCount--;
    }

    /// Halves the concurrency, because the attempt that started at `attemptStartNanos` exhausted the connection
    /// pool. Returns whether other attempts competed with it. If none did, the pool is too small even for one
    /// attempt.
    boolean reduceLimit(long attemptStartNanos) {
        // Attempts that compete for connections time out together, and the last one finds the others already
        // finished.
        boolean contended = runningCount > 1 || lastReductionNanos - attemptStartNanos > 0;
        limit = Math.max(1, Math.min(limit, runningCount / 2));
        lastReductionNanos = timeSource.getNanos();
        return contended;
    }

    void restoreLimitIfDue() {
        if (timeSource.hasElapsed(Timing.CONCURRENCY_REDUCTION_PERIOD, lastReductionNanos)) {
            limit = workerCount;
        }
    }
}
