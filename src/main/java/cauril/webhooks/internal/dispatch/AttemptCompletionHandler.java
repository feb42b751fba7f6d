package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.dispatch.PendingRelease.Condition;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.telemetry.AttemptOutcome;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.internal.text.LogSanitizer;
import cauril.webhooks.internal.worker.AttemptFailure;
import cauril.webhooks.internal.worker.AttemptJob;
import cauril.webhooks.internal.worker.AttemptListener;
import cauril.webhooks.internal.worker.AttemptResult;
import cauril.webhooks.internal.worker.ReadyQueues;
import cauril.webhooks.internal.worker.RunningAttempt;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Passes the result of each local job to its writer, and wakes the scheduler if that gives it work.
public final class AttemptCompletionHandler implements AttemptListener {
    private final RateLimitedLogger log = new RateLimitedLogger(AttemptCompletionHandler.class);
    private final String nodeName;
    private final ReadyQueues queues;
    private final DoneJobWriter doneJobWriter;
    private final AttemptResultWriter resultWriter;
    private final BacklogClaimer backlogClaimer;
    private final SuccessorDispatcher successorDispatcher;
    private final WakeupSignal wakeupSignal;

    public AttemptCompletionHandler(
            String nodeName,
            ReadyQueues queues,
            DoneJobWriter doneJobWriter,
            AttemptResultWriter resultWriter,
            BacklogClaimer backlogClaimer,
            SuccessorDispatcher successorDispatcher,
            WakeupSignal wakeupSignal) {
        this.nodeName = nodeName;
        this.queues = queues;
        this.doneJobWriter = doneJobWriter;
        this.resultWriter = resultWriter;
        this.backlogClaimer = backlogClaimer;
        this.successorDispatcher = successorDispatcher;
        this.wakeupSignal = wakeupSignal;
    }

    @Override
    public void onJobFinished(RunningAttempt attempt, AttemptJob attemptJob, AttemptResult result) {
        ClaimedJob job = attemptJob.getJob();
        ClaimHandle claimHandle = job.getClaimHandle();
        successorDispatcher.dispatchSuccessor(attemptJob, result instanceof AttemptResult.Committed);
        switch (result) {
            case AttemptResult.Committed committed -> addDoneJob(attempt, attemptJob, committed.observerFailure());
            case AttemptResult.NotStarted notStarted ->
                resultWriter.addRelease(PendingRelease.of(claimHandle, notStarted));
            case AttemptResult.BatchRolledBack rolledBack -> {
                log.warn(() -> "A batch of the group " + attempt.getPolicy().name()
                        + " was rolled back, so each of its jobs runs alone. "
                        + rolledBack.cause().failure().logDetail());
                queues.excludeFromBatches(job);
                resultWriter.addRelease(PendingRelease.of(claimHandle, rolledBack));
            }
            case AttemptResult.Unsuccessful unsuccessful ->
                resultWriter.addRelease(new PendingRelease(
                        claimHandle,
                        unsuccessful,
                        findConditions(attempt, job, unsuccessful),
                        formatEventLabel(job),
                        job.getAccount(),
                        nodeName,
                        attempt.getStartNanos(),
                        attempt.getElapsedNanos()));
        }
        if (result instanceof AttemptResult.Uncommitted
                || !attempt.getPolicy().transactional()
                || !job.getDependentGroupIds().isEmpty()) {
            wakeupSignal.signal();
        }
    }

    @Override
    public void onWorkerReleased(JobType jobType) {
        if (backlogClaimer.canClaim(jobType)) {
            wakeupSignal.signal();
        }
    }

    private void addDoneJob(RunningAttempt attempt, AttemptJob attemptJob, @Nullable AttemptFailure failure) {
        ClaimedJob job = attemptJob.getJob();
        if (failure != null) {
            log.warn(() -> formatEventLabel(job) + " is done, but an observer failed and is not retried. "
                    + failure.logDetail());
        }
        var record = new AttemptRecord(
                job.getClaimHandle(),
                AttemptOutcome.DONE,
                nodeName,
                attempt.getStartNanos(),
                attempt.getElapsedNanos(),
                failure == null ? null : failure.cause(),
                failure == null ? null : failure.detail());
        var done = new DoneJobWriter.DoneJob(
                job, attemptJob.getSource(), attempt.getPolicy().name(), record);
        if (attempt.getPolicy().transactional()) {
            doneJobWriter.addCommittedJob(done);
        } else {
            doneJobWriter.addUncommittedJob(done);
        }
    }

    private Set<Condition> findConditions(RunningAttempt attempt, ClaimedJob job, AttemptResult.Unsuccessful result) {
        Set<Condition> conditions = EnumSet.noneOf(Condition.class);
        if (result.failure().kind() == AttemptFailure.Kind.POOL_EXHAUSTED
                && queues.reduceConcurrency(job.getJobType(), attempt.getStartNanos())) {
            conditions.add(Condition.POOL_CONTENDED);
        }
        if (queues.isClosed()) {
            conditions.add(Condition.NODE_STOPPING);
        }
        return conditions;
    }

    private static String formatEventLabel(ClaimedJob job) {
        return LogSanitizer.sanitize(job.getEventType()) + " " + LogSanitizer.sanitize(job.getEventId());
    }
}
