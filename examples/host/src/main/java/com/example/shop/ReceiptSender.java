package com.example.shop;

import cauril.webhooks.ObserverGroup;
import cauril.webhooks.PaymentEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.io.IOException;

/// Sends a receipt after its payment has committed. A failure retries only the mail.
@ApplicationScoped
public class ReceiptSender {
    @Inject
    MailClient mailClient;

    @ObserverGroup(value = "receipts", after = "default", transactional = false)
    void sendReceipt(@Observes PaymentEvent.Succeeded event) throws IOException {
        Payment payment = event.object().as(Payment.class);
        mailClient.sendMail(event.account() + "/" + event.id(), "Thank you for paying " + payment.orderId() + ".");
    }
}
