package cauril.webhooks.internal.routing;

/// A job to create for a new event.
///
/// @param afterId the group whose job for the same event must be done first, or [Group#NO_ID]
/// @param hasDependents whether another route of the event has `afterId = groupId`
public record Route(int groupId, int afterId, boolean hasDependents) {}
