package cauril.webhooks.faults.soak;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/// One call of an observer of the soak test. `event_id` has no unique key, so a second commit appears as a second row.
@Entity
@Table(name = "group_run")
public class GroupRun {
    public static final String CREATE_TABLE_SQL = """
            CREATE TABLE IF NOT EXISTS group_run (
                id VARCHAR(36) PRIMARY KEY, observer VARCHAR(16), event_id VARCHAR(255), object_id VARCHAR(255),
                started BIGINT, ended BIGINT)""";

    @Id
    String id;

    String observer;

    @Column(name = "event_id")
    String eventId;

    @Column(name = "object_id")
    String objectId;

    /// Microseconds since the epoch.
    long started;

    /// Microseconds since the epoch.
    long ended;
}
