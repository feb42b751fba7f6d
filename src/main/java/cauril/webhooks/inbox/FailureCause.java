package cauril.webhooks.inbox;

/// The events whose job in `group` is in one state, and whose last failure has the same cause.
///
/// @param state `DEAD`, or `PENDING` for failing events
public record FailureCause(String group, EventState state, String cause, long eventCount, EventSummary newestEvent) {}
