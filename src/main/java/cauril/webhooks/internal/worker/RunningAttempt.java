package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.time.TimeSource;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/// The jobs that a worker thread has taken: one, or a batch. Either the worker finishes the attempt or the scheduler
/// cancels it, never both.
public final class RunningAttempt {
    private static final int MAX_STACK_FRAMES = 40;

    private final JobBatch batch;
    private final List<AttemptJob> jobs;
    private final TimeSource timeSource;
    private final Thread thread = Thread.currentThread();
    private volatile long startNanos;
    private volatile boolean started;
    private volatile boolean committed;
    private volatile boolean finished;

    RunningAttempt(JobBatch batch, List<AttemptJob> jobs, TimeSource timeSource) {
        this.batch = batch;
        this.jobs = jobs;
        this.timeSource = timeSource;
        this.startNanos = timeSource.getNanos();
    }

    JobBatch getBatch() {
        return batch;
    }

    public GroupPolicy getPolicy() {
        return batch.typeQueue.getBulkhead().getPolicy();
    }

    Duration getTimeout() {
        return getPolicy().settings().timeout();
    }

    List<AttemptJob> getJobs() {
        return jobs;
    }

    /// Returns the jobs that are not excluded from this attempt.
    public List<AttemptJob> getActiveJobs() {
        for (AttemptJob job : jobs) {
            if (job.isExcluded()) {
                return jobs.stream().filter(other -> !other.isExcluded()).toList();
            }
        }
        return jobs;
    }

    /// Call it just before the observers, which must not be called if it returns false. It resets the start time,
    /// so the wait for a connection does not count against the timeout.
    public synchronized boolean tryStart() {
        startNanos = timeSource.getNanos();
        started = !finished;
        return started;
    }

    public boolean isStarted() {
        return started;
    }

    /// Call it when the transaction has committed, before any `AFTER_SUCCESS` observer runs.
    public void markCommitted() {
        committed = true;
    }

    boolean isCommitted() {
        return committed;
    }

    public long getStartNanos() {
        return startNanos;
    }

    public long getElapsedNanos() {
        return timeSource.getNanos() - startNanos;
    }

    boolean isOlderThan(Duration age) {
        return getElapsedNanos() > age.toNanos();
    }

    boolean isTimedOut() {
        return isOlderThan(getTimeout());
    }

    boolean isFinished() {
        return finished;
    }

    /// Called by the worker. Returns false if the attempt was cancelled. Always clears the thread's interrupt
    /// status.
    synchronized boolean tryFinish() {
        boolean wasFinished = finished;
        finished = true;
        Thread.interrupted();
        return !wasFinished;
    }

    /// Called by the scheduler. Interrupts the worker, or returns false if the attempt is already finished.
    synchronized boolean tryCancel() {
        if (finished) {
            return false;
        }
        finished = true;
        thread.interrupt();
        return true;
    }

    /// Returns the worker's current stack frames, each after a line break.
    String formatStackTrace() {
        return Arrays.stream(thread.getStackTrace())
                .limit(MAX_STACK_FRAMES)
                .map(frame -> "\n\tat " + frame)
                .collect(Collectors.joining());
    }
}
