package cauril.webhooks.internal.store.dialect;

import static java.util.stream.Collectors.joining;

import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.sql.SQLException;
import java.util.stream.IntStream;

/// The forms of [QueueDialect#formatFirstDueQuery]. Each makes one index lookup for each group and type code.
final class FirstDueSql {
    static final String CORRELATED_QUERY = """
            SELECT g.id AS group_id, t.code AS type_code, (
                SELECT due FROM cauril_job
                WHERE node = 0 AND group_id = g.id AND type_code = t.code AND due >= 0
                ORDER BY node, group_id, type_code, due, seq LIMIT 1) AS due
            FROM cauril_group g, (VALUES %s) AS t (code)""".formatted(IntStream.range(0, TypeCodes.COUNT)
            .mapToObj(code -> "(" + code + ")")
            .collect(joining(", ")));

    private FirstDueSql() {}

    /// Reads the group ids, and returns a query that has them as constants. In a correlated subquery, MariaDB
    /// cannot use `due` as an index range, and reads all jobs that have no due time.
    static String formatConstantQuery(SqlSession session) throws SQLException {
        return session.queryRows("SELECT id FROM cauril_group", SqlSession.LONG_COLUMN).stream()
                .flatMap(groupId ->
                        IntStream.range(0, TypeCodes.COUNT).mapToObj(typeCode -> """
                        SELECT %1$s AS group_id, %2$s AS type_code, min(due) AS due FROM cauril_job
                        WHERE node = 0 AND group_id = %1$s AND type_code = %2$s AND due >= 0""".formatted(groupId, typeCode)))
                .collect(joining(" UNION ALL "));
    }
}
