package cauril.webhooks.internal.store.report;

import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.InboxStats;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.search.ClusterState;
import cauril.webhooks.internal.store.search.EventFinder;
import cauril.webhooks.internal.store.search.EventRow;
import cauril.webhooks.internal.store.search.EventSegments;
import cauril.webhooks.internal.store.search.QueryConditions;
import cauril.webhooks.internal.text.ExternalName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Counts the events in each state. Done events are not scanned: their count is the total from [EventSegments]
/// minus the other states. The counts by state are from one statement, so they add up.
public final class StatsQuery {
    private static final int TOTAL_ROW = -1;
    private static final int CONFLICTS_ROW = -2;
    private static final int PENDING_ROW = EventRow.STATE_PRECEDENCE.indexOf(EventState.PENDING);

    /// One row for each event that is not done. `state_index` is its index in [EventRow#STATE_PRECEDENCE].
    private static final String UNFINISHED_EVENTS = """
            (SELECT w.seq, min(CASE w.state %s END) AS state_index, max(CASE WHEN %s THEN 1 ELSE 0 END) AS failing,
                    max(CASE WHEN w.node > 0 THEN 1 ELSE 0 END) AS running, min(w.due) AS due
             FROM cauril_job w GROUP BY w.seq) u""".formatted(
                    EventRow.STATE_PRECEDENCE.stream()
                            .map(state -> "WHEN '" + ExternalName.format(state) + "' THEN "
                                    + EventRow.STATE_PRECEDENCE.indexOf(state))
                            .collect(Collectors.joining(" ")),
                    QueryConditions.FAILING_CONDITION);

    private static final String STATS_QUERY =
            """
            SELECT state_index, count(*), sum(failing), sum(running), min(seq), min(due) FROM %1$s GROUP BY state_index
            UNION ALL SELECT %2$d, total, 0, 0, 0, 0 FROM cauril_bookmark WHERE name = 'segmented'
            UNION ALL SELECT %2$d, count(*), 0, 0, 0, 0 FROM cauril_event e WHERE %4$s
            UNION ALL SELECT %3$d, count(DISTINCT seq), 0, 0, 0, 0 FROM cauril_conflict""".formatted(UNFINISHED_EVENTS, TOTAL_ROW, CONFLICTS_ROW, EventSegments.UNCOUNTED_CONDITION);

    /// The outer query sums the segments, because HSQLDB fails on a union of its `BIGINT` and `DECIMAL` aggregates.
    private static final String ACCOUNTS_QUERY =
            """
            SELECT state_index, sum(event_count), account FROM (
                SELECT u.state_index, count(*) AS event_count, e.account
                FROM %1$s JOIN cauril_event e ON e.seq = u.seq + 0 GROUP BY u.state_index, e.account
                UNION ALL SELECT %2$d, count(*), e.account FROM cauril_event e WHERE %3$s GROUP BY e.account
                UNION ALL SELECT %2$d, e.events, e.account FROM cauril_segment e) counts
            GROUP BY state_index, account""".formatted(UNFINISHED_EVENTS, TOTAL_ROW, EventSegments.UNCOUNTED_CONDITION);

    /// @param label an index of [EventRow#STATE_PRECEDENCE], [#TOTAL_ROW] or [#CONFLICTS_ROW]
    private record Count(int label, long eventCount) {}

    /// @param minDueMillis 0 if no job is scheduled
    private record Row(Count count, long failingCount, long runningCount, long minSeq, long minDueMillis) {}

    private StatsQuery() {}

    public static InboxStats getStats(SqlSession session) throws SQLException {
        List<Row> rows = session.queryWithSessionSettings(
                STATS_QUERY,
                row -> new Row(mapCount(row), row.getLong(3), row.getLong(4), row.getLong(5), row.getLong(6)));
        Ages ages = Ages.read(session);
        return new InboxStats(
                countByState(rows.stream().map(Row::count).toList()),
                sumValues(rows, PENDING_ROW, Row::failingCount),
                sumValues(rows, PENDING_ROW, Row::runningCount),
                sumValues(rows, CONFLICTS_ROW, row -> row.count().eventCount()),
                EventFinder.countEvents(session, EventQuery.all().withObserved(false), Integer.MAX_VALUE),
                ages.getOldestEventAge(rows.stream()
                        .filter(row -> row.count().label() == PENDING_ROW)
                        .mapToLong(Row::minSeq)),
                ages.getMaxDelay(rows.stream().mapToLong(Row::minDueMillis)),
                ClusterState.read(session).pauses());
    }

    /// Returns the numbers of events of each account that has any, sorted by account.
    public static Map<String, Map<EventState, Long>> getAccountCounts(SqlSession session) throws SQLException {
        return session
                .queryWithSessionSettings(ACCOUNTS_QUERY, row -> Map.entry(row.getString(3), mapCount(row)))
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey,
                        TreeMap::new,
                        Collectors.mapping(
                                Map.Entry::getValue,
                                Collectors.collectingAndThen(Collectors.toList(), StatsQuery::countByState))));
    }

    private static Map<EventState, Long> countByState(List<Count> counts) {
        Map<EventState, Long> countByState = new EnumMap<>(EventState.class);
        Stream.of(EventState.values()).forEach(state -> countByState.put(state, 0L));
        for (Count count : counts) {
            if (count.label() == TOTAL_ROW) {
                countByState.merge(EventState.DONE, count.eventCount(), Long::sum);
            } else if (count.label() != CONFLICTS_ROW) {
                countByState.put(EventRow.STATE_PRECEDENCE.get(count.label()), count.eventCount());
                countByState.merge(EventState.DONE, -count.eventCount(), Long::sum);
            }
        }
        countByState.merge(EventState.DONE, 0L, Math::max);
        return countByState;
    }

    private static Count mapCount(ResultSet row) throws SQLException {
        return new Count(row.getInt(1), row.getLong(2));
    }

    private static long sumValues(List<Row> rows, int label, ToLongFunction<Row> value) {
        return rows.stream()
                .filter(row -> row.count().label() == label)
                .mapToLong(value)
                .sum();
    }
}
