package cauril.webhooks;

import cauril.webhooks.internal.json.EventContext;

/// An event about a payment. Observe this type to receive every event of the family.
public abstract sealed class PaymentEvent extends CaurilEvent {
    private PaymentEvent(EventContext context) {
        super(context);
    }

    /// `payment.created`. The payment exists and is not resolved yet.
    public static final class Created extends PaymentEvent {
        Created(EventContext context) {
            super(context);
        }
    }

    /// `payment.processing`. The payment is being processed.
    public static final class Processing extends PaymentEvent {
        Processing(EventContext context) {
            super(context);
        }
    }

    /// `payment.requires_action`. The customer must act, for example in 3-D Secure.
    public static final class RequiresAction extends PaymentEvent {
        RequiresAction(EventContext context) {
            super(context);
        }
    }

    /// `payment.succeeded`. The money was collected.
    public static final class Succeeded extends PaymentEvent {
        Succeeded(EventContext context) {
            super(context);
        }
    }

    /// `payment.failed`. The payment was declined or failed.
    public static final class Failed extends PaymentEvent {
        Failed(EventContext context) {
            super(context);
        }
    }

    /// `payment.canceled`. The payment was canceled.
    public static final class Canceled extends PaymentEvent {
        Canceled(EventContext context) {
            super(context);
        }
    }
}
