package cauril.webhooks.host.groups.billing;

import cauril.webhooks.PaymentEvent;
import cauril.webhooks.host.groups.RunLog;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;

/// The observer of a second application, which shares no package with the shop.
@ApplicationScoped
public class BillingObserver {
    void addInvoice(@Observes PaymentEvent.Succeeded event) throws Exception {
        RunLog.recordRun("billing", event.id());
    }
}
