package cauril.webhooks;

import cauril.webhooks.internal.json.EventContext;
import cauril.webhooks.internal.text.LogSanitizer;
import java.time.Instant;
import java.util.Optional;

/// An event that Cauril signed and that is committed to the inbox. Observe one type, one family or this class.
///
/// The observers of one `@ObserverGroup` share one JTA transaction, which commits once per event. If one of them
/// throws, the transaction is rolled back and that group is retried later. Effects outside that transaction happen at
/// least once.
public abstract sealed class CaurilEvent
        permits PaymentEvent, RefundEvent, SubscriptionEvent, InvoiceEvent, ProviderConnectionEvent, UnknownEvent {
    private final EventContext context;
    private final DataObject object;

    CaurilEvent(EventContext context) {
        this.context = context;
        this.object = new DataObject(context.envelope().objectId(), context.body());
    }

    /// Returns the `id` of the signed body. It is the same in every delivery of this event.
    public final String id() {
        return context.envelope().id();
    }

    /// Returns the name of the account whose endpoint received this event: `default`, or a name in
    /// `cauril.webhook.accounts`. An [#id()] is unique only within its account.
    public final String account() {
        return context.account();
    }

    /// Returns the `type` as sent, such as `payment.succeeded`.
    public final String type() {
        return context.envelope().type();
    }

    /// Returns the `api_version` as sent. Every version is accepted.
    public final Optional<String> apiVersion() {
        return Optional.ofNullable(context.envelope().apiVersion());
    }

    /// Returns true if `livemode` is `true`, `"true"`, `1` or `"1"`, or if the body has no such key. Any other value,
    /// including null, is test mode.
    public final boolean livemode() {
        return context.envelope().livemode();
    }

    /// Returns `created_at` if it is ISO-8601 with an offset, epoch seconds or epoch milliseconds. The result is
    /// empty for an ambiguous value.
    public final Optional<Instant> createdAt() {
        return Optional.ofNullable(context.envelope().createdAt());
    }

    /// Returns `data.object`, the resource that the event is about.
    public final DataObject object() {
        return object;
    }

    /// Returns the number of the running attempt. The first attempt is 1.
    public final int attempt() {
        return context.attempt();
    }

    /// Returns whether a later event of the same object is already done. Events with the same `created_at` are
    /// ordered by the life cycle of their types: `payment.succeeded` is later than `payment.processing`. The result
    /// is false if the event has no object id or no `created_at`.
    ///
    /// Use it in observers that copy the state of an object; it is not a reason to ignore an event. The first call
    /// runs one query.
    public final boolean stale() {
        return context.staleCheck().getAsBoolean();
    }

    /// Returns a copy of the signed bytes.
    public final byte[] rawBody() {
        return context.body().copyBytes();
    }

    /// Returns only the type and the id, so that an event is safe to log.
    @Override
    public final String toString() {
        return LogSanitizer.sanitize(type()) + " " + LogSanitizer.sanitize(id());
    }
}
