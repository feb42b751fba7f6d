package cauril.webhooks.bench.peer;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.NamedQuery;
import jakarta.persistence.Table;

/// An event in the inbox table of [PlainJpaPeer].
@Entity
@Table(name = "inbox")
@NamedQuery(name = "markDone", query = "UPDATE InboxRow r SET r.done = TRUE WHERE r.id = :id AND r.done = FALSE")
@NamedQuery(name = "findOverdue", query = "SELECT r FROM InboxRow r WHERE r.done = FALSE AND r.received < :before")
public class InboxRow {
    public static final String CREATE_TABLE_SQL = """
            CREATE TABLE inbox (id TEXT COLLATE "C" PRIMARY KEY, received BIGINT NOT NULL, done BOOLEAN NOT NULL, body BYTEA);
            CREATE INDEX ON inbox (received) WHERE NOT done""";

    @Id
    String id;

    long received = System.currentTimeMillis();
    boolean done;
    byte[] body;

    protected InboxRow() {}

    InboxRow(String id, byte[] body) {
        this.id = id;
        this.body = body;
    }
}
