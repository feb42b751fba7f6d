package cauril.webhooks.internal.store.registry;

import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.RegistryState;
import cauril.webhooks.internal.routing.RoutingTable;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The table `cauril_group`.
public final class GroupStore {
    private static final String INSERT_SQL = """
            INSERT INTO cauril_group (name, application, after_id, transactional, batch_size, type_codes, deleted,
                dead_notices, id)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""";
    private static final String UPDATE_SQL = """
            UPDATE cauril_group SET name = ?, application = ?, after_id = ?, transactional = ?, batch_size = ?,
                type_codes = ?, deleted = ?, dead_notices = ?
            WHERE id = ?""";

    private GroupStore() {}

    /// Reads the generation and its groups in one statement, so that both are from one snapshot.
    public static RoutingTable readRoutingTable(SqlSession session) throws SQLException {
        List<Map.Entry<Integer, Group>> rows = session.queryRows(
                """
                SELECT r.generation, g.id, g.name, g.application, g.after_id, g.transactional, g.batch_size, g.type_codes,
                       g.deleted
                FROM cauril_registry r, cauril_group g ORDER BY g.id""",
                row -> Map.entry(
                        row.getInt(1),
                        new Group(
                                row.getInt(2),
                                row.getString(3),
                                row.getString(4),
                                row.getInt(5),
                                row.getBoolean(6),
                                row.getInt(7),
                                toTypeCodes(row.getLong(8)),
                                row.getBoolean(9))));
        return new RoutingTable(
                rows.getFirst().getKey(), rows.stream().map(Map.Entry::getValue).toList());
    }

    /// Inserts or updates the rows that differ between `previous` and `next`.
    static void writeGroups(SqlSession session, RegistryState previous, RegistryState next) throws SQLException {
        Set<Integer> previousNoticeIds = previous.getDeadNoticeGroupIds();
        Set<Integer> nextNoticeIds = next.getDeadNoticeGroupIds();
        for (Group group : next.groups()) {
            boolean deadNotices = nextNoticeIds.contains(group.id());
            if (previous.groups().contains(group) && previousNoticeIds.contains(group.id()) == deadNotices) {
                continue;
            }
            String sql = group.id() > previous.groups().getLast().id() ? INSERT_SQL : UPDATE_SQL;
            session.executeUpdate(
                    sql,
                    group.name(),
                    group.application(),
                    group.afterId(),
                    group.transactional(),
                    group.batchSize(),
                    toBits(group.typeCodes()),
                    group.deleted(),
                    deadNotices,
                    group.id());
            if (!deadNotices) {
                DeadNoticeStore.deleteNotices(session, group.id());
            }
        }
    }

    static long toBits(Set<Integer> typeCodes) {
        return typeCodes.stream().mapToLong(code -> 1L << code).sum();
    }

    static Set<Integer> toTypeCodes(long bits) {
        return IntStream.range(0, TypeCodes.COUNT)
                .filter(code -> (bits >> code & 1) != 0)
                .boxed()
                .collect(Collectors.toUnmodifiableSet());
    }
}
