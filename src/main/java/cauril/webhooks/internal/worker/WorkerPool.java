package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.routing.ObserverSelection;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.time.Timing;
import cauril.webhooks.internal.worker.AttemptResult.NotStarted;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Manages the worker tasks of one [ReadyQueue].
///
/// A task runs jobs for [#TASK_LIFETIME] and is then replaced. So the server sets up its thread context once for
/// thousands of jobs, and the host application's tasks are still scheduled on a shared executor.
public final class WorkerPool {
    private static final Duration TASK_LIFETIME = Duration.ofSeconds(1);

    private final RateLimitedLogger log = new RateLimitedLogger(WorkerPool.class);
    private final Set<WorkerTask> tasks = new HashSet<>();
    private final Function<Runnable, Future<?>> taskSubmitter;
    private final ReadyQueue queue;
    private final Supplier<AttemptRunner> runnerFactory;
    private final Function<ClaimedJob, Optional<ObserverSelection>> observerSelector;
    private final AttemptListener listener;
    private final TimeSource timeSource;

    /// Submits no task until there is a job.
    ///
    /// @param taskSubmitter starts a task on a thread that has the context of the application
    /// @param runnerFactory is called once per task, on the thread of that task
    /// @param observerSelector is called before each attempt, and returns empty if the claimed job may no longer
    ///     run
    public WorkerPool(
            Function<Runnable, Future<?>> taskSubmitter,
            ReadyQueue queue,
            Supplier<AttemptRunner> runnerFactory,
            Function<ClaimedJob, Optional<ObserverSelection>> observerSelector,
            AttemptListener listener,
            TimeSource timeSource) {
        this.taskSubmitter = taskSubmitter;
        this.queue = queue;
        this.runnerFactory = runnerFactory;
        this.observerSelector = observerSelector;
        this.listener = listener;
        this.timeSource = timeSource;
    }

    /// Ignores those of `jobs` that belong to another queue.
    public void submitJobs(List<ClaimedJob> jobs, JobSource source) {
        if (queue.addJobs(jobs, source)) {
            submitWorkerTasks();
        }
    }

    /// Replaces the tasks that failed or that the server cancelled. Logs a warning if the executor delays a task.
    public synchronized void replaceFinishedTasks() {
        tasks.removeIf(task -> task.future != null && task.future.isDone());
        if (tasks.stream()
                .anyMatch(task ->
                        !task.started && timeSource.hasElapsed(Timing.WORKER_START_TIMEOUT, task.submitNanos))) {
            log.warn(() -> "The managed executor has fewer free threads than cauril.webhook.workers."
                    + " Set cauril.webhook.executor to a larger executor.");
        }
        submitWorkerTasks();
    }

    public boolean hasTransactionOlderThan(Duration age) {
        return getRunningAttempts().stream()
                .anyMatch(attempt -> attempt.getPolicy().transactional() && attempt.isOlderThan(age));
    }

    public void cancelTimedOutAttempts() {
        for (RunningAttempt attempt : getRunningAttempts()) {
            if (attempt.isTimedOut()) {
                cancelAttempt(
                        attempt,
                        new AttemptResult.CancelledOnTimeout(attempt.getTimeout(), attempt.formatStackTrace()));
            }
        }
    }

    public void cancelAllAttempts() {
        for (RunningAttempt attempt : getRunningAttempts()) {
            cancelAttempt(attempt, new AttemptResult.CancelledOnShutdown(attempt.formatStackTrace()));
        }
    }

    /// The thread of `attempt` may continue to run. It holds its worker permit until it returns.
    private void cancelAttempt(RunningAttempt attempt, AttemptResult.Cancelled result) {
        if (attempt.tryCancel()) {
            synchronized (this) {
                tasks.removeIf(task -> attempt.equals(task.currentAttempt));
            }
            if (attempt.isCommitted()) {
                reportResults(attempt, result.toCommitted());
            } else {
                reportResults(attempt, attempt.isStarted() ? result : NotStarted.DEFERRED);
            }
            queue.markTimedOut(attempt.getBatch());
        }
    }

    private void reportResults(RunningAttempt attempt, AttemptResult result) {
        AttemptResult jobResult = result instanceof AttemptResult.Unsuccessful cause
                        && attempt.getActiveJobs().size() > 1
                ? new AttemptResult.BatchRolledBack(cause)
                : result;
        for (AttemptJob job : attempt.getJobs()) {
            listener.onJobFinished(attempt, job, job.finish(jobResult));
        }
    }

    private synchronized List<RunningAttempt> getRunningAttempts() {
        return tasks.stream()
                .map(task -> task.currentAttempt)
                .filter(Objects::nonNull)
                .toList();
    }

    private synchronized void submitWorkerTasks() {
        try {
            for (int missingCount = queue.getRequiredWorkerCount() - tasks.size(); missingCount > 0; missingCount--) {
                WorkerTask task = new WorkerTask();
                task.future = taskSubmitter.apply(task);
                tasks.add(task);
            }
        } catch (RuntimeException e) {
            log.warn(() -> "The managed executor rejected a worker task. Check cauril.webhook.executor: " + e);
        }
    }

    private synchronized void replaceTask(WorkerTask task) {
        tasks.remove(task);
        submitWorkerTasks();
    }

    private final class WorkerTask implements Runnable {
        private final long submitNanos = timeSource.getNanos();
        private volatile boolean started;
        private volatile @Nullable RunningAttempt currentAttempt;
        private @Nullable Future<?> future;

        @Override
        public void run() {
            started = true;
            try {
                try (AttemptRunner runner = runnerFactory.get()) {
                    runBatches(runner);
                }
                replaceTask(this);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            } catch (RuntimeException | Error e) {
                log.warn(() -> "A worker task failed and will be replaced: " + e);
            }
        }

        private void runBatches(AttemptRunner runner) throws InterruptedException {
            long deadlineNanos = timeSource.getNanos() + TASK_LIFETIME.toNanos();
            JobBatch batch;
            // After a cancellation, `currentAttempt` stays set, because another task has replaced this one.
            while (currentAttempt == null && (batch = queue.takeBatch(deadlineNanos)) != null) {
                runBatch(runner, batch);
            }
        }

        private void runBatch(AttemptRunner runner, JobBatch batch) {
            List<AttemptJob> jobs = new ArrayList<>(batch.entries.size());
            for (QueuedJob entry : batch.entries) {
                jobs.add(new AttemptJob(
                        entry, observerSelector.apply(entry.job()).orElse(null)));
            }
            RunningAttempt attempt = new RunningAttempt(batch, jobs, timeSource);
            currentAttempt = attempt;
            AttemptResult result = NotStarted.DEFERRED;
            try {
                if (!attempt.getActiveJobs().isEmpty()) {
                    result = runner.runAttempt(attempt);
                }
            } finally {
                if (attempt.tryFinish()) {
                    currentAttempt = null;
                    reportResults(attempt, result);
                }
                queue.releaseBatch(batch, attempt.isStarted());
                listener.onWorkerReleased(jobs.getFirst().getJob().getJobType());
            }
        }
    }
}
