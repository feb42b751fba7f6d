package cauril.webhooks.internal.store.report;

import org.jspecify.annotations.Nullable;

/// The part of a `GroupStatus` that every console page needs. Reading it aggregates only the jobs that no live node
/// can run, which is several times faster for a large backlog.
public record GroupAvailability(String name, @Nullable String after, int liveNodeCount, long unrunnableCount) {}
