package cauril.webhooks.internal.admin.console;

import cauril.webhooks.InvoiceEvent;
import cauril.webhooks.ObserverGroup;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;

/// The groups `analytics` and `receipts`, which observe paid invoices.
@ApplicationScoped
public class GroupObservers {
    /// If `data.object` has this field, `analytics` throws with its value as the message.
    static final String FAILURE_FIELD = "analytics_failure";

    @ObserverGroup("analytics")
    void recordInvoice(@Observes InvoiceEvent.Paid event) {
        String message = event.object().json().getString(FAILURE_FIELD, null);
        if (message != null) {
            throw new IllegalStateException(message);
        }
    }

    @ObserverGroup(value = "receipts", after = "default")
    void sendReceipt(@Observes InvoiceEvent.Paid event) {
        // The tests inspect only the state of its job.
    }
}
