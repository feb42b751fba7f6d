package cauril.webhooks.internal.store.model;

import cauril.webhooks.internal.telemetry.AttemptOutcome;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// A finished attempt, to be inserted into `cauril_attempt`.
///
/// @param startNanos a [System#nanoTime()] value, which the insert converts to database time
/// @param cause equal for failures of the same kind; contains no event data
/// @param error the full error text, or null if nothing failed
public record AttemptRecord(
        ClaimHandle claimHandle,
        AttemptOutcome outcome,
        String nodeName,
        long startNanos,
        long durationNanos,
        @Nullable String cause,
        @Nullable String error) {

    /// Returns the attempt number, which starts at 1 for each job.
    public int getNumber() {
        return claimHandle.attemptCount() + 1;
    }

    /// A done attempt has a `cause` or an `error` if an observer failed after the commit.
    public boolean hasFailureText() {
        return cause != null || error != null;
    }

    public long getDurationMillis() {
        return TimeUnit.NANOSECONDS.toMillis(durationNanos);
    }

    /// Returns the time that has elapsed since `startNanos`.
    public long getAgeMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }

    /// Returns a copy with `?` in place of each non-ASCII character in `cause` and `error`.
    public AttemptRecord toAscii() {
        return new AttemptRecord(
                claimHandle,
                outcome,
                nodeName,
                startNanos,
                durationNanos,
                replaceNonAscii(cause),
                replaceNonAscii(error));
    }

    private static @Nullable String replaceNonAscii(@Nullable String text) {
        return text == null ? null : text.replaceAll("\\P{ASCII}", "?");
    }
}
