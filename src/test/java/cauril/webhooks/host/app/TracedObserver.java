package cauril.webhooks.host.app;

import cauril.webhooks.PaymentEvent;
import io.opentelemetry.api.trace.Tracer;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;

/// Creates a span under the current one. The first attempt then throws, with payer data in the message.
@ApplicationScoped
public class TracedObserver {
    @Inject
    Tracer tracer;

    void onPaymentSucceeded(@Observes PaymentEvent.Succeeded event) {
        tracer.spanBuilder("mark paid").startSpan().end();
        if (event.attempt() == 1) {
            throw new IllegalStateException("No order for " + event.object().json());
        }
    }
}
