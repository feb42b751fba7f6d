package cauril.webhooks.internal.store.dialect;

import static java.util.stream.Collectors.toMap;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.RowMapper;
import cauril.webhooks.internal.store.model.IncomingEvent;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/// The columns of `cauril_event` that are needed to create a job or to classify a duplicate.
///
/// @param key see [IncomingEvent#getKey()]
/// @param seq 0 for an id in `cauril_imported`, which has no other values
public record StoredEvent(String key, long seq, long receivedMillis, long bodyDigest) {
    static final String COLUMNS = "account, id, seq, received, digest";
    static final RowMapper<StoredEvent> ROW_MAPPER = row -> new StoredEvent(
            IncomingEvent.formatKey(row.getString(1), row.getString(2)),
            row.getLong(3),
            row.getLong(4),
            row.getLong(5));

    /// Returns the stored and imported events that have the id of one of `events`, in any account, by key. An id
    /// that is both counts as imported.
    public static Map<String, StoredEvent> findByIds(SqlSession session, List<IncomingEvent> events)
            throws SQLException {
        List<String> ids = events.stream().map(IncomingEvent::getEncodedId).toList();
        return ids.isEmpty()
                ? Map.of()
                : indexByKey(session.queryWithSessionSettings(
                        "SELECT " + COLUMNS + " FROM cauril_event WHERE id IN (?...)"
                                + " UNION ALL SELECT account, id, 0, 0, 0 FROM cauril_imported WHERE id IN (?...)",
                        ROW_MAPPER,
                        ids,
                        ids));
    }

    public boolean isImported() {
        return seq == 0;
    }

    static Map<String, StoredEvent> indexByKey(List<StoredEvent> rows) {
        return rows.stream()
                .collect(toMap(
                        StoredEvent::key, Function.identity(), (first, second) -> first.isImported() ? first : second));
    }
}
