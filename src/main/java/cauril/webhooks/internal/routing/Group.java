package cauril.webhooks.internal.routing;

import java.util.Set;

/// A registered observer group.
///
/// @param application the value of `cauril.webhook.default-group` in the application that owns the group
/// @param afterId the id of the group that `after` names, or [#NO_ID]
/// @param typeCodes the event types for which the group gets new jobs
/// @param deleted whether an operator has deleted the group; its name is kept for the recorded attempts
public record Group(
        int id,
        String name,
        String application,
        int afterId,
        boolean transactional,
        int batchSize,
        Set<Integer> typeCodes,
        boolean deleted) {
    public static final int NO_ID = 0;
    public static final int DEFAULT_ID = 1;
    public static final String DEFAULT_NAME = "default";

    /// 2^64 divided by the golden ratio. Its multiples are spread evenly over the range of a `long`.
    private static final long KEY_MULTIPLIER = 0x9E3779B97F4A7C15L;

    /// Converts `cauril_event.object_key` to the `cauril_job.object_key` in the group `groupId`, and also the reverse.
    /// Both keys are equal in the default group. The result is stored, so this function must not change.
    public static long convertObjectKey(long objectKey, int groupId) {
        return objectKey ^ ((groupId - DEFAULT_ID) * KEY_MULTIPLIER);
    }

    Group withAttributes(int newAfterId, boolean newTransactional, int newBatchSize) {
        return new Group(id, name, application, newAfterId, newTransactional, newBatchSize, typeCodes, deleted);
    }

    Group withTypeCodes(Set<Integer> newTypeCodes) {
        return new Group(id, name, application, afterId, transactional, batchSize, Set.copyOf(newTypeCodes), deleted);
    }

    Group asDeleted() {
        return new Group(id, name, application, NO_ID, transactional, batchSize, Set.of(), true);
    }
}
