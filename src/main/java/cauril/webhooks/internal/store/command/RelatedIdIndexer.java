package cauril.webhooks.internal.store.command;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.search.BodyStore;
import cauril.webhooks.internal.store.search.EventLoader;
import cauril.webhooks.internal.store.search.EventSequenceSearch;
import cauril.webhooks.internal.store.search.ProgressCursor;
import cauril.webhooks.internal.store.search.RelatedIds;
import cauril.webhooks.internal.store.search.SeqRange;
import cauril.webhooks.internal.store.search.SqlCondition;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Maintains `cauril_related`, which has the [RelatedIds] of the events up to [ProgressCursor#RELATED].
///
/// Every change holds the [AdminLock], so nodes do not index an event twice, nor one that is being erased.
public final class RelatedIdIndexer {
    private RelatedIdIndexer() {}

    /// Indexes the next batch of events. Returns whether enough events remain for another batch.
    public static boolean indexBatch(SqlSession session) throws SQLException {
        long indexedSeq = ProgressCursor.RELATED.getSeq(session);
        List<Long> seqs = findNextSeqs(session, indexedSeq);
        if (seqs.isEmpty()) {
            return false;
        }
        AdminLock.runWithLock(session, _ -> {
            if (ProgressCursor.RELATED.getSeq(session) == indexedSeq) {
                RowInserter.insertRows(session, "cauril_related (id_hash, seq)", readEntries(session, seqs));
                ProgressCursor.RELATED.compareAndAdvance(session, indexedSeq, seqs.getLast(), seqs.size());
            }
        });
        return EventSequenceSearch.getLastSeq(session) > seqs.getLast() + EventLoader.BATCH_SIZE / 2;
    }

    /// Deletes the entries of the events `seqs`, whose bodies must not be erased yet. The table has no index on
    /// `seq`.
    static void deleteEntries(SqlSession session, List<Long> seqs) throws SQLException {
        long indexedSeq = ProgressCursor.RELATED.getSeq(session);
        session.executeBatch(
                "DELETE FROM cauril_related WHERE id_hash = ? AND seq = ?",
                readEntries(
                        session, seqs.stream().filter(seq -> seq <= indexedSeq).toList()));
    }

    /// Stops at a gap in the sequence numbers until no transaction can fill it any more.
    private static List<Long> findNextSeqs(SqlSession session, long indexedSeq) throws SQLException {
        long horizonMillis = EventSequenceSearch.getCommitHorizonMillis(session);
        List<Long> seqs = new ArrayList<>();
        long previousSeq = indexedSeq;
        for (BodyStore.BodyInfo event :
                BodyStore.findBatch(session, SqlCondition.of("e.seq > ?", indexedSeq), SeqRange.Order.OLDEST_FIRST)) {
            if (event.seq() != previousSeq + 1 && event.receivedMillis() >= horizonMillis) {
                break;
            }
            previousSeq = event.seq();
            seqs.add(previousSeq);
        }
        return seqs;
    }

    private static List<@Nullable Object[]> readEntries(SqlSession session, List<Long> seqs) throws SQLException {
        return BodyStore.readRelatedIds(session, seqs).entrySet().stream()
                .flatMap(event -> event.getValue().stream()
                        .map(RelatedIds::computeHash)
                        .distinct()
                        .map(hash -> SqlSession.toParameters(hash, event.getKey())))
                .toList();
    }
}
