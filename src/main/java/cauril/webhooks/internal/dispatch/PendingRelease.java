package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.worker.AttemptResult;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A claim whose job is not done, with all the facts that [RetryPolicy] needs to decide the job's next state.
///
/// @param eventLabel identifies the event in the log; for the result `PAUSED`, it is the event type
/// @param account null for the claim of a lost node
/// @param nodeName the node that held the claim
/// @param startNanos when the attempt started, by the [cauril.webhooks.internal.time.TimeSource]
record PendingRelease(
        ClaimHandle claimHandle,
        AttemptResult.Uncommitted result,
        Set<Condition> conditions,
        String eventLabel,
        @Nullable String account,
        String nodeName,
        long startNanos,
        long durationNanos) {

    /// A circumstance outside the event that may have caused the failure.
    enum Condition {
        /// [OutageDetector] has detected an outage since the attempt started.
        DATABASE_UNAVAILABLE,
        /// The attempt ended while its node was stopping.
        NODE_STOPPING,
        /// The attempt got no second connection while other attempts were using the pool.
        POOL_CONTENDED
    }

    /// No attempt is recorded or logged for `result`, so the components that describe an attempt are empty.
    static PendingRelease of(ClaimHandle claimHandle, AttemptResult.Uncommitted result) {
        return new PendingRelease(claimHandle, result, Set.of(), "", null, "", 0, 0);
    }

    static PendingRelease ofPaused(ClaimedJob job) {
        return new PendingRelease(
                job.getClaimHandle(), AttemptResult.NotStarted.PAUSED, Set.of(), job.getEventType(), null, "", 0, 0);
    }

    /// Returns whether the attempt's thread may still hold its transaction open.
    boolean isCancelled() {
        return result instanceof AttemptResult.Cancelled
                || result instanceof AttemptResult.BatchRolledBack(AttemptResult.Cancelled _);
    }

    PendingRelease withCondition(Condition condition) {
        Set<Condition> allConditions = EnumSet.of(condition);
        allConditions.addAll(conditions);
        return new PendingRelease(
                claimHandle, result, allConditions, eventLabel, account, nodeName, startNanos, durationNanos);
    }
}
