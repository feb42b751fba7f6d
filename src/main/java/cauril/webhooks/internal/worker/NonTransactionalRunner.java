package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.observer.ObserverInvoker;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.queue.JobQueue;
import cauril.webhooks.internal.worker.AttemptResult.NotStarted;

/// Runs the observers of one job without a transaction or a connection. The scheduler writes the start and the
/// completion. Each worker task has its own instance.
public final class NonTransactionalRunner implements AttemptRunner {
    private static final AttemptFailure TRANSACTION_LEFT_OPEN = AttemptFailure.of(
            "transaction left open",
            "An observer of a group with transactional = false began a transaction and returned without ending it.");

    private final JobStarter starter;
    private final JobInvoker invoker;
    private final Database database;
    private final JobQueue jobQueue;

    /// Takes ownership of `invoker`.
    public NonTransactionalRunner(JobStarter starter, JobInvoker invoker, Database database, JobQueue jobQueue) {
        this.starter = starter;
        this.invoker = invoker;
        this.database = database;
        this.jobQueue = jobQueue;
    }

    @Override
    public AttemptResult runAttempt(RunningAttempt attempt) {
        // Every phase runs immediately here, and its exception fails the attempt.
        return ObserverInvoker.callWithInterceptor((_, _, _, call) -> call.run(), () -> runJob(attempt));
    }

    @Override
    public void close() {
        invoker.close();
    }

    private AttemptResult runJob(RunningAttempt attempt) {
        AttemptJob job = attempt.getActiveJobs().getFirst();
        ClaimedJob claimedJob = job.getJob();
        try {
            job.applyLockResult(starter.startJob(claimedJob));
            if (job.isExcluded() || !attempt.tryStart()) {
                return NotStarted.DEFERRED;
            }
            byte[] body = claimedJob.getBody() != null
                    ? claimedJob.getBody()
                    : database.callInJtaTransaction(session -> jobQueue.readBody(session, claimedJob));
            invoker.invokeObservers(
                    attempt,
                    job,
                    body,
                    envelope ->
                            database.callInJtaTransaction(session -> jobQueue.isStale(session, claimedJob, envelope)));
            return invoker.rollBackOpenTransaction()
                    ? new AttemptResult.Failed(TRANSACTION_LEFT_OPEN)
                    : AttemptResult.COMMITTED;
        } catch (Throwable thrown) {
            invoker.rollBackOpenTransaction();
            return attempt.isStarted() ? new AttemptResult.Failed(AttemptFailure.of(thrown)) : NotStarted.DEFERRED;
        } finally {
            invoker.endScope();
        }
    }
}
