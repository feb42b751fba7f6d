package cauril.webhooks.inbox;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// The processing of one event by one observer group.
///
/// @param failing whether the job is pending after a failed attempt
/// @param running whether a node has claimed the job
/// @param nextAttemptAt null if the job is running, has a `waitReason`, or is not pending
/// @param waitReason why the job is pending but cannot be claimed, or null if it can
/// @param cause the cause of the last failure, or null if there was none or the job is done
/// @param errorMessage the first line of the last failure's error text; null like `cause`, or if it is not stored
public record Job(
        String group,
        EventState state,
        boolean failing,
        boolean running,
        @Nullable Instant nextAttemptAt,
        @Nullable WaitReason waitReason,
        @Nullable String cause,
        @Nullable String errorMessage) {

    /// The reason why a pending job cannot be claimed.
    public enum WaitReason {
        /// A [Pause] covers its group and type.
        PAUSED,
        /// The same event's job in the group that `after` names is not done.
        PREREQUISITE,
        /// No live node has observers for its group and type.
        NO_NODE
    }
}
