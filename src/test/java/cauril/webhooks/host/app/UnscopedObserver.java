package cauril.webhooks.host.app;

import cauril.webhooks.PaymentEvent;
import jakarta.enterprise.event.Observes;

/// Has no bean-defining annotation, so CDI does not discover it.
public class UnscopedObserver {
    void onPaymentSucceeded(@Observes PaymentEvent.Succeeded event) {}
}
