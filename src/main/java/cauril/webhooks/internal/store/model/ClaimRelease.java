package cauril.webhooks.internal.store.model;

import cauril.webhooks.inbox.EventState;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/// The new state of a job whose claim ends before the job is done.
///
/// @param delay the time until the job is due again, or null if it is not scheduled
/// @param attempt null if no attempt started
public record ClaimRelease(
        ClaimHandle claimHandle,
        EventState state,
        @Nullable Duration delay,
        int failureCount,
        int crashCount,
        @Nullable AttemptRecord attempt) {

    /// The job keeps its due time and its counters.
    public static ClaimRelease ofUnattempted(ClaimHandle claimHandle) {
        return createWithoutAttempt(claimHandle, EventState.PENDING, Duration.ZERO);
    }

    /// The job is not scheduled, because its `livemode` does not match `cauril.webhook.mode`.
    public static ClaimRelease ofSkipped(ClaimHandle claimHandle) {
        return createWithoutAttempt(claimHandle, EventState.SKIPPED, null);
    }

    /// The job is not scheduled until its event type is resumed.
    public static ClaimRelease ofPaused(ClaimHandle claimHandle) {
        return createWithoutAttempt(claimHandle, EventState.PENDING, null);
    }

    /// Whether the job stays due since its original time, so that the time it has waited is not lost.
    public boolean keepsDueTime() {
        return attempt == null && Duration.ZERO.equals(delay);
    }

    /// Returns a copy with `?` in place of each non-ASCII character in the attempt's `cause` and `error`.
    public ClaimRelease toAscii() {
        return new ClaimRelease(
                claimHandle, state, delay, failureCount, crashCount, attempt == null ? null : attempt.toAscii());
    }

    private static ClaimRelease createWithoutAttempt(
            ClaimHandle claimHandle, EventState state, @Nullable Duration delay) {
        return new ClaimRelease(claimHandle, state, delay, claimHandle.failureCount(), claimHandle.crashCount(), null);
    }
}
