package cauril.webhooks.internal.store.command;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.search.EventLoader;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Inserts many rows per statement. Some drivers send a JDBC batch as one statement per row.
final class RowInserter {
    private RowInserter() {}

    /// @param target the table and its columns, such as `t (a, b)`
    static void insertRows(SqlSession session, String target, List<@Nullable Object[]> rows) throws SQLException {
        for (List<@Nullable Object[]> batch : EventLoader.splitIntoBatches(rows)) {
            String placeholders = "(" + String.join(",", Collections.nCopies(batch.getFirst().length, "?")) + ")";
            session.executeUpdate(
                    "INSERT INTO " + target + " VALUES "
                            + String.join(",", Collections.nCopies(batch.size(), placeholders)),
                    batch.stream().flatMap(Arrays::stream).toArray());
        }
    }
}
