package cauril.webhooks.bench.host;

import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/// The business logic, which is the same for every receiver: one JPA insert in the caller's JTA transaction.
@ApplicationScoped
public class ShipmentService {
    /// The initial value is random, so that the ids of two nodes do not collide.
    private final AtomicLong lastId = new AtomicLong(ThreadLocalRandom.current().nextLong(Long.MAX_VALUE / 2));

    @PersistenceContext
    EntityManager entityManager;

    @Resource
    TransactionSynchronizationRegistry synchronizationRegistry;

    public void createShipment(String eventId, String objectId) {
        entityManager.persist(new Shipment(lastId.incrementAndGet(), eventId, objectId));
        synchronizationRegistry.registerInterposedSynchronization(new CommitRecorder(eventId));
    }
}
