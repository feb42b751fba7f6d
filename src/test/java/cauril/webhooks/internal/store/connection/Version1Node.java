package cauril.webhooks.internal.store.connection;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.internal.store.dialect.Dialect;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.sql.Connection;
import java.sql.SQLException;

/// One connection of a node of release 0.1.0. Its statements use the tables, keys and locks of that release.
final class Version1Node implements AutoCloseable {
    private static final String INTO_EVENT = """
            INTO cauril_event (id, type, object_key, livemode, digest, received) VALUES (?, ?, 0, TRUE, 0, {now})""";
    private static final String INSERT_WORK = """
            INSERT INTO cauril_work (seq, object_key, place, state, due, node, token)
            SELECT seq, seq, 0, 'pending', received, 7, 7 FROM\s""";

    final SqlSession session;
    private final DatabaseType databaseType;

    Version1Node(TestDatabase database) throws SQLException {
        Connection connection = database.createDataSource().getConnection();
        session = new SqlSession(connection, Dialect.detectDialect(connection));
        databaseType = database.type();
    }

    void createSchema() throws SQLException {
        for (var statement :
                MigrationScript.of(databaseType.toLowerCaseName(), 1).readStatements()) {
            statement.execute(session);
        }
    }

    /// Stores and claims a new event. The node responds with 200 unless this method throws.
    void storeEvent(String id, String type) throws SQLException {
        if (databaseType == DatabaseType.POSTGRESQL) {
            session.executeUpdate(
                    "WITH stored AS (INSERT " + INTO_EVENT + " ON CONFLICT (id) DO NOTHING RETURNING seq, received) "
                            + INSERT_WORK + "stored",
                    id,
                    type);
            return;
        }
        session.runInTransaction(_ -> {
            session.executeUpdate(
                    (databaseType == DatabaseType.MARIADB ? "INSERT IGNORE " : "INSERT ") + INTO_EVENT, id, type);
            long seq = session.queryLong("SELECT seq FROM cauril_event WHERE id = ?", id);
            session.executeUpdate(INSERT_WORK + "cauril_event WHERE seq = ?", seq);
        });
    }

    /// Begins the transaction of an attempt. On HSQLDB, it does not use `cauril_work` before its commit.
    void beginAttempt(long seq) throws SQLException {
        session.getConnection().setAutoCommit(false);
        if (databaseType == DatabaseType.POSTGRESQL) {
            deleteWorkRow(seq);
        } else if (databaseType == DatabaseType.MARIADB) {
            session.executeUpdate("UPDATE cauril_work SET token = -token WHERE seq = ?", seq);
        }
    }

    void commitAttempt(long seq) throws SQLException {
        if (databaseType != DatabaseType.POSTGRESQL) {
            deleteWorkRow(seq);
        }
        session.getConnection().commit();
    }

    @Override
    public void close() throws SQLException {
        session.getConnection().close();
    }

    private void deleteWorkRow(long seq) throws SQLException {
        session.executeUpdate("DELETE FROM cauril_work WHERE seq = ?", seq);
    }
}
