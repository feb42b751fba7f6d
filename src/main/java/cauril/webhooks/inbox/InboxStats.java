package cauril.webhooks.inbox;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/// The numbers of events, across all nodes, groups and accounts.
///
/// @param failingCount the pending events with a failed attempt
/// @param runningCount the pending events with a claimed job
/// @param conflictCount the events that have a [Conflict]
/// @param unobservedCount the done or skipped events for which no group has had a job
/// @param oldestPendingAge the time since the oldest pending event was received
/// @param maxClaimDelay the longest time that a job has been due without a finished attempt
public record InboxStats(
        Map<EventState, Long> countByState,
        long failingCount,
        long runningCount,
        long conflictCount,
        long unobservedCount,
        Duration oldestPendingAge,
        Duration maxClaimDelay,
        List<Pause> pauses) {

    public InboxStats {
        countByState = Map.copyOf(countByState);
        pauses = List.copyOf(pauses);
    }

    /// Returns the number of events in `state`.
    public long getCount(EventState state) {
        return countByState.getOrDefault(state, 0L);
    }

    /// Returns the number of stored events. Imported ids are not events.
    public long getTotalCount() {
        return countByState.values().stream().mapToLong(Long::longValue).sum();
    }
}
