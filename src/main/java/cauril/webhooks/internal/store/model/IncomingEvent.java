package cauril.webhooks.internal.store.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.json.Envelope;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// A verified event before its insert, with the column values that are derived from it.
public final class IncomingEvent {
    private static final long NANOS_PER_SECOND = 1_000_000_000L;
    private static final long MAX_EPOCH_SECONDS = Long.MAX_VALUE / NANOS_PER_SECOND - 1;

    private final Envelope envelope;
    private final byte[] body;
    private final boolean skipped;
    private final String account;
    private final @Nullable String traceParent;
    private final String key;
    private final int typeCode;
    private final long objectKey;
    private final long bodyDigest;
    private final String encodedId;
    private final String encodedType;
    private final @Nullable String encodedObjectId;
    private final @Nullable Long createdEpochNanos;

    /// Computes the hashes on the request thread, so that they do not delay the thread that commits for all
    /// requests.
    ///
    /// @param skipped whether the event's `livemode` does not match `cauril.webhook.mode`
    /// @param traceParent the W3C trace context of the request, or null if it is not traced
    public IncomingEvent(
            Envelope envelope, byte[] body, boolean skipped, String account, @Nullable String traceParent) {
        this.envelope = envelope;
        this.body = body;
        this.skipped = skipped;
        this.encodedId = TextColumnCodec.encode(envelope.id());
        this.account = account;
        this.traceParent = traceParent;
        this.key = formatKey(account, encodedId);
        this.typeCode = TypeCodes.toCode(envelope.type());
        this.encodedType = TextColumnCodec.encode(envelope.type());
        this.encodedObjectId =
                envelope.objectId() == null ? null : TextColumnCodec.encodeTruncated(envelope.objectId());
        this.createdEpochNanos = envelope.createdAt() == null ? null : toEpochNanos(envelope.createdAt());
        this.bodyDigest = computeHash(body);
        this.objectKey = computeHash(TextColumnCodec.encode(formatAccountPrefix(account) + formatObjectName(envelope))
                .getBytes(UTF_8));
    }

    /// Returns the result of [#getKey()] for a stored event. An account name contains no space.
    public static String formatKey(String account, String encodedId) {
        return account + " " + encodedId;
    }

    /// Returns the text that is equal for an event and its duplicates.
    public String getKey() {
        return key;
    }

    public String getAccount() {
        return account;
    }

    public @Nullable String getTraceParent() {
        return traceParent;
    }

    public int getTypeCode() {
        return typeCode;
    }

    public Envelope getEnvelope() {
        return envelope;
    }

    public byte[] getBody() {
        return body;
    }

    public boolean isSkipped() {
        return skipped;
    }

    /// Returns the key that all events of one object share. An event without `data.object.id` has a key of its own.
    public long getObjectKey() {
        return objectKey;
    }

    /// Returns the first 8 bytes of the body's SHA-256.
    public long getBodyDigest() {
        return bodyDigest;
    }

    /// Returns the event id as [TextColumnCodec] encodes it.
    public String getEncodedId() {
        return encodedId;
    }

    public String getEncodedType() {
        return encodedType;
    }

    public @Nullable String getEncodedObjectId() {
        return encodedObjectId;
    }

    public @Nullable Long getCreatedEpochNanos() {
        return createdEpochNanos;
    }

    /// Returns the position among the events of its object, or null if `created_at` is missing. See
    /// [LifecycleOrder].
    public @Nullable Long getSortKey() {
        return createdEpochNanos == null ? null : createdEpochNanos + LifecycleOrder.getRank(envelope.type());
    }

    public EventState getInitialState() {
        return skipped ? EventState.SKIPPED : EventState.PENDING;
    }

    /// Converts `instant` to the value of the `created` column, with its seconds clamped so that it fits a `long`.
    public static long toEpochNanos(Instant instant) {
        return Math.clamp(instant.getEpochSecond(), -MAX_EPOCH_SECONDS, MAX_EPOCH_SECONDS) * NANOS_PER_SECOND
                + instant.getNano();
    }

    // The stored object_key is the hash of this prefix and the object name. Neither the texts nor the hash function
    // may change.
    private static String formatAccountPrefix(String account) {
        return account.equals(Account.DEFAULT_NAME) ? "" : "account." + account + ".";
    }

    private static String formatObjectName(Envelope envelope) {
        if (envelope.objectId() == null) {
            return "event." + envelope.id();
        }
        int dotIndex = envelope.type().indexOf('.');
        String resourceType = dotIndex < 0 ? envelope.type() : envelope.type().substring(0, dotIndex);
        return (envelope.livemode() ? "live." : "test.") + resourceType + "." + envelope.objectId();
    }

    private static long computeHash(byte[] bytes) {
        try {
            return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(bytes))
                    .getLong();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("The JDK does not provide the required algorithm SHA-256", e);
        }
    }
}
