package cauril.webhooks.internal.store.report;

import cauril.webhooks.inbox.GroupStatus;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.dialect.JobSql;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.search.ClusterState;
import cauril.webhooks.internal.store.search.QueryConditions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Counts the jobs of each registered group.
public final class GroupStatusQuery {
    /// The name that stands for all undocumented types.
    private static final String UNKNOWN_TYPE = "unknown";

    private static final String COUNTS_QUERY = """
            SELECT w.group_id, w.type_code, sum(CASE WHEN w.state = 'pending' THEN 1 ELSE 0 END),
                   sum(CASE WHEN %s THEN 1 ELSE 0 END), sum(CASE WHEN w.state = 'dead' THEN 1 ELSE 0 END),
                   min(CASE WHEN w.state = 'pending' THEN w.seq END), min(w.due)
            FROM cauril_job w WHERE %%s GROUP BY w.group_id, w.type_code""".formatted(QueryConditions.FAILING_CONDITION);

    private record Row(
            int groupId,
            int typeCode,
            long pendingCount,
            long failingCount,
            long deadCount,
            long minPendingSeq,
            long minDueMillis) {}

    private GroupStatusQuery() {}

    /// Returns the groups that are not deleted, sorted by name.
    public static List<GroupStatus> getGroups(SqlSession session) throws SQLException {
        return queryGroups(session, ClusterState.read(session), "1 = 1");
    }

    /// Returns the groups of [#getGroups], in the same order.
    public static List<GroupAvailability> getAvailability(SqlSession session) throws SQLException {
        ClusterState cluster = ClusterState.read(session);
        // PostgreSQL hashes a list of literals, but not a parameter. -1 keeps the list from being empty.
        String condition = Stream.concat(Stream.of(-1L), JobSql.encodeJobTypes(cluster.runnableTypes()).stream())
                .map(String::valueOf)
                .collect(Collectors.joining(",", JobSql.JOB_TYPE_EXPRESSION + " NOT IN (", ")"));
        return queryGroups(session, cluster, condition).stream()
                .map(group -> new GroupAvailability(
                        group.name(), group.after(), group.liveNodeCount(), group.unrunnableCount()))
                .toList();
    }

    /// Counts only the jobs `w` that match the SQL `condition`.
    private static List<GroupStatus> queryGroups(SqlSession session, ClusterState cluster, String condition)
            throws SQLException {
        List<Row> rows = session.queryRows(
                COUNTS_QUERY.formatted(condition),
                row -> new Row(
                        row.getInt(1),
                        row.getInt(2),
                        row.getLong(3),
                        row.getLong(4),
                        row.getLong(5),
                        row.getLong(6),
                        row.getLong(7)));
        Ages ages = Ages.read(session);
        List<GroupStatus> statuses = new ArrayList<>();
        for (Group group : cluster.getRoutingTable().getGroups()) {
            statuses.add(createStatus(
                    cluster,
                    ages,
                    group,
                    rows.stream().filter(row -> row.groupId() == group.id()).toList()));
        }
        return statuses.stream().sorted(Comparator.comparing(GroupStatus::name)).toList();
    }

    private static GroupStatus createStatus(ClusterState cluster, Ages ages, Group group, List<Row> rows)
            throws SQLException {
        return new GroupStatus(
                group.name(),
                group.afterId() == Group.NO_ID ? null : cluster.getGroupName(group.afterId()),
                group.typeCodes().stream()
                        .map(code -> TypeCodes.findType(code).orElse(UNKNOWN_TYPE))
                        .sorted()
                        .toList(),
                cluster.routing().countLiveNodes(group.id()),
                rows.stream().mapToLong(Row::pendingCount).sum(),
                rows.stream().mapToLong(Row::failingCount).sum(),
                rows.stream().mapToLong(Row::deadCount).sum(),
                rows.stream()
                        .filter(row -> !cluster.isRunnable(row.groupId(), row.typeCode()))
                        .mapToLong(Row::pendingCount)
                        .sum(),
                ages.getOldestEventAge(rows.stream().mapToLong(Row::minPendingSeq)),
                ages.getMaxDelay(rows.stream().mapToLong(Row::minDueMillis)));
    }
}
