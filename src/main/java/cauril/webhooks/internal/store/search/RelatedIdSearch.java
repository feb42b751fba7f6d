package cauril.webhooks.internal.store.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.internal.store.dialect.SearchDialect;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/// Finds the events that have an id as `data.object.id` or among their [RelatedIds].
///
/// `cauril_related` covers the events up to [ProgressCursor#RELATED]. The bodies of later events are searched
/// directly, so the result never depends on the progress of the index.
final class RelatedIdSearch {
    /// Limits the duration of one statement that searches bodies.
    private static final int MAX_SEQS_PER_STATEMENT = 50_000;

    private final SqlSession session;
    private final String id;
    private final SqlCondition eventCondition;

    /// @param eventCondition the other criteria, for the event `e`
    RelatedIdSearch(SqlSession session, String id, SqlCondition eventCondition) {
        this.session = session;
        this.id = id;
        this.eventCondition = eventCondition;
    }

    /// Returns the first `limit` matching events in `range`.
    List<Long> findSeqs(SeqRange range, SeqRange.Order order, int limit) throws SQLException {
        // Read first, so that an event that is indexed during this search is found in its body.
        long indexedSeq = ProgressCursor.RELATED.getSeq(session);
        IndexScan objectScan = new IndexScan(
                "cauril_event e",
                "e.seq + 0",
                null,
                eventCondition.andText("e.object_id = ?", id),
                List.of(SeqRange.ALL));
        IndexScan relatedScan = new IndexScan(
                "cauril_related r",
                "r.seq",
                SearchDialect.of(session).requiresTypeInOrderBy() ? "r.id_hash" : null,
                SqlCondition.of("r.id_hash = ?", RelatedIds.computeHash(id))
                        .and(eventCondition.embedIn(
                                "(SELECT count(*) FROM cauril_event e WHERE e.seq = r.seq AND %s) > 0")),
                List.of(SeqRange.ALL));

        Set<Long> seqs = new TreeSet<>(objectScan.findSeqs(session, range, order, limit));
        seqs.addAll(relatedScan.findSeqs(session, range, order, limit));
        SeqRange unindexedRange = range.keepAfter(indexedSeq).keepBefore(EventSequenceSearch.getLastSeq(session) + 1);
        seqs.addAll(searchBodies(unindexedRange, order, limit));
        return order.applyTo(List.copyOf(seqs)).stream().limit(limit).toList();
    }

    /// Returns at least the first `limit` matching events in `range`.
    private List<Long> searchBodies(SeqRange range, SeqRange.Order order, int limit) throws SQLException {
        // Only a body that has the id's bytes or an escape sequence can have the id. The others are not transferred.
        String containsBytes = "position(? IN e.body) > 0";
        SqlCondition candidateCondition = eventCondition.and(
                "(" + containsBytes + " OR " + containsBytes + ")", id.getBytes(UTF_8), new byte[] {'\\'});
        List<Long> seqs = new ArrayList<>();
        SeqRange remaining = range;
        while (RelatedIds.isValidId(id) && !remaining.isEmpty() && seqs.size() < limit) {
            long endSeq = order == SeqRange.Order.OLDEST_FIRST
                    ? remaining.first() + MAX_SEQS_PER_STATEMENT
                    : remaining.last() - MAX_SEQS_PER_STATEMENT;
            SeqRange window = order == SeqRange.Order.OLDEST_FIRST
                    ? remaining.keepBefore(endSeq + 1)
                    : remaining.keepAfter(endSeq - 1);
            List<Long> candidateSeqs = BodyStore.getSeqs(
                    BodyStore.findBatch(session, candidateCondition.andInRange("e.seq", window), order));
            BodyStore.readRelatedIds(session, candidateSeqs).entrySet().stream()
                    .filter(entry -> entry.getValue().contains(id))
                    .forEach(entry -> seqs.add(entry.getKey()));
            remaining = remaining.skipTo(candidateSeqs.isEmpty() ? endSeq : candidateSeqs.getLast(), order);
        }
        return seqs;
    }
}
