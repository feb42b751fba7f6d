package cauril.webhooks.internal.store.search;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// Reads event bodies in bounded memory.
public final class BodyStore {
    /// A batch of bodies ends with the one that reaches this size.
    private static final long MAX_BATCH_BYTES = 8 << 20;

    /// An event and the size of its body.
    ///
    /// @param byteCount 0 if the body was pruned or erased
    public record BodyInfo(long seq, long receivedMillis, long byteCount) {}

    private BodyStore() {}

    /// Returns the signed bytes, or empty if they were pruned or erased.
    public static Optional<byte[]> findBody(SqlSession session, long seq) throws SQLException {
        return session.queryFirstRow(
                "SELECT body FROM cauril_event WHERE seq = ? AND body IS NOT NULL", row -> row.getBytes(1), seq);
    }

    /// Returns the first events `e` that match `condition`: at most [EventLoader#BATCH_SIZE], and about 8 MiB.
    public static List<BodyInfo> findBatch(SqlSession session, SqlCondition condition, SeqRange.Order order)
            throws SQLException {
        List<BodyInfo> events = condition.queryRows(
                session,
                "SELECT e.seq, e.received, octet_length(e.body) FROM cauril_event e WHERE %s ORDER BY e.seq"
                        + (order == SeqRange.Order.NEWEST_FIRST ? " DESC" : "") + " LIMIT " + EventLoader.BATCH_SIZE,
                row -> new BodyInfo(row.getLong(1), row.getLong(2), row.getLong(3)));
        int eventCount = 0;
        for (long totalBytes = 0; eventCount < events.size() && totalBytes < MAX_BATCH_BYTES; eventCount++) {
            totalBytes += events.get(eventCount).byteCount();
        }
        return events.subList(0, eventCount);
    }

    /// Returns the related ids of each event in `seqs` that has a body. `seqs` is at most one [#findBatch].
    public static Map<Long, Set<String>> readRelatedIds(SqlSession session, List<Long> seqs) throws SQLException {
        return seqs.isEmpty()
                ? Map.of()
                : session
                        .queryWithSessionSettings(
                                "SELECT seq, body FROM cauril_event WHERE seq IN (?...) AND body IS NOT NULL",
                                row -> Map.entry(row.getLong(1), RelatedIds.extractIds(row.getBytes(2))),
                                seqs)
                        .stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    public static List<Long> getSeqs(List<BodyInfo> events) {
        return events.stream().map(BodyInfo::seq).toList();
    }
}
