package cauril.webhooks;

import cauril.webhooks.internal.json.EventContext;

/// An event about a subscription. Observe this type to receive every event of the family.
public abstract sealed class SubscriptionEvent extends CaurilEvent {
    private SubscriptionEvent(EventContext context) {
        super(context);
    }

    /// `subscription.created`. The subscription was created.
    public static final class Created extends SubscriptionEvent {
        Created(EventContext context) {
            super(context);
        }
    }

    /// `subscription.updated`. The plan, status or period of the subscription changed.
    public static final class Updated extends SubscriptionEvent {
        Updated(EventContext context) {
            super(context);
        }
    }

    /// `subscription.canceled`. The subscription was canceled.
    public static final class Canceled extends SubscriptionEvent {
        Canceled(EventContext context) {
            super(context);
        }
    }

    /// `subscription.past_due`. The charge for the current period failed.
    public static final class PastDue extends SubscriptionEvent {
        PastDue(EventContext context) {
            super(context);
        }
    }

    /// `subscription.unpaid`. Cauril no longer retries the charge.
    public static final class Unpaid extends SubscriptionEvent {
        Unpaid(EventContext context) {
            super(context);
        }
    }
}
