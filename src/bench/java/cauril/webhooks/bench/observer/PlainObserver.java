package cauril.webhooks.bench.observer;

import cauril.webhooks.CaurilEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;

/// Runs the default group with default settings.
@ApplicationScoped
public class PlainObserver {

    @Inject
    PaymentHandler handler;

    void handleEvent(@Observes CaurilEvent event) throws InterruptedException {
        handler.handleEvent(event);
    }
}
