package com.example.shop;

import cauril.webhooks.ProviderConnectionEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// Records the ids of failed provider connections in this node's memory. Adding to a set is idempotent, so a retry is
/// safe.
@ApplicationScoped
public class ProviderMonitor {
    private final Set<String> failedConnectionIds = ConcurrentHashMap.newKeySet();

    void onConnectionErrored(@Observes ProviderConnectionEvent.Errored event) {
        event.object().id().ifPresent(failedConnectionIds::add);
    }

    public Set<String> getFailedConnectionIds() {
        return Set.copyOf(failedConnectionIds);
    }
}
