package cauril.webhooks.internal.store.search;

import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A row of `cauril_event`, which is kept indefinitely. The body is not mapped, so that a lookup never loads it.
/// Rows are inserted with SQL, because one statement inserts a batch.
@Entity(name = "CaurilInboxEvent")
@Table(name = "cauril_event")
public class EventEntity {
    @Id
    @Column(name = "seq")
    private long seq;

    @Column(name = "id")
    private String id;

    @Column(name = "account")
    private String account;

    @Column(name = "type")
    private String type;

    @Column(name = "object_id")
    private @Nullable String objectId;

    @Column(name = "object_key")
    private long objectKey;

    @Column(name = "livemode")
    private boolean livemode;

    @Column(name = "created")
    private @Nullable Long createdEpochNanos;

    @Column(name = "received")
    private long receivedMillis;

    protected EventEntity() {}

    public String getId() {
        return TextColumnCodec.decode(id);
    }

    /// Returns the sequence number, which identifies the event in the other tables.
    public long getSeq() {
        return seq;
    }

    public String getAccount() {
        return account;
    }

    public String getType() {
        return TextColumnCodec.decode(type);
    }

    /// Returns the first 255 code points of `data.object.id`.
    public Optional<String> getObjectId() {
        return Optional.ofNullable(objectId).map(TextColumnCodec::decode);
    }

    public long getObjectKey() {
        return objectKey;
    }

    public boolean isLivemode() {
        return livemode;
    }

    public Optional<Instant> getCreatedAt() {
        return Optional.ofNullable(createdEpochNanos).map(Instant.EPOCH::plusNanos);
    }

    public Instant getReceivedAt() {
        return Instant.ofEpochMilli(receivedMillis);
    }
}
