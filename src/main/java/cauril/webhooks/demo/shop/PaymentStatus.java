package cauril.webhooks.demo.shop;

import cauril.webhooks.PaymentEvent;

/// The status of the payment of an unpaid order. The names of the constants are stored in `shop_order.progress`.
/// If two events have the same `created_at`, the constant that is declared later takes precedence.
public enum PaymentStatus {
    OPEN,
    AWAITING_CUSTOMER,
    PROCESSING,
    FAILED,
    CANCELED;

    static PaymentStatus of(PaymentEvent event) {
        return switch (event) {
            case PaymentEvent.Created _, PaymentEvent.Succeeded _ -> OPEN;
            case PaymentEvent.RequiresAction _ -> AWAITING_CUSTOMER;
            case PaymentEvent.Processing _ -> PROCESSING;
            case PaymentEvent.Failed _ -> FAILED;
            case PaymentEvent.Canceled _ -> CANCELED;
        };
    }
}
