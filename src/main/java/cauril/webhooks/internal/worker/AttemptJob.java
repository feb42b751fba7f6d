package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.routing.ObserverSelection;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.LockResult;
import cauril.webhooks.internal.tracing.AttemptSpan;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One job of a [RunningAttempt].
public final class AttemptJob {
    private final QueuedJob entry;
    private final @Nullable ObserverSelection selection;

    /// Null while the job has the result of its attempt.
    private volatile @Nullable AttemptResult ownResult;

    private volatile AttemptSpan span = AttemptSpan.DISABLED;
    private volatile @Nullable ClaimedJob successor;

    /// @param selection null if the job must be released without an attempt
    AttemptJob(QueuedJob entry, @Nullable ObserverSelection selection) {
        this.entry = entry;
        this.selection = selection;
        this.ownResult = selection == null ? AttemptResult.NotStarted.DEFERRED : null;
    }

    public ClaimedJob getJob() {
        return entry.job();
    }

    public JobSource getSource() {
        return entry.source();
    }

    /// Returns the next job of the same object if this job's transaction has claimed it, or null.
    public @Nullable ClaimedJob getSuccessor() {
        return successor;
    }

    public void setSuccessor(ClaimedJob successor) {
        this.successor = successor;
    }

    ObserverSelection getSelection() {
        return Objects.requireNonNull(selection, "The job is excluded from its attempt.");
    }

    /// Excludes this job from its attempt unless `lockResult` is `ACQUIRED`.
    void applyLockResult(LockResult lockResult) {
        switch (lockResult) {
            case ACQUIRED -> {}
            case SUPERSEDED -> setResult(AttemptResult.NotStarted.REQUEUED);
            case OBJECT_BUSY -> setResult(AttemptResult.NotStarted.DEFERRED);
        }
    }

    /// Gives this job a result that differs from that of the other jobs.
    void setResult(AttemptResult result) {
        ownResult = result;
    }

    boolean isExcluded() {
        return ownResult instanceof AttemptResult.NotStarted;
    }

    AttemptSpan getSpan() {
        return span;
    }

    void setSpan(AttemptSpan span) {
        this.span = span;
    }

    /// Ends the span, and returns the result of this job in an attempt that ended with `attemptResult`.
    AttemptResult finish(AttemptResult attemptResult) {
        AttemptResult result = Objects.requireNonNullElse(ownResult, attemptResult);
        span.end(getErrorType(result));
        return result;
    }

    private static @Nullable String getErrorType(AttemptResult result) {
        return switch (result) {
            case AttemptResult.Committed _, AttemptResult.NotStarted _ -> null;
            case AttemptResult.BatchRolledBack _ -> "batch_rolled_back";
            case AttemptResult.TimedOut _, AttemptResult.CancelledOnTimeout _ -> "timed_out";
            case AttemptResult.Unsuccessful unsuccessful ->
                unsuccessful.failure().getErrorType();
        };
    }
}
