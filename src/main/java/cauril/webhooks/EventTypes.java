package cauril.webhooks;

import static java.util.stream.Collectors.toUnmodifiableMap;

import cauril.webhooks.internal.json.EventContext;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/// Maps each event type that Cauril documents to its class.
public final class EventTypes {
    private record TypeMapping(
            String name, Class<? extends CaurilEvent> eventClass, Function<EventContext, CaurilEvent> constructor) {}

    private static final List<TypeMapping> MAPPINGS = List.of(
            new TypeMapping("payment.created", PaymentEvent.Created.class, PaymentEvent.Created::new),
            new TypeMapping("payment.processing", PaymentEvent.Processing.class, PaymentEvent.Processing::new),
            new TypeMapping(
                    "payment.requires_action", PaymentEvent.RequiresAction.class, PaymentEvent.RequiresAction::new),
            new TypeMapping("payment.succeeded", PaymentEvent.Succeeded.class, PaymentEvent.Succeeded::new),
            new TypeMapping("payment.failed", PaymentEvent.Failed.class, PaymentEvent.Failed::new),
            new TypeMapping("payment.canceled", PaymentEvent.Canceled.class, PaymentEvent.Canceled::new),
            new TypeMapping("refund.pending", RefundEvent.Pending.class, RefundEvent.Pending::new),
            new TypeMapping("refund.succeeded", RefundEvent.Succeeded.class, RefundEvent.Succeeded::new),
            new TypeMapping("refund.failed", RefundEvent.Failed.class, RefundEvent.Failed::new),
            new TypeMapping("subscription.created", SubscriptionEvent.Created.class, SubscriptionEvent.Created::new),
            new TypeMapping("subscription.updated", SubscriptionEvent.Updated.class, SubscriptionEvent.Updated::new),
            new TypeMapping("subscription.canceled", SubscriptionEvent.Canceled.class, SubscriptionEvent.Canceled::new),
            new TypeMapping("subscription.past_due", SubscriptionEvent.PastDue.class, SubscriptionEvent.PastDue::new),
            new TypeMapping("subscription.unpaid", SubscriptionEvent.Unpaid.class, SubscriptionEvent.Unpaid::new),
            new TypeMapping("invoice.created", InvoiceEvent.Created.class, InvoiceEvent.Created::new),
            new TypeMapping("invoice.paid", InvoiceEvent.Paid.class, InvoiceEvent.Paid::new),
            new TypeMapping(
                    "invoice.payment_failed", InvoiceEvent.PaymentFailed.class, InvoiceEvent.PaymentFailed::new),
            new TypeMapping(
                    "provider_connection.error",
                    ProviderConnectionEvent.Errored.class,
                    ProviderConnectionEvent.Errored::new));

    private static final Map<String, Function<EventContext, CaurilEvent>> CONSTRUCTORS_BY_NAME =
            MAPPINGS.stream().collect(toUnmodifiableMap(TypeMapping::name, TypeMapping::constructor));

    private EventTypes() {}

    /// Returns the documented type names, such as `payment.succeeded`, that an observer of `observedClass` receives.
    public static List<String> namesOf(Class<? extends CaurilEvent> observedClass) {
        return MAPPINGS.stream()
                .filter(mapping -> observedClass.isAssignableFrom(mapping.eventClass()))
                .map(TypeMapping::name)
                .toList();
    }

    /// Internal: this method can change in any release. Tests build events with `cauril.webhooks.testing.TestEvent`.
    public static CaurilEvent create(EventContext context) {
        return CONSTRUCTORS_BY_NAME
                .getOrDefault(context.envelope().type(), UnknownEvent::new)
                .apply(context);
    }
}
