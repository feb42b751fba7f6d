package cauril.webhooks.internal.store.search;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.internal.routing.RoutedGroups;
import cauril.webhooks.internal.store.dialect.JobSql;
import cauril.webhooks.internal.store.dialect.SearchDialect;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.text.ExternalName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Reads events and their jobs by sequence number.
public final class EventLoader {
    /// The maximum length of a list parameter. MariaDB converts a list of 1,000 elements to a join.
    public static final int BATCH_SIZE = 500;

    private static final String COLUMNS = "e.seq, e.id, e.account, e.type, e.object_id, e.livemode, e.created,"
            + " e.received, CASE WHEN e.body IS NULL THEN 0 ELSE 1 END, e.object_key, " + JobSql.SORT_KEY_EXPRESSION
            + ", e.routed, w.state, w.group_id, w.type_code, w.after_id, w.attempts, w.failures, w.node, w.due, w.cause";

    private EventLoader() {}

    /// Returns the event `seq`, which must exist.
    public static EventRow loadEvent(SqlSession session, long seq) throws SQLException {
        return loadEvents(session, List.of(seq)).getFirst();
    }

    /// Returns the events in the order of `seqs`, which must all exist. An event and its jobs are from one
    /// snapshot.
    public static List<EventRow> loadEvents(SqlSession session, List<Long> seqs) throws SQLException {
        String query = "SELECT " + COLUMNS + " FROM cauril_event e "
                + SearchDialect.of(session).getJobJoinClause() + " WHERE e.seq IN (?...)";
        Map<Long, EventRow> eventsBySeq = new HashMap<>();
        for (List<Long> batch : splitIntoBatches(seqs)) {
            for (EventRow row : session.queryWithSessionSettings(query, EventLoader::mapRow, batch)) {
                eventsBySeq.merge(row.seq(), row, EventLoader::mergeJobs);
            }
        }
        return seqs.stream()
                .map(seq -> Objects.requireNonNull(eventsBySeq.get(seq)))
                .toList();
    }

    /// Splits `elements` into lists of at most [#BATCH_SIZE], none of which is empty.
    public static <T> List<List<T>> splitIntoBatches(Collection<T> elements) {
        return elements.stream().gather(Gatherers.windowFixed(BATCH_SIZE)).toList();
    }

    private static EventRow mergeJobs(EventRow first, EventRow second) {
        return first.withJobs(Stream.concat(first.jobs().stream(), second.jobs().stream())
                .sorted(Comparator.comparingInt(JobRow::groupId))
                .distinct()
                .toList());
    }

    private static EventRow mapRow(ResultSet row) throws SQLException {
        Long createdEpochNanos = getNullableLong(row, 7);
        return new EventRow(
                row.getLong(1),
                TextColumnCodec.decode(row.getString(2)),
                row.getString(3),
                TextColumnCodec.decode(row.getString(4)),
                TextColumnCodec.decodeNullable(row.getString(5)),
                row.getBoolean(6),
                createdEpochNanos == null ? null : Instant.EPOCH.plusNanos(createdEpochNanos),
                Instant.ofEpochMilli(row.getLong(8)),
                row.getInt(9) == 1,
                row.getLong(10),
                row.getLong(11),
                RoutedGroups.parse(row.getString(12)),
                row.getString(13) == null ? List.of() : List.of(mapJob(row)));
    }

    private static JobRow mapJob(ResultSet row) throws SQLException {
        Long dueMillis = getNullableLong(row, 20);
        return new JobRow(
                row.getInt(14),
                row.getInt(15),
                row.getInt(16),
                ExternalName.parse(EventState.class, row.getString(13)),
                row.getInt(17),
                row.getInt(18),
                row.getLong(19) > 0,
                dueMillis == null ? null : Instant.ofEpochMilli(dueMillis),
                TextColumnCodec.decodeNullable(row.getString(21)));
    }

    private static @Nullable Long getNullableLong(ResultSet row, int columnIndex) throws SQLException {
        long value = row.getLong(columnIndex);
        return row.wasNull() ? null : value;
    }
}
