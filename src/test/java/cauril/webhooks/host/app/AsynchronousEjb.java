package cauril.webhooks.host.app;

import cauril.webhooks.PaymentEvent;
import jakarta.ejb.Asynchronous;
import jakarta.ejb.Stateless;
import jakarta.enterprise.event.Observes;

/// Its observer would run outside the attempt.
@Stateless
@Asynchronous
public class AsynchronousEjb {
    public void onPayment(@Observes PaymentEvent event) {}

    /// The annotation applies to the methods that this class declares, also in a subclass.
    @Asynchronous
    public abstract static class AsynchronousBase {
        public void onInheritedPayment(@Observes PaymentEvent event) {}
    }
}
