package cauril.webhooks.internal.store.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/// A numbered SQL file. It records its own version, so a DBA can run it unchanged.
///
/// @param path the path in the jar
record MigrationScript(String path, int version) {
    /// Matches up to a semicolon at the end of a line, unless that is inside the `$$` quotes of a `DO` block.
    private static final Pattern STATEMENT = Pattern.compile("(?s)(?:[^$;]++|\\$\\$.*?\\$\\$|;(?!\\R))++(?=;\\R)");

    /// One statement, with the comments that precede it.
    record Statement(String sql) {
        /// Whether PostgreSQL rejects this statement inside a transaction.
        boolean isConcurrentBuild() {
            return sql.contains("INDEX CONCURRENTLY");
        }

        /// Ignores a failure that a comment declares to be the result of an earlier, interrupted run.
        void execute(SqlSession session) throws SQLException {
            try {
                session.executeStatement(sql);
            } catch (SQLException e) {
                if (!sql.contains("-- Ignore SQLSTATE " + e.getSQLState() + ".")) {
                    throw e;
                }
            }
        }
    }

    static MigrationScript of(String schemaDirectory, int version) {
        return new MigrationScript(
                String.format(Locale.ROOT, "cauril/webhooks/schema/%s/%03d.sql", schemaDirectory, version), version);
    }

    List<Statement> readStatements() {
        try (InputStream input = Objects.requireNonNull(MigrationScript.class.getResourceAsStream("/" + path), path)) {
            return STATEMENT
                    .matcher(new String(input.readAllBytes(), UTF_8))
                    .results()
                    .map(MatchResult::group)
                    .map(Statement::new)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
