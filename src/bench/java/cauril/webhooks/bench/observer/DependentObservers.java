package cauril.webhooks.bench.observer;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.ObserverGroup;
import cauril.webhooks.bench.host.ShipmentService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;

/// Two groups that run after the default group, each with the same work.
@ApplicationScoped
public class DependentObservers {
    @Inject
    ShipmentService shipmentService;

    @ObserverGroup(value = "receipts", after = "default")
    void recordReceipts(@Observes CaurilEvent event) {
        shipmentService.createShipment(
                event.id() + "-receipts", event.object().id().orElse(null));
    }

    @ObserverGroup(value = "loyalty", after = "default")
    void recordLoyalty(@Observes CaurilEvent event) {
        shipmentService.createShipment(
                event.id() + "-loyalty", event.object().id().orElse(null));
    }
}
