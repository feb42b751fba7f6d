package cauril.webhooks.internal.store.jdbc;

import java.sql.SQLException;

/// Reads the database time, which all nodes share.
public final class DatabaseClock {
    private DatabaseClock() {}

    public static long getEpochMillis(SqlSession session) throws SQLException {
        return session.queryLong("SELECT {now} FROM cauril_schema");
    }
}
