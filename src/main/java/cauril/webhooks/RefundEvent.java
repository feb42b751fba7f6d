package cauril.webhooks;

import cauril.webhooks.internal.json.EventContext;

/// An event about a refund. Observe this type to receive every event of the family.
public abstract sealed class RefundEvent extends CaurilEvent {
    private RefundEvent(EventContext context) {
        super(context);
    }

    /// `refund.pending`. A refund was started.
    public static final class Pending extends RefundEvent {
        Pending(EventContext context) {
            super(context);
        }
    }

    /// `refund.succeeded`. The refund is complete.
    public static final class Succeeded extends RefundEvent {
        Succeeded(EventContext context) {
            super(context);
        }
    }

    /// `refund.failed`. The refund failed.
    public static final class Failed extends RefundEvent {
        Failed(EventContext context) {
            super(context);
        }
    }
}
