package cauril.webhooks.internal.store.dialect;

import cauril.webhooks.internal.store.jdbc.SqlSession;

/// The query forms that make each database's planner choose the intended index for an event search.
public interface SearchDialect {
    /// Returns the dialect of `session`. Every session has a [Dialect], which implements this interface.
    static SearchDialect of(SqlSession session) {
        return (SearchDialect) session.getDialect();
    }

    /// Returns the outer join from an event `e` to its job `w`.
    default String getJobJoinClause() {
        return "LEFT JOIN cauril_job w ON w.seq = e.seq + 0";
    }

    /// Whether the planner uses the index on `(type, seq)` only if `type` is compared with a list.
    default boolean requiresTypeInList() {
        return false;
    }

    /// Whether the planner reads the index on `(type, seq)` in order only if `ORDER BY` includes the constant `type`.
    default boolean requiresTypeInOrderBy() {
        return true;
    }
}
