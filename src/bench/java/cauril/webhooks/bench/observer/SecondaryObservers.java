package cauril.webhooks.bench.observer;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.ObserverGroup;
import cauril.webhooks.bench.host.ShipmentService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;

/// Two batched groups, each with the same work as the default group.
@ApplicationScoped
public class SecondaryObservers {
    @Inject
    ShipmentService shipmentService;

    @ObserverGroup(value = "analytics", batchSize = BatchedObserver.BATCH_SIZE)
    void recordAnalytics(@Observes CaurilEvent event) {
        shipmentService.createShipment(
                event.id() + "-analytics", event.object().id().orElse(null));
    }

    @ObserverGroup(value = "ledger", batchSize = BatchedObserver.BATCH_SIZE)
    void recordLedger(@Observes CaurilEvent event) {
        shipmentService.createShipment(
                event.id() + "-ledger", event.object().id().orElse(null));
    }
}
