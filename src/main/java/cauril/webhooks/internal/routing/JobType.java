package cauril.webhooks.internal.routing;

/// The jobs of one group for one event type: the unit of claims and of concurrency limits.
///
/// @param typeCode see [TypeCodes]
public record JobType(int groupId, int typeCode) {}
