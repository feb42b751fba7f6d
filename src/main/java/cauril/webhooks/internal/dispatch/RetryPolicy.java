package cauril.webhooks.internal.dispatch;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.internal.dispatch.PendingRelease.Condition;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.telemetry.AttemptOutcome;
import cauril.webhooks.internal.time.Timing;
import cauril.webhooks.internal.worker.AttemptFailure;
import cauril.webhooks.internal.worker.AttemptResult.BatchRolledBack;
import cauril.webhooks.internal.worker.AttemptResult.CancelledOnShutdown;
import cauril.webhooks.internal.worker.AttemptResult.CancelledOnTimeout;
import cauril.webhooks.internal.worker.AttemptResult.Failed;
import cauril.webhooks.internal.worker.AttemptResult.NodeLost;
import cauril.webhooks.internal.worker.AttemptResult.NotStarted;
import cauril.webhooks.internal.worker.AttemptResult.TimedOut;
import cauril.webhooks.internal.worker.AttemptResult.Unsuccessful;
import cauril.webhooks.internal.worker.CrashQuarantine;
import java.time.Duration;
import java.util.List;

/// Decides the next state of a job that is not done. No other class classifies the result of an attempt.
public final class RetryPolicy {
    private static final int FATAL_CRASH_COUNT = CrashQuarantine.SUSPECT_CRASH_COUNT + 2;
    private static final double MAX_JITTER = 0.2;
    private static final int MAX_INTERRUPTED_RETRY_STEPS = 10;

    /// After this many attempts that did not count against `retryDelays`, no attempt is excused: the event itself
    /// may be what makes the database unavailable. Attempts before a replay are included.
    private static final int MAX_UNCOUNTED_ATTEMPTS = 20;

    private final List<Duration> retryDelays;

    public RetryPolicy(List<Duration> retryDelays) {
        this.retryDelays = retryDelays;
    }

    /// A pure function of its arguments and `retryDelays`.
    ///
    /// @param randomFraction from 0 to 1; it selects the jitter of a retry delay
    ClaimRelease decideRelease(PendingRelease pending, double randomFraction) {
        ClaimHandle claim = pending.claimHandle();

        return switch (pending.result()) {
            case NotStarted.REQUEUED, NotStarted.DEFERRED -> ClaimRelease.ofUnattempted(claim);
            case BatchRolledBack _ -> ClaimRelease.ofUnattempted(claim);
            case NotStarted.SKIPPED -> ClaimRelease.ofSkipped(claim);
            case NotStarted.PAUSED -> ClaimRelease.ofPaused(claim);

            // Starts are recorded only after the first crash. Before that, any claimed job may have been
            // running.
            case NodeLost _ when claim.crashCount() > 0 && !claim.started() -> ClaimRelease.ofUnattempted(claim);
            case NodeLost result -> countCrash(createRecord(pending, result, AttemptOutcome.LOST));

            case Failed result
            when result.failure().kind() == AttemptFailure.Kind.NON_RETRYABLE ->
                markDead(createRecord(pending, result, AttemptOutcome.FAILED));

            case Unsuccessful result when isExcused(pending) -> retryUncounted(pending, result);
            case TimedOut result ->
                countFailure(createRecord(pending, result, AttemptOutcome.TIMED_OUT), randomFraction);
            case CancelledOnTimeout result ->
                countFailure(createRecord(pending, result, AttemptOutcome.TIMED_OUT), randomFraction);
            case Unsuccessful result ->
                countFailure(createRecord(pending, result, AttemptOutcome.FAILED), randomFraction);
        };
    }

    /// Returns whether something outside the event explains why the attempt did not commit.
    private static boolean isExcused(PendingRelease pending) {
        ClaimHandle claim = pending.claimHandle();
        if (claim.attemptCount() - claim.failureCount() >= MAX_UNCOUNTED_ATTEMPTS) {
            return false;
        }
        return switch (pending.result()) {
            case CancelledOnShutdown _ -> true;
            case CancelledOnTimeout _ -> pending.conditions().contains(Condition.DATABASE_UNAVAILABLE);
            default -> !pending.conditions().isEmpty();
        };
    }

    private ClaimRelease countFailure(AttemptRecord attempt, double randomFraction) {
        ClaimHandle claim = attempt.claimHandle();
        if (claim.failureCount() >= retryDelays.size()) {
            return markDead(attempt);
        }
        long baseMillis = retryDelays.get(claim.failureCount()).toMillis();
        Duration delay = Duration.ofMillis(Math.round(baseMillis * (1 + MAX_JITTER * randomFraction)));
        return new ClaimRelease(claim, EventState.PENDING, delay, claim.failureCount() + 1, 0, attempt);
    }

    private static ClaimRelease markDead(AttemptRecord attempt) {
        ClaimHandle claim = attempt.claimHandle();
        return new ClaimRelease(claim, EventState.DEAD, null, claim.failureCount() + 1, 0, attempt);
    }

    private static ClaimRelease countCrash(AttemptRecord attempt) {
        ClaimHandle claim = attempt.claimHandle();
        int crashCount = claim.crashCount() + 1;
        return crashCount >= FATAL_CRASH_COUNT
                ? new ClaimRelease(claim, EventState.DEAD, null, claim.failureCount(), crashCount, attempt)
                : new ClaimRelease(claim, EventState.PENDING, Duration.ZERO, claim.failureCount(), crashCount, attempt);
    }

    /// The attempt does not count against `retryDelays`. The delay still grows with each such attempt, because the
    /// event itself may be what breaks the connection.
    private static ClaimRelease retryUncounted(PendingRelease pending, Unsuccessful result) {
        ClaimHandle claim = pending.claimHandle();
        int stepCount = Math.min(claim.attemptCount() - claim.failureCount(), MAX_INTERRUPTED_RETRY_STEPS);
        return new ClaimRelease(
                claim,
                EventState.PENDING,
                Timing.INTERRUPTED_RETRY_STEP.multipliedBy(stepCount),
                claim.failureCount(),
                claim.crashCount(),
                createRecord(pending, result, AttemptOutcome.INTERRUPTED));
    }

    private static AttemptRecord createRecord(PendingRelease pending, Unsuccessful result, AttemptOutcome outcome) {
        AttemptFailure failure = result.failure();
        return new AttemptRecord(
                pending.claimHandle(),
                outcome,
                pending.nodeName(),
                pending.startNanos(),
                pending.durationNanos(),
                failure.cause(),
                failure.detail());
    }
}
