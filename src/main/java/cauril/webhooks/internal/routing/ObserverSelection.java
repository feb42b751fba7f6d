package cauril.webhooks.internal.routing;

import java.util.Set;

/// The observers that one job runs. It is empty if all of them run in other jobs of the event.
public record ObserverSelection(Set<String> observerNames) {}
