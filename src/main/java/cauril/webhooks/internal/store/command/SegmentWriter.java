package cauril.webhooks.internal.store.command;

import cauril.webhooks.internal.routing.RoutedGroups;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.store.search.EventRow;
import cauril.webhooks.internal.store.search.EventSegments;
import cauril.webhooks.internal.store.search.EventSequenceSearch;
import cauril.webhooks.internal.store.search.ProgressCursor;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Maintains `cauril_segment`, which [EventSegments] reads. Every change holds the [AdminLock].
public final class SegmentWriter {
    private static final int MAX_SEGMENTS_PER_BATCH = 16;

    /// @param encodedType the type as [TextColumnCodec] encodes it
    private record SegmentKey(long firstSeq, String account, String encodedType, String routed) {}

    private SegmentWriter() {}

    /// Counts one batch of the segments that can get no further event. Returns whether more of them remain.
    public static boolean countNextSegments(SqlSession session) throws SQLException {
        long countedSeq = ProgressCursor.SEGMENTED.getSeq(session);
        long horizonSeq = EventSequenceSearch.findLastSeqBefore(
                session, EventSequenceSearch.getCommitHorizonMillis(session), countedSeq);
        long completeSeq = EventSegments.getFirstSeq(horizonSeq + 1) - 1;
        if (completeSeq <= countedSeq) {
            return false;
        }
        long batchEndSeq = EventSegments.getFirstSeq(countedSeq + 1)
                + (long) MAX_SEGMENTS_PER_BATCH * EventSegments.SEGMENT_SIZE
                - 1;
        long newCountedSeq = Math.min(completeSeq, batchEndSeq);
        AdminLock.runWithLock(session, _ -> {
            if (ProgressCursor.SEGMENTED.getSeq(session) == countedSeq) {
                long eventCount = countSegments(session, countedSeq, newCountedSeq);
                ProgressCursor.SEGMENTED.compareAndAdvance(session, countedSeq, newCountedSeq, eventCount);
            }
        });
        return newCountedSeq < completeSeq;
    }

    /// Sets `cauril_event.routed` of each event to its value in `newValues`, and moves the event's count.
    static void updateRoutedGroups(SqlSession session, Map<EventRow, RoutedGroups> newValues) throws SQLException {
        long countedSeq = newValues.isEmpty() ? 0 : ProgressCursor.SEGMENTED.getSeq(session);
        Map<String, List<Long>> seqsByValue = new HashMap<>();
        Map<SegmentKey, Long> increments = new HashMap<>();
        newValues.forEach((event, routed) -> {
            seqsByValue.computeIfAbsent(routed.toText(), _ -> new ArrayList<>()).add(event.seq());
            if (event.seq() <= countedSeq) {
                increments.merge(createKey(event, event.routed()), -1L, Long::sum);
                increments.merge(createKey(event, routed), 1L, Long::sum);
            }
        });
        for (Map.Entry<String, List<Long>> entry : seqsByValue.entrySet()) {
            session.executeUpdate(
                    "UPDATE cauril_event SET routed = ? WHERE seq IN (?...)", entry.getKey(), entry.getValue());
        }
        Map<SegmentKey, Long> newCounts = new HashMap<>();
        for (Map.Entry<SegmentKey, Long> entry : increments.entrySet()) {
            int rowCount = session.executeUpdate(
                    "UPDATE cauril_segment SET events = events + ? WHERE first_seq = ? AND account = ? AND type = ? AND routed = ?",
                    toParameters(entry));
            if (rowCount == 0) {
                newCounts.put(entry.getKey(), entry.getValue());
            }
        }
        insertCounts(session, newCounts.entrySet());
    }

    /// Returns the number of events with `afterSeq < seq <= lastSeq`.
    private static long countSegments(SqlSession session, long afterSeq, long lastSeq) throws SQLException {
        String firstSeq = "seq - mod(seq, " + EventSegments.SEGMENT_SIZE + ")";
        List<Map.Entry<SegmentKey, Long>> counts = session.queryRows(
                "SELECT " + firstSeq + ", account, type, routed, count(*) FROM cauril_event WHERE seq > ? AND seq <= ?"
                        + " GROUP BY " + firstSeq + ", account, type, routed",
                row -> Map.entry(
                        new SegmentKey(row.getLong(1), row.getString(2), row.getString(3), row.getString(4)),
                        row.getLong(5)),
                afterSeq,
                lastSeq);
        insertCounts(session, counts);
        return counts.stream().mapToLong(Map.Entry::getValue).sum();
    }

    private static void insertCounts(SqlSession session, Collection<Map.Entry<SegmentKey, Long>> counts)
            throws SQLException {
        RowInserter.insertRows(
                session,
                "cauril_segment (events, first_seq, account, type, routed)",
                counts.stream().map(SegmentWriter::toParameters).toList());
    }

    private static @Nullable Object[] toParameters(Map.Entry<SegmentKey, Long> count) {
        SegmentKey key = count.getKey();
        return SqlSession.toParameters(
                count.getValue(), key.firstSeq(), key.account(), key.encodedType(), key.routed());
    }

    private static SegmentKey createKey(EventRow event, RoutedGroups routed) {
        return new SegmentKey(
                EventSegments.getFirstSeq(event.seq()),
                event.account(),
                TextColumnCodec.encode(event.type()),
                routed.toText());
    }
}
