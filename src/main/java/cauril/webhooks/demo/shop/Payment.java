package cauril.webhooks.demo.shop;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/// A payment for which the shop has received an event. It maps the `payment_id` of a refund to an order.
@Entity
@Table(name = "shop_payment")
@SuppressWarnings("UnusedVariable") // JPA reads the fields.
public class Payment {
    @Id
    private String id;

    @Column(name = "order_id")
    private String orderId;

    private boolean collected;

    protected Payment() {}

    Payment(String id, String orderId) {
        this.id = id;
        this.orderId = orderId;
    }

    String getOrderId() {
        return orderId;
    }

    /// Returns true only on the first call. Each event commits once, but two events with different ids may refer to the
    /// same payment.
    boolean markCollected() {
        boolean wasCollected = collected;
        collected = true;
        return !wasCollected;
    }
}
