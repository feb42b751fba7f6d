package cauril.webhooks.bench.peer;

import static java.util.stream.Collectors.joining;

import cauril.webhooks.bench.host.ShipmentService;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/// Inserts an [InboxRow] per event. A worker then locks the row and marks it done with one `UPDATE`, in the
/// application's transaction. With [#BATCH_SIZE_PROPERTY], several events share that statement and transaction.
@ApplicationScoped
public class PlainJpaPeer implements Peer {
    public static final String BATCH_SIZE_PROPERTY = "bench.batch-size";

    private static final int BATCH_SIZE = Integer.getInteger(BATCH_SIZE_PROPERTY, 1);
    private static final Duration OVERDUE_AGE = Duration.ofMinutes(1);

    @PersistenceContext
    EntityManager entityManager;

    @Resource
    ManagedScheduledExecutorService scheduledExecutor;

    @Inject
    ServerResources serverResources;

    @Inject
    ShipmentService shipmentService;

    private final BlockingQueue<EventEnvelope> readyEvents = new LinkedBlockingQueue<>();
    private ExecutorService workerPool;
    private Future<?> recoveryTask;

    void startWorkers(@Observes Startup startup) {
        workerPool = serverResources.createWorkerPool();
        recoveryTask = scheduledExecutor.scheduleWithFixedDelay(this::resubmitOverdueEvents, 10, 10, TimeUnit.SECONDS);
    }

    @PreDestroy
    void stopWorkers() {
        recoveryTask.cancel(false);
        workerPool.shutdownNow();
    }

    @Override
    public void acceptEvent(EventEnvelope envelope, byte[] body) {
        try {
            serverResources.runInTransaction(() -> entityManager.persist(new InboxRow(envelope.id, body)));
            submitEvent(envelope);
        } catch (IllegalStateException e) {
            // If the row exists, the insert failed because the event is a duplicate.
            if (entityManager.find(InboxRow.class, envelope.id) == null) {
                throw e;
            }
        }
    }

    private void submitEvent(EventEnvelope envelope) {
        if (BATCH_SIZE == 1) {
            workerPool.execute(() -> processEvent(envelope));
        } else {
            readyEvents.add(envelope);
            workerPool.execute(this::processBatch);
        }
    }

    /// Marks the events that are ready done with one statement, and commits once. After a failure each runs alone.
    private void processBatch() {
        List<EventEnvelope> batch = new ArrayList<>();
        if (readyEvents.drainTo(batch, BATCH_SIZE) == 0) {
            return;
        }
        try {
            serverResources.runInTransaction(() -> {
                int rowCount = entityManager
                        .createNativeQuery(
                                "UPDATE inbox SET done = TRUE WHERE id = ANY (string_to_array(?, ',')) AND done IS NOT TRUE")
                        .setParameter(
                                1, batch.stream().map(envelope -> envelope.id).collect(joining(",")))
                        .executeUpdate();
                if (rowCount != batch.size()) {
                    throw new IllegalStateException("An event of the batch is already done");
                }
                batch.forEach(envelope -> shipmentService.createShipment(envelope.id, envelope.getObjectId()));
            });
        } catch (IllegalStateException _) {
            batch.forEach(envelope -> workerPool.execute(() -> processEvent(envelope)));
        }
    }

    private void processEvent(EventEnvelope envelope) {
        serverResources.runInTransaction(() -> {
            int rowCount = entityManager
                    .createNamedQuery("markDone")
                    .setParameter("id", envelope.id)
                    .executeUpdate();
            if (rowCount == 1) {
                shipmentService.createShipment(envelope.id, envelope.getObjectId());
            }
        });
    }

    /// Recovers the events that are not done because of a crash or a failed attempt.
    private void resubmitOverdueEvents() {
        entityManager
                .createNamedQuery("findOverdue", InboxRow.class)
                .setParameter("before", System.currentTimeMillis() - OVERDUE_AGE.toMillis())
                .setMaxResults(1000)
                .getResultList()
                .forEach(row -> submitEvent(EventEnvelope.parseBody(row.body)));
    }
}
