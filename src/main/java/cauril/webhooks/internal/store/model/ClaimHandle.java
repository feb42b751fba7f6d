package cauril.webhooks.internal.store.model;

import cauril.webhooks.internal.routing.JobType;
import org.jspecify.annotations.Nullable;

/// Identifies one claim of a row of `cauril_job`.
///
/// @param seq the sequence number of the event
/// @param token the fencing token; it changes with each claim, so the handle of a released claim matches no row
/// @param objectKey the key of the event's object in the group `groupId`
/// @param hasDependents whether a job of another group may wait for this job
/// @param attemptCount the number of recorded attempts
/// @param failureCount the number of failures that count against `retry-delays`
/// @param crashCount the number of nodes whose heartbeat expired while they may have been running the job
/// @param started whether the start of this claim's attempt was recorded, which happens only if `crashCount > 0` or
///     the group is not transactional
public record ClaimHandle(
        long seq,
        int groupId,
        int typeCode,
        long token,
        long objectKey,
        boolean hasDependents,
        int attemptCount,
        int failureCount,
        int crashCount,
        boolean started) {

    public JobKey getJobKey() {
        return new JobKey(seq, groupId);
    }

    public JobType getJobType() {
        return new JobType(groupId, typeCode);
    }

    /// Compares only `seq`, `groupId` and `token`, because `started` can change between two reads of the same
    /// claim.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ClaimHandle handle
                && seq == handle.seq
                && groupId == handle.groupId
                && token == handle.token;
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(seq) + groupId;
    }
}
