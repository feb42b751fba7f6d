package cauril.webhooks.demo.shop;

import cauril.webhooks.ObserverGroup;
import cauril.webhooks.PaymentEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;

/// Issues a receipt after its payment has committed. The demo has no mail server, so it logs the receipt.
@ApplicationScoped
public class ReceiptSender {
    @ObserverGroup(value = "receipts", after = "default", transactional = false)
    void sendReceipt(@Observes PaymentEvent.Succeeded event) {
        String orderId = event.object().as(OrderObservers.PaymentFields.class).orderId();
        OrderLogger.logLine("receipt for " + orderId + " after " + event);
    }
}
