package com.example.shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import cauril.webhooks.ProviderConnectionEvent.Errored;
import cauril.webhooks.testing.TestEvent;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ProviderMonitorTest {
    @Test
    void failedConnectionIsRecorded() {
        var monitor = new ProviderMonitor();
        monitor.onConnectionErrored(
                TestEvent.of(Errored.class).objectId("con_7").build());
        assertEquals(Set.of("con_7"), monitor.getFailedConnectionIds());
    }
}
