package cauril.webhooks.testing;

import static cauril.webhooks.testing.JsonValues.toJsonValue;
import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.EventTypes;
import cauril.webhooks.UnknownEvent;
import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.config.Names;
import cauril.webhooks.internal.json.EventBody;
import cauril.webhooks.internal.json.EventContext;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// An event for a test. Call [#build()] to pass it to an observer, or send it with a [TestSender].
///
/// ```java
/// shop.markPaid(TestEvent.of(PaymentEvent.Succeeded.class).with("order_id", "order_7").build());
/// ```
///
/// The defaults are a random id, the current time, `livemode` false and a sample object. This project defines the
/// fields of the sample, not Cauril. Instances are immutable: each setter returns a modified copy, and an instance
/// that is sent twice is a duplicate.
///
/// @param <E> the event class that observers receive
public final class TestEvent<E extends CaurilEvent> {
    private final Class<E> eventClass;
    private final JsonObject json;
    private final String account;
    private final int attempt;
    private final boolean stale;

    private TestEvent(Class<E> eventClass, JsonObject json, String account, int attempt, boolean stale) {
        this.eventClass = eventClass;
        this.json = json;
        this.account = account;
        this.attempt = attempt;
        this.stale = stale;
    }

    /// Creates an event of the class `type`, such as `PaymentEvent.Succeeded.class`.
    ///
    /// @throws IllegalArgumentException if `type` represents several event types
    public static <E extends CaurilEvent> TestEvent<E> of(Class<E> type) {
        List<String> typeNames = type == UnknownEvent.class ? List.of("example.unknown") : EventTypes.namesOf(type);
        if (typeNames.size() != 1) {
            throw new IllegalArgumentException(type.getSimpleName()
                    + " represents several event types. Pass the class of one, such as PaymentEvent.Succeeded.class.");
        }
        return createSample(type, typeNames.getFirst());
    }

    /// Creates an event with the name `type`, such as `"payment.succeeded"`. A name that Cauril does not document
    /// creates an [UnknownEvent].
    public static TestEvent<CaurilEvent> of(String type) {
        return createSample(CaurilEvent.class, type);
    }

    private static <E extends CaurilEvent> TestEvent<E> createSample(Class<E> eventClass, String type) {
        String id =
                "evt_" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        JsonObject json = JsonValues.PROVIDER
                .createObjectBuilder()
                .add("id", id)
                .add("type", type)
                .add("api_version", "sample")
                .add("created_at", Instant.now().truncatedTo(ChronoUnit.MILLIS).toString())
                .add("livemode", false)
                .add("data", JsonValues.PROVIDER.createObjectBuilder().add("object", SampleObjects.getSample(type)))
                .build();
        return new TestEvent<>(eventClass, json, Account.DEFAULT_NAME, 1, false);
    }

    /// Returns the event id.
    public String id() {
        return json.getString("id");
    }

    /// Sets the event id. [#objectId] sets the id of the object.
    public TestEvent<E> id(String id) {
        return setValue("id", toJsonValue(id));
    }

    /// Sets `created_at`, in ISO-8601 format.
    public TestEvent<E> createdAt(Instant createdAt) {
        return setValue("created_at", toJsonValue(createdAt.toString()));
    }

    /// Sets `api_version`.
    public TestEvent<E> apiVersion(String apiVersion) {
        return setValue("api_version", toJsonValue(apiVersion));
    }

    /// Sets `livemode`. A receiver in the default mode runs observers only if it is true.
    public TestEvent<E> livemode(boolean livemode) {
        return setValue("livemode", toJsonValue(livemode));
    }

    /// Replaces `data.object` with the JSON object in the text `json`.
    public TestEvent<E> object(String json) {
        return object(JsonValues.parseObject(json));
    }

    /// Replaces `data.object` with `object`.
    public TestEvent<E> object(JsonObject object) {
        return setValue("data.object", object);
    }

    /// Sets `data.object.id`.
    public TestEvent<E> objectId(String id) {
        return with("id", id);
    }

    /// Sets a field of `data.object`.
    ///
    /// @param path JSON keys and array indexes, separated by dots: `order_id`, `payer.email`, `items.0.sku`
    /// @param value a string, number, boolean, map, collection, [JsonValue] or null
    public TestEvent<E> with(String path, @Nullable Object value) {
        return setValue("data.object." + path, toJsonValue(value));
    }

    /// Removes the field at `path` from `data.object`.
    public TestEvent<E> without(String path) {
        return setValue("data.object." + path, null);
    }

    /// Sets the result of [CaurilEvent#account()], which is `default` otherwise. It is not part of the body: a
    /// receiver takes the account from the URL of the [TestSender].
    public TestEvent<E> account(String account) {
        if (!Names.isValid(account)) {
            throw new IllegalArgumentException("account is '" + account + "'. A name has " + Names.FORMAT + ".");
        }
        return new TestEvent<>(eventClass, json, account, attempt, stale);
    }

    /// Sets the result of [CaurilEvent#attempt()]. It is not part of the body.
    public TestEvent<E> attempt(int attempt) {
        if (attempt < 1) {
            throw new IllegalArgumentException("attempt is " + attempt + ", expected 1 or more.");
        }
        return new TestEvent<>(eventClass, json, account, attempt, stale);
    }

    /// Sets the result of [CaurilEvent#stale()]. It is not part of the body.
    public TestEvent<E> stale(boolean stale) {
        return new TestEvent<>(eventClass, json, account, attempt, stale);
    }

    /// Returns the bytes that a sender signs and posts.
    public byte[] body() {
        return json.toString().getBytes(UTF_8);
    }

    /// Returns the event as an observer receives it. [#body()] is parsed by the same code as in the receiver.
    public E build() {
        EventBody body = new EventBody(body());
        return eventClass.cast(
                EventTypes.create(new EventContext(account, body.parseEnvelope(), body, attempt, () -> stale)));
    }

    private TestEvent<E> setValue(String path, @Nullable JsonValue value) {
        return new TestEvent<>(eventClass, JsonValues.setValue(json, path, value), account, attempt, stale);
    }
}
