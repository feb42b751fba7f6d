package cauril.webhooks.demo.shop;

import cauril.webhooks.DoNotRetryException;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// An order. Each update is a sum or a maximum, so the final state does not depend on the order of the events.
@Entity(name = "ShopOrder")
@Table(name = "shop_order")
@SuppressWarnings("UnusedVariable") // JPA reads the fields.
public class Order {
    @Id
    private String id;

    /// HSQLDB does not lock a row on a read. There, this optimistic lock fails a concurrent update, whose event is
    /// retried.
    @Version
    private long version;

    @Column(name = "paid")
    private BigDecimal paidAmount = BigDecimal.ZERO;

    @Column(name = "refunded")
    private BigDecimal refundedAmount = BigDecimal.ZERO;

    /// Null until a payment has succeeded.
    private @Nullable String currency;

    @Column(name = "progress")
    @Enumerated(EnumType.STRING)
    private PaymentStatus paymentStatus = PaymentStatus.OPEN;

    /// The `created_at` of the event that set `paymentStatus`, in epoch milliseconds.
    @Column(name = "progress_millis")
    private long paymentStatusMillis;

    protected Order() {}

    Order(String id) {
        this.id = id;
    }

    String getId() {
        return id;
    }

    /// Keeps the `status` with the latest `createdAt`. `stale()` cannot decide that, because an order may have several
    /// payments, and `stale()` compares only the events of one payment.
    void updatePaymentStatus(PaymentStatus status, Instant createdAt) {
        long millis = createdAt.toEpochMilli();
        if (millis > paymentStatusMillis || (millis == paymentStatusMillis && status.compareTo(paymentStatus) > 0)) {
            paymentStatus = status;
            paymentStatusMillis = millis;
        }
    }

    void addPayment(BigDecimal amount, String paymentCurrency) {
        if (currency != null && !currency.equals(paymentCurrency)) {
            throw new DoNotRetryException(
                    "data.object.currency differs from the currency of the order's earlier payment");
        }
        currency = paymentCurrency;
        paidAmount = paidAmount.add(amount);
    }

    void addRefund(BigDecimal amount) {
        refundedAmount = refundedAmount.add(amount);
    }

    /// Returns a text such as `order_1001 is paid (4990 USD)`.
    @Override
    public String toString() {
        if (currency == null) {
            return id + " is unpaid ("
                    + paymentStatus.name().toLowerCase(Locale.ROOT).replace('_', ' ') + ")";
        }
        String total = formatAmount(paidAmount) + " " + currency;
        if (refundedAmount.signum() == 0) {
            return id + " is paid (" + total + ")";
        }
        String refundStatus = refundedAmount.compareTo(paidAmount) < 0 ? "partly refunded" : "refunded";
        return id + " is " + refundStatus + " (" + formatAmount(refundedAmount) + " of " + total + ")";
    }

    private static String formatAmount(BigDecimal amount) {
        return amount.stripTrailingZeros().toPlainString();
    }
}
