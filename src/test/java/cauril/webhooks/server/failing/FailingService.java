package cauril.webhooks.server.failing;

import cauril.webhooks.fixture.observer.ObserverRun;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.Transactional;

@ApplicationScoped
public class FailingService {
    @PersistenceContext
    EntityManager entityManager;

    @Resource
    TransactionSynchronizationRegistry synchronizationRegistry;

    @Transactional
    public void throwException(String message) {
        throw new IllegalStateException(message);
    }

    @Transactional
    public void runInTransaction(Runnable action) {
        action.run();
    }

    public void markRollbackOnly() {
        synchronizationRegistry.setRollbackOnly();
    }

    /// Inserts a row that the persistence context does not know, so that persisting the same `id` violates the key.
    public void insertRow(String id) {
        var row = new ObserverRun();
        row.id = id;
        entityManager.persist(row);
        entityManager.flush();
        entityManager.detach(row);
    }
}
