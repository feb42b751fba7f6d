package cauril.webhooks.bench.observer;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.ObserverGroup;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;

/// Runs the default group in batches.
@ApplicationScoped
@ObserverGroup(batchSize = BatchedObserver.BATCH_SIZE)
public class BatchedObserver {
    public static final int BATCH_SIZE = 64;

    @Inject
    PaymentHandler handler;

    void handleEvent(@Observes CaurilEvent event) throws InterruptedException {
        handler.handleEvent(event);
    }
}
