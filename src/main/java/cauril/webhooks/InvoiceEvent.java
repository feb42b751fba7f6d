package cauril.webhooks;

import cauril.webhooks.internal.json.EventContext;

/// An event about an invoice. Observe this type to receive every event of the family.
public abstract sealed class InvoiceEvent extends CaurilEvent {
    private InvoiceEvent(EventContext context) {
        super(context);
    }

    /// `invoice.created`. A subscription period was invoiced.
    public static final class Created extends InvoiceEvent {
        Created(EventContext context) {
            super(context);
        }
    }

    /// `invoice.paid`. The invoice was collected.
    public static final class Paid extends InvoiceEvent {
        Paid(EventContext context) {
            super(context);
        }
    }

    /// `invoice.payment_failed`. Collecting the invoice failed.
    public static final class PaymentFailed extends InvoiceEvent {
        PaymentFailed(EventContext context) {
            super(context);
        }
    }
}
