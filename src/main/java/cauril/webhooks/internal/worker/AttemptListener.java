package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.routing.JobType;

/// Receives the results of attempts.
public interface AttemptListener {
    /// Called exactly once for each job of `attempt`: on the worker thread, or on the thread that cancelled it.
    void onJobFinished(RunningAttempt attempt, AttemptJob job, AttemptResult result);

    /// Called after the results, when the worker of an attempt of `jobType` is available again.
    void onWorkerReleased(JobType jobType);
}
