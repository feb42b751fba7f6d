package com.example.shop;

import cauril.webhooks.PaymentEvent;
import cauril.webhooks.RefundEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;

/// Applies payments and refunds to their [Purchase].
@ApplicationScoped
public class OrderObservers {
    @Inject
    PurchaseRepository purchases;

    void onPaymentSucceeded(@Observes PaymentEvent.Succeeded event) {
        Payment payment = event.object().as(Payment.class);
        purchases.lockByPaymentId(event.account(), payment.id()).addPayment(payment.amount());
    }

    void onRefundSucceeded(@Observes RefundEvent.Succeeded event) {
        Refund refund = event.object().as(Refund.class);
        purchases.lockByPaymentId(event.account(), refund.paymentId()).addRefund(refund.amount());
    }

    void updatePaymentStatus(@Observes PaymentEvent event) {
        if (!event.stale()) {
            String paymentId = event.object().id().orElseThrow();
            purchases.lockByPaymentId(event.account(), paymentId).setPaymentStatus(event.type());
        }
    }
}
