package cauril.webhooks.host.app;

import cauril.webhooks.PaymentEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.ObservesAsync;

/// Uses `@ObservesAsync`, which the library does not support.
@ApplicationScoped
public class AsyncObserver {
    void onPaymentSucceeded(@ObservesAsync PaymentEvent.Succeeded event) {}
}
