package cauril.webhooks.inbox;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A registered observer group and the numbers of its jobs.
///
/// @param after the group whose job must be done first, or null
/// @param types the event types for which the group gets new jobs; `unknown` stands for all undocumented types
/// @param liveNodeCount the number of running nodes that have the group
/// @param failingCount the pending jobs with a failed attempt
/// @param unrunnableCount the pending jobs that no live node can run
/// @param oldestPendingAge the time since the event of the oldest pending job was received
/// @param maxClaimDelay the longest time that a job has been due without a finished attempt
public record GroupStatus(
        String name,
        @Nullable String after,
        List<String> types,
        int liveNodeCount,
        long pendingCount,
        long failingCount,
        long deadCount,
        long unrunnableCount,
        Duration oldestPendingAge,
        Duration maxClaimDelay) {

    public GroupStatus {
        types = List.copyOf(types);
    }
}
