package cauril.webhooks.inbox;

/// The effect of a backfill.
///
/// @param count the number of jobs created
/// @param missingBodyCount the number of events that got no job because their body was pruned or erased
/// @param unknownHistoryCount the part of `count` that version 0.1.0 processed. It kept no record of its
///     observers, so an observer that has since moved into the group runs again for these events.
/// @param busyCount the number of events that got no job because the job that `after` names was running; repeat
///     the backfill for them
public record BackfillResult(long count, long missingBodyCount, long unknownHistoryCount, long busyCount) {}
