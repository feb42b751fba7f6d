package cauril.webhooks.internal.telemetry;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// Receives the node's attempts for metrics. It is called on worker threads, so it must not block or throw.
public interface MetricsListener {
    /// Called for every attempt that this node ran, or recovered from a lost node.
    ///
    /// @param account null for the attempt of a lost node
    default void onAttempt(String group, @Nullable String account, AttemptOutcome outcome, long durationNanos) {}

    /// Called once for a committed attempt if one of its `AFTER_SUCCESS` observers threw or exceeded `timeout`. The
    /// attempt is also reported to [#onAttempt], as `DONE`.
    default void onAfterSuccessFailure(String group) {}

    /// Called at each poll, with one element per group and type whose timed-out attempts still hold a thread.
    default void onTimedOutAttempts(List<TimedOutAttempts> attempts) {}
}
