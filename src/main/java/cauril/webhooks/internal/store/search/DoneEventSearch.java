package cauril.webhooks.internal.store.search;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/// Finds done events behind a backlog. It skips each of the [EventSegments] in which every event has an unfinished
/// job: counting those jobs reads only their primary key, which is much faster than one lookup for each event.
///
/// @param groupId the group whose job must be done, or `Group.NO_ID` for all jobs
/// @param scan finds the done events in a range
record DoneEventSearch(SqlSession session, int groupId, IndexScan scan) {
    private static final long UNCOUNTED = -1;

    private record Segment(SeqRange range, long eventCount) {}

    /// Returns the first `limit` matching events in `bounds`.
    List<Long> findSeqs(SeqRange bounds, SeqRange.Order order, int limit) throws SQLException {
        List<Long> seqs = new ArrayList<>();
        for (Segment segment : order.applyTo(findSegments())) {
            SeqRange range = segment.range().intersect(bounds);
            if (seqs.size() < limit && !range.isEmpty() && mayHaveDoneEvent(segment)) {
                seqs.addAll(scan.findSeqs(session, range, order, limit - seqs.size()));
            }
        }
        return seqs;
    }

    /// Returns the segments in ascending order, followed by the events that no segment counts yet.
    private List<Segment> findSegments() throws SQLException {
        long countedSeq = ProgressCursor.SEGMENTED.getSeq(session);
        List<Segment> segments = new ArrayList<>(QueryConditions.createRoutedCondition(groupId)
                .and("e.first_seq < ?", countedSeq)
                .queryRows(
                        session,
                        "SELECT e.first_seq, sum(e.events) FROM cauril_segment e WHERE %s GROUP BY e.first_seq ORDER BY 1",
                        row -> new Segment(
                                new SeqRange(row.getLong(1), row.getLong(1) + EventSegments.SEGMENT_SIZE - 1),
                                row.getLong(2))));
        segments.add(new Segment(SeqRange.ALL.keepAfter(countedSeq), UNCOUNTED));
        return segments;
    }

    private boolean mayHaveDoneEvent(Segment segment) throws SQLException {
        return segment.eventCount() == UNCOUNTED || countUnfinishedEvents(segment.range()) < segment.eventCount();
    }

    /// One statement per segment, because MySQL and MariaDB read the whole index for a correlated range.
    private long countUnfinishedEvents(SeqRange range) throws SQLException {
        return QueryConditions.createGroupCondition(groupId)
                .andInRange("w.seq", range)
                .queryRows(session, "SELECT count(DISTINCT w.seq) FROM cauril_job w WHERE %s", SqlSession.LONG_COLUMN)
                .getFirst();
    }
}
