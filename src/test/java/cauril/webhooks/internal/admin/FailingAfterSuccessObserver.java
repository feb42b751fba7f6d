package cauril.webhooks.internal.admin;

import cauril.webhooks.CaurilEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;

/// Throws after the commit of every event of [#EVENT_TYPE].
@ApplicationScoped
public class FailingAfterSuccessObserver {
    public static final String EVENT_TYPE = "t.after_success";

    void sendReceipt(@Observes(during = TransactionPhase.AFTER_SUCCESS) CaurilEvent event) {
        if (event.type().equals(EVENT_TYPE)) {
            throw new IllegalStateException("Mail server is unavailable");
        }
    }
}
