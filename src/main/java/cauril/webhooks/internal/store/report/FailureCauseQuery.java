package cauril.webhooks.internal.store.report;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.EventSummary;
import cauril.webhooks.inbox.FailureCause;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.store.search.ClusterState;
import cauril.webhooks.internal.store.search.EventSummaries;
import cauril.webhooks.internal.store.search.QueryConditions;
import cauril.webhooks.internal.store.search.SqlCondition;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Groups the dead and the failing jobs by their group and the cause of their last failure.
public final class FailureCauseQuery {
    private static final int MAX_CAUSES_PER_STATE = 20;

    private record Row(EventState state, int groupId, String cause, long jobCount, long newestSeq) {}

    private FailureCauseQuery() {}

    /// Returns the most frequent causes of dead jobs, followed by those of failing jobs.
    ///
    /// @param groupName null for all groups
    public static List<FailureCause> findCauses(SqlSession session, @Nullable String groupName) throws SQLException {
        ClusterState cluster = ClusterState.read(session);
        SqlCondition condition = SqlCondition.of("w.cause IS NOT NULL")
                .and(QueryConditions.createGroupCondition(cluster.getGroupId(groupName)));
        List<Row> rows = new ArrayList<>();
        rows.addAll(queryRows(
                session, EventState.DEAD, condition.and(QueryConditions.formatStateCondition("w", EventState.DEAD))));
        rows.addAll(queryRows(session, EventState.PENDING, condition.and(QueryConditions.FAILING_CONDITION)));
        List<EventSummary> newestEvents = EventSummaries.loadSummaries(
                session, cluster, rows.stream().map(Row::newestSeq).toList());
        return IntStream.range(0, rows.size())
                .mapToObj(i -> {
                    Row row = rows.get(i);
                    return new FailureCause(
                            cluster.getGroupName(row.groupId()),
                            row.state(),
                            row.cause(),
                            row.jobCount(),
                            newestEvents.get(i));
                })
                .toList();
    }

    private static List<Row> queryRows(SqlSession session, EventState state, SqlCondition condition)
            throws SQLException {
        return condition.queryRows(
                session,
                "SELECT w.group_id, w.cause, count(*), max(w.seq) FROM cauril_job w WHERE %s"
                        + " GROUP BY w.group_id, w.cause ORDER BY 3 DESC, 2, 1 LIMIT " + MAX_CAUSES_PER_STATE,
                row -> new Row(
                        state,
                        row.getInt(1),
                        TextColumnCodec.decode(row.getString(2)),
                        row.getLong(3),
                        row.getLong(4)));
    }
}
