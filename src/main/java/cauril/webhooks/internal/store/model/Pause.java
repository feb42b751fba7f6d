package cauril.webhooks.internal.store.model;

import cauril.webhooks.internal.routing.Group;

/// A row of `cauril_pause`.
///
/// @param groupId a group's id, or [#ALL_GROUPS]
/// @param type an event type, or [#ALL_TYPES]
public record Pause(int groupId, String type) {
    public static final int ALL_GROUPS = Group.NO_ID;
    public static final String ALL_TYPES = "";
    public static final Pause ALL = new Pause(ALL_GROUPS, ALL_TYPES);

    /// Whether this pause applies to the jobs of `eventType` in the group `jobGroupId`.
    public boolean matches(int jobGroupId, String eventType) {
        return (groupId == ALL_GROUPS || groupId == jobGroupId) && (type.equals(ALL_TYPES) || type.equals(eventType));
    }
}
