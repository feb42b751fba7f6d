package cauril.webhooks.internal.store.search;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Reads sequence numbers in the order of one index. Expressions such as `seq + 0` prevent the planner from
/// starting with another index.
///
/// @param seqExpression the SQL expression of the sequence number; its values may repeat
/// @param constantSortKey the index column before `seq` if `ORDER BY` must include it, otherwise null
/// @param ranges in ascending order; no row outside of them matches
record IndexScan(
        String fromClause,
        String seqExpression,
        @Nullable String constantSortKey,
        SqlCondition condition,
        List<SeqRange> ranges) {

    /// Returns the first `limit` distinct sequence numbers in `bounds`.
    List<Long> findSeqs(SqlSession session, SeqRange bounds, SeqRange.Order order, int limit) throws SQLException {
        String direction = order == SeqRange.Order.NEWEST_FIRST ? " DESC" : "";
        String template = "SELECT " + seqExpression + " FROM " + fromClause + " WHERE %s ORDER BY "
                + (constantSortKey == null ? "" : constantSortKey + direction + ", ") + seqExpression + direction
                + " LIMIT " + limit;
        // With DISTINCT, MariaDB would read all matching rows into a temporary table.
        Set<Long> seqs = new LinkedHashSet<>();
        for (SeqRange range : order.applyTo(ranges)) {
            SeqRange remaining = range.intersect(bounds);
            while (!remaining.isEmpty() && seqs.size() < limit) {
                List<Long> rows = condition
                        .andInRange(seqExpression, remaining)
                        .queryRows(session, template, SqlSession.LONG_COLUMN);
                seqs.addAll(rows);
                if (rows.size() < limit) {
                    break;
                }
                remaining = remaining.skipTo(rows.getLast(), order);
            }
        }
        return seqs.stream().limit(limit).toList();
    }
}
