package cauril.webhooks.internal.store.search;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.internal.routing.Group;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// A row of `cauril_job`.
///
/// @param groupId [Group#NO_ID] for the row that marks an event without jobs as skipped
/// @param afterId the group of the prerequisite for which this job waits, or [Group#NO_ID]
/// @param dueAt null if the job is not scheduled
public record JobRow(
        int groupId,
        int typeCode,
        int afterId,
        EventState state,
        int attemptCount,
        int failureCount,
        boolean claimed,
        @Nullable Instant dueAt,
        @Nullable String cause) {

    /// Whether the job is pending after a failed attempt.
    public boolean isFailing() {
        return state == EventState.PENDING && failureCount > 0;
    }

    public boolean hasPrerequisite() {
        return afterId != Group.NO_ID;
    }

    /// Whether the job is dismissed or skipped, so that its dependents are too.
    public boolean isAbandoned() {
        return state == EventState.DISMISSED || state == EventState.SKIPPED;
    }

    public JobRow withClaimed(boolean newClaimed) {
        return new JobRow(groupId, typeCode, afterId, state, attemptCount, failureCount, newClaimed, dueAt, cause);
    }
}
