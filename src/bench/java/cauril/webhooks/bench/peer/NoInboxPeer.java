package cauril.webhooks.bench.peer;

import cauril.webhooks.bench.host.ShipmentService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;

/// The upper bound: runs the application's transaction in the request thread, without deduplication or retries.
@ApplicationScoped
public class NoInboxPeer implements Peer {
    @Inject
    ServerResources serverResources;

    @Inject
    ShipmentService shipmentService;

    @Override
    public void acceptEvent(EventEnvelope envelope, byte[] body) {
        serverResources.runInTransaction(() -> shipmentService.createShipment(envelope.id, envelope.getObjectId()));
    }
}
