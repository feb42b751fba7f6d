package cauril.webhooks.bench.host;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/// `event_id` has no unique constraint, so that an event that is processed twice produces two rows.
@Entity
@Table(name = "shipment")
public class Shipment {
    public static final String CREATE_TABLE_SQL =
            "CREATE TABLE shipment (id BIGINT PRIMARY KEY, event_id VARCHAR(64), object_id VARCHAR(64))";

    @Id
    long id;

    @Column(name = "event_id")
    String eventId;

    @Column(name = "object_id")
    String objectId;

    protected Shipment() {}

    Shipment(long id, String eventId, String objectId) {
        this.id = id;
        this.eventId = eventId;
        this.objectId = objectId;
    }
}
