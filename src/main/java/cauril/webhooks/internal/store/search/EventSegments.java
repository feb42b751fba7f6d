package cauril.webhooks.internal.store.search;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/// Reads `cauril_segment`, which counts the events in each range of [#SEGMENT_SIZE] sequence numbers by `account`,
/// `type` and `routed`, up to [ProgressCursor#SEGMENTED].
///
/// It replaces indexes on those columns, which would slow down every insert. A `condition` refers only to these
/// columns of the alias `e`, so it applies to both `cauril_segment` and `cauril_event`.
public final class EventSegments {
    /// The value is part of the stored data, so it must not change.
    public static final int SEGMENT_SIZE = 2048;

    /// The condition for the events `e` that no segment counts yet. Without its upper bound, PostgreSQL estimates a
    /// third of the table and starts parallel workers.
    public static final String UNCOUNTED_CONDITION =
            "e.seq > (SELECT seq FROM cauril_bookmark WHERE name = 'segmented')"
                    + " AND e.seq <= (SELECT max(seq) FROM cauril_event)";

    private EventSegments() {}

    /// Returns the `first_seq` of the segment that contains `seq`.
    public static long getFirstSeq(long seq) {
        return seq - seq % SEGMENT_SIZE;
    }

    /// Returns the number of stored events.
    public static long countAllEvents(SqlSession session) throws SQLException {
        return session.queryLong("SELECT total + (SELECT count(*) FROM cauril_event e WHERE " + UNCOUNTED_CONDITION
                + ") FROM cauril_bookmark WHERE name = 'segmented'");
    }

    /// Returns the names of the accounts that have stored events.
    public static List<String> findAccounts(SqlSession session) throws SQLException {
        return session.queryWithSessionSettings(
                "SELECT e.account FROM cauril_segment e GROUP BY e.account UNION SELECT e.account FROM cauril_event e WHERE "
                        + UNCOUNTED_CONDITION + " GROUP BY e.account",
                SqlSession.STRING_COLUMN);
    }

    /// Returns the ranges, in ascending order, outside of which no event matches `condition`.
    static List<SeqRange> findRanges(SqlSession session, SqlCondition condition) throws SQLException {
        long countedSeq = ProgressCursor.SEGMENTED.getSeq(session);
        List<Long> firstSeqs = condition
                .and("e.events > 0 AND e.first_seq < ?", countedSeq)
                .queryRows(
                        session,
                        "SELECT DISTINCT e.first_seq FROM cauril_segment e WHERE %s ORDER BY 1",
                        SqlSession.LONG_COLUMN);
        List<SeqRange> ranges = new ArrayList<>();
        firstSeqs.forEach(firstSeq -> appendRange(ranges, new SeqRange(firstSeq, firstSeq + SEGMENT_SIZE - 1)));
        appendRange(ranges, SeqRange.ALL.keepAfter(countedSeq));
        return ranges;
    }

    /// Returns the number of events that the segments count for `condition`, up to `lastSeq`, the end of a segment.
    static long countEvents(SqlSession session, SqlCondition condition, long lastSeq) throws SQLException {
        return condition
                .and("e.first_seq < ?", lastSeq)
                .queryRows(session, "SELECT sum(e.events) FROM cauril_segment e WHERE %s", SqlSession.LONG_COLUMN)
                .getFirst();
    }

    private static void appendRange(List<SeqRange> ranges, SeqRange range) {
        boolean adjacent = !ranges.isEmpty() && ranges.getLast().last() + 1 == range.first();
        ranges.add(adjacent ? new SeqRange(ranges.removeLast().first(), range.last()) : range);
    }
}
