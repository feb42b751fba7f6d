package cauril.webhooks.internal.store.jdbc;

import cauril.webhooks.internal.text.ExternalName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// An open connection and its dialect. Only the `store` packages run statements on it.
///
/// - `{now}` in a statement is the database time in milliseconds.
/// - `IN (?...)` binds a parameter that is a collection of longs or of strings. Several such parameters must have
///   the same size.
/// - An enum constant is bound as its [ExternalName].
public final class SqlSession {
    private static final String LIST_PLACEHOLDER = "IN (?...)";

    /// A callback that uses a session and returns a result.
    @FunctionalInterface
    public interface SqlFunction<T> {
        T apply(SqlSession session) throws SQLException;
    }

    /// A callback that uses a session and returns no result.
    @FunctionalInterface
    public interface SqlConsumer {
        void accept(SqlSession session) throws SQLException;

        /// Adapts this callback to a function that always returns `true`.
        default SqlFunction<Boolean> toFunction() {
            return session -> {
                accept(session);
                return true;
            };
        }
    }

    /// Converts the current row of a result set.
    @FunctionalInterface
    public interface RowMapper<T> {
        T mapRow(ResultSet row) throws SQLException;
    }

    @FunctionalInterface
    private interface ResultReader<T> {
        T readResult(Statement statement) throws SQLException;
    }

    /// Maps the first column, and SQL `NULL` to 0.
    public static final RowMapper<Long> LONG_COLUMN = row -> row.getLong(1);

    /// Maps the first column.
    public static final RowMapper<String> STRING_COLUMN = row -> row.getString(1);

    private final Connection connection;
    private final JdbcDialect dialect;

    /// Null if the transactions belong to the host, or if the isolation level is set on the connection.
    private final @Nullable String readCommittedSql;

    private final SqlConsumer betweenTransactions;
    private boolean inLocalTransaction;

    /// Creates a session whose statements run at the isolation level of `connection`.
    public SqlSession(Connection connection, JdbcDialect dialect) {
        this(connection, dialect, null, _ -> {});
    }

    private SqlSession(
            Connection connection,
            JdbcDialect dialect,
            @Nullable String readCommittedSql,
            SqlConsumer betweenTransactions) {
        this.connection = connection;
        this.dialect = dialect;
        this.readCommittedSql = readCommittedSql;
        this.betweenTransactions = betweenTransactions;
    }

    /// Returns a session that sends [JdbcDialect#getReadCommittedSql()] with each query and update outside a local
    /// transaction. The connection must be in auto-commit mode.
    public SqlSession withReadCommitted() {
        return new SqlSession(connection, dialect, dialect.getReadCommittedSql(), betweenTransactions);
    }

    /// Returns a session that runs `action` before each local transaction, and before each query and update outside
    /// one.
    public SqlSession withActionBetweenTransactions(SqlConsumer action) {
        return new SqlSession(connection, dialect, readCommittedSql, action);
    }

    public Connection getConnection() {
        return connection;
    }

    public JdbcDialect getDialect() {
        return dialect;
    }

    public <T> List<T> queryRows(String query, RowMapper<T> mapper, @Nullable Object... parameters)
            throws SQLException {
        return queryWithPrefix(null, query, mapper, parameters);
    }

    /// Like [#queryRows], but runs [JdbcDialect#getSessionSettingsSql()] first, in the same round trip.
    public <T> List<T> queryWithSessionSettings(String query, RowMapper<T> mapper, @Nullable Object... parameters)
            throws SQLException {
        return queryWithPrefix(getMissingSettingsSql(), query, mapper, parameters);
    }

    /// Like [#queryRows], but runs the statement `prefixSql` first, in the same round trip, unless it is null.
    public <T> List<T> queryWithPrefix(
            @Nullable String prefixSql, String query, RowMapper<T> mapper, @Nullable Object... parameters)
            throws SQLException {
        return executeWithPrefix(prefixSql, query, parameters, statement -> mapRows(statement.getResultSet(), mapper));
    }

    public <T> Optional<T> queryFirstRow(String query, RowMapper<T> mapper, @Nullable Object... parameters)
            throws SQLException {
        return queryRows(query, mapper, parameters).stream().findFirst();
    }

    /// Returns the first value of a `query` that has at least one row. SQL `NULL` is returned as 0.
    public long queryLong(String query, @Nullable Object... parameters) throws SQLException {
        return queryRows(query, LONG_COLUMN, parameters).getFirst();
    }

    /// Returns the first result set of `script`, a compound statement without parameters. It is not prepared.
    public <T> List<T> queryScript(String script, RowMapper<T> mapper) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(expandNow(script));
            return mapRows(statement.getResultSet(), mapper);
        }
    }

    /// Returns the number of affected rows.
    public int executeUpdate(String sql, @Nullable Object... parameters) throws SQLException {
        return executeWithPrefix(null, sql, parameters, Statement::getUpdateCount);
    }

    /// Like [#executeUpdate], but runs [JdbcDialect#getSessionSettingsSql()] first, in the same round trip.
    public int executeWithSessionSettings(String sql, @Nullable Object... parameters) throws SQLException {
        return executeWithPrefix(getMissingSettingsSql(), sql, parameters, Statement::getUpdateCount);
    }

    /// Runs `sql` once for each element of `parameterRows`, as one JDBC batch.
    public void executeBatch(String sql, List<@Nullable Object[]> parameterRows) throws SQLException {
        if (parameterRows.isEmpty()) {
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(expandNow(sql))) {
            for (@Nullable Object[] parameters : parameterRows) {
                bindParameters(statement, parameters);
                statement.addBatch();
            }
            statement.executeBatch();
        }
    }

    /// Runs `sql` unchanged, without parameters, and ignores its results.
    public void executeStatement(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /// Runs `action` in one local transaction, or in the current one if the call is nested. The connection must
    /// not be enlisted in a JTA transaction.
    public <T> T callInTransaction(SqlFunction<T> action) throws SQLException {
        return inLocalTransaction ? action.apply(this) : callInNewTransaction(action, _ -> connection.commit());
    }

    /// Runs `action` in a local transaction, and then rolls it back.
    public void runAndRollBack(SqlConsumer action) throws SQLException {
        callInNewTransaction(action.toFunction(), _ -> connection.rollback());
    }

    /// Like [#callInTransaction], for an `action` without a result.
    public void runInTransaction(SqlConsumer action) throws SQLException {
        callInTransaction(action.toFunction());
    }

    /// Creates one parameter row for [#executeBatch].
    public static @Nullable Object[] toParameters(@Nullable Object... values) {
        return values;
    }

    private <T> T callInNewTransaction(SqlFunction<T> action, SqlConsumer completion) throws SQLException {
        betweenTransactions.accept(this);
        connection.setAutoCommit(false);
        T result;
        try {
            String beginSql = dialect.getBeginTransactionSql();
            if (beginSql != null) {
                executeStatement(beginSql);
            }
            inLocalTransaction = true;
            result = action.apply(this);
            completion.accept(this);
        } catch (SQLException | RuntimeException | Error e) {
            try {
                connection.rollback();
                restoreAutoCommit();
            } catch (SQLException rollbackFailure) {
                e.addSuppressed(rollbackFailure);
            }
            throw e;
        } finally {
            inLocalTransaction = false;
        }
        restoreAutoCommit();
        return result;
    }

    private void restoreAutoCommit() throws SQLException {
        connection.setAutoCommit(true);
        String endSql = dialect.getEndTransactionSql();
        if (endSql != null) {
            executeStatement(endSql);
        }
    }

    /// A local transaction begins with the settings.
    private @Nullable String getMissingSettingsSql() {
        return inLocalTransaction ? null : dialect.getSessionSettingsSql();
    }

    /// Sends `readCommittedSql` if it is needed, then `prefixSql`, and then `sql`, in one round trip.
    private <T> T executeWithPrefix(
            @Nullable String prefixSql, String sql, @Nullable Object[] parameters, ResultReader<T> reader)
            throws SQLException {
        if (!inLocalTransaction) {
            betweenTransactions.accept(this);
        }
        List<String> statements = new ArrayList<>(3);
        if (readCommittedSql != null && !inLocalTransaction) {
            statements.add(readCommittedSql);
        }
        if (prefixSql != null) {
            statements.add(prefixSql);
        }
        statements.add(sql);
        try (PreparedStatement statement = prepareStatement(String.join(";", statements), parameters)) {
            statement.execute();
            for (int i = 1; i < statements.size(); i++) {
                statement.getMoreResults();
            }
            return reader.readResult(statement);
        }
    }

    private String expandNow(String sql) {
        return sql.replace("{now}", dialect.getNowExpression());
    }

    private PreparedStatement prepareStatement(String template, @Nullable Object[] parameters) throws SQLException {
        String sql = expandNow(template);
        List<@Nullable Object> expandedParameters = new ArrayList<>(parameters.length);
        for (Object parameter : parameters) {
            if (!(parameter instanceof Collection<?> elements)) {
                expandedParameters.add(parameter);
            } else if (elements.isEmpty()) {
                throw new IllegalArgumentException("The collection parameter of " + LIST_PLACEHOLDER + " is empty");
            } else if (dialect.supportsArrayParameters()) {
                sql = sql.replace(LIST_PLACEHOLDER, "= ANY (?)");
                expandedParameters.add(connection.createArrayOf(
                        elements.iterator().next() instanceof Long ? "int8" : "text", elements.toArray()));
            } else {
                sql = sql.replace(
                        LIST_PLACEHOLDER, "IN (" + String.join(",", Collections.nCopies(elements.size(), "?")) + ")");
                expandedParameters.addAll(elements);
            }
        }
        PreparedStatement statement = connection.prepareStatement(sql);
        try {
            bindParameters(statement, expandedParameters.toArray());
            return statement;
        } catch (SQLException | RuntimeException e) {
            statement.close();
            throw e;
        }
    }

    private static void bindParameters(PreparedStatement statement, @Nullable Object[] parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            Object value = parameters[i];
            statement.setObject(i + 1, value instanceof Enum<?> constant ? ExternalName.format(constant) : value);
        }
    }

    private static <T> List<T> mapRows(ResultSet resultSet, RowMapper<T> mapper) throws SQLException {
        try (resultSet) {
            List<T> rows = new ArrayList<>();
            while (resultSet.next()) {
                rows.add(mapper.mapRow(resultSet));
            }
            return rows;
        }
    }
}
