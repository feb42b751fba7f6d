package cauril.webhooks.internal.store.search;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An SQL condition and its parameters.
public record SqlCondition(String sql, List<Object> parameters) {
    /// Matches every row.
    public static final SqlCondition ALWAYS = of("1 = 1");

    public static SqlCondition of(String sql, Object... parameters) {
        return new SqlCondition(sql, List.of(parameters));
    }

    public boolean isAlways() {
        return equals(ALWAYS);
    }

    /// Returns the conjunction. Neither operand may have an `OR` outside of parentheses.
    public SqlCondition and(SqlCondition other) {
        if (isAlways() || other.isAlways()) {
            return isAlways() ? other : this;
        }
        return new SqlCondition(
                sql + " AND " + other.sql,
                Stream.concat(parameters.stream(), other.parameters.stream()).toList());
    }

    public SqlCondition and(String otherSql, Object... otherParameters) {
        return and(of(otherSql, otherParameters));
    }

    /// Adds `otherSql`, whose one parameter is the encoded `text`, unless `text` is null.
    SqlCondition andText(String otherSql, @Nullable String text) {
        return text == null ? this : and(otherSql, TextColumnCodec.encodeTruncated(text));
    }

    /// Adds the condition that the SQL expression `seq` is in `range`. It omits a bound that excludes nothing:
    /// given both, PostgreSQL expects very few rows, and may sort all matches instead of reading an index in order.
    public SqlCondition andInRange(String seq, SeqRange range) {
        return and(range.first() <= SeqRange.ALL.first() ? ALWAYS : of(seq + " >= ?", range.first()))
                .and(range.last() >= SeqRange.ALL.last() ? ALWAYS : of(seq + " <= ?", range.last()));
    }

    /// Returns the condition that has this one at the `%s` of `template`.
    SqlCondition embedIn(String template) {
        return new SqlCondition(template.formatted(sql), parameters);
    }

    /// Runs `template` with this condition at its `%s`.
    public <T> List<T> queryRows(SqlSession session, String template, SqlSession.RowMapper<T> mapper)
            throws SQLException {
        return session.queryWithSessionSettings(template.formatted(sql), mapper, parameters.toArray());
    }
}
