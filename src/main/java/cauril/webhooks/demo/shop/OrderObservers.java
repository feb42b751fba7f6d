package cauril.webhooks.demo.shop;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.DoNotRetryException;
import cauril.webhooks.PaymentEvent;
import cauril.webhooks.RefundEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.json.bind.JsonbException;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// Applies payment and refund events to orders. The result does not depend on the order in which the events arrive.
@ApplicationScoped
public class OrderObservers {
    @PersistenceContext
    EntityManager entityManager;

    @Inject
    Event<OrderUpdated> orderUpdates;

    void onPayment(@Observes PaymentEvent event) {
        PaymentFields fields = readFields(event, PaymentFields.class);
        String paymentId = requireField(fields.id(), "id");
        Order order = lockOrCreateOrder(requireField(fields.orderId(), "order_id"));
        Payment payment = entityManager.find(Payment.class, paymentId);
        if (payment == null) {
            payment = new Payment(paymentId, order.getId());
            entityManager.persist(payment);
        }

        if (!(event instanceof PaymentEvent.Succeeded)) {
            order.updatePaymentStatus(PaymentStatus.of(event), event.createdAt().orElse(Instant.EPOCH));
        } else if (payment.markCollected()) {
            order.addPayment(requireField(fields.amount(), "amount"), requireField(fields.currency(), "currency"));
        }
        orderUpdates.fire(new OrderUpdated(event.toString(), order.toString()));
    }

    void onRefund(@Observes RefundEvent.Succeeded event) {
        RefundFields fields = readFields(event, RefundFields.class);
        String refundId = requireField(fields.id(), "id");
        Payment payment = entityManager.find(Payment.class, requireField(fields.paymentId(), "payment_id"));
        if (payment == null) {
            // The transaction rolls back. By default, the event is retried after 1 s, and then for about 3 days.
            throw new IllegalStateException(
                    "No event has been processed yet for the payment in data.object.payment_id");
        }

        Order order = lockOrCreateOrder(payment.getOrderId());
        if (entityManager.find(Refund.class, refundId) == null) {
            entityManager.persist(new Refund(refundId));
            order.addRefund(requireField(fields.amount(), "amount"));
        }
        orderUpdates.fire(new OrderUpdated(event.toString(), order.toString()));
    }

    /// A payment and its refund are different objects, so their events may run concurrently. The row lock serializes
    /// them.
    private Order lockOrCreateOrder(String orderId) {
        Order order = entityManager.find(Order.class, orderId, LockModeType.PESSIMISTIC_WRITE);
        if (order == null) {
            // The demo has no checkout. A shop with a checkout throws here, because the event may arrive before the
            // checkout commits the order.
            order = new Order(orderId);
            entityManager.persist(order);
        }
        return order;
    }

    private static <T> T readFields(CaurilEvent event, Class<T> type) {
        try {
            return event.object().as(type);
        } catch (JsonbException e) {
            throw new DoNotRetryException("A field of data.object has the wrong type", e);
        }
    }

    private static <T> T requireField(@Nullable T value, String fieldName) {
        if (value == null) {
            throw new DoNotRetryException("data.object has no " + fieldName);
        }
        return value;
    }

    public record PaymentFields(
            @Nullable String id,
            @Nullable String orderId,
            @Nullable BigDecimal amount,
            @Nullable String currency) {}

    public record RefundFields(
            @Nullable String id,
            @Nullable String paymentId,
            @Nullable BigDecimal amount) {}
}
