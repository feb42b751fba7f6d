package cauril.webhooks.demo.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/// Creates the application's tables from `META-INF/tables.sql`, on the first connection. JPA schema generation would
/// require the database to be available during deployment.
final class DemoSchemaInitializer {
    private static final System.Logger LOG = System.getLogger(DemoSchemaInitializer.class.getName());
    private static final String SCRIPT_PATH = "/META-INF/tables.sql";

    private volatile boolean initialized;

    void createTablesOnce(Connection connection) throws SQLException {
        if (initialized) {
            return;
        }
        for (String sql : readStatements()) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
            } catch (SQLException e) {
                if (connection.isClosed()) {
                    throw e;
                }
                // Another node created the table concurrently, or the user has no CREATE privilege and a DBA creates
                // it.
                LOG.log(Level.WARNING, "This node did not create a table of {0}: {1}", SCRIPT_PATH, e.getMessage());
            }
        }
        initialized = true;
    }

    private static List<String> readStatements() throws SQLException {
        try (InputStream script = DemoSchemaInitializer.class.getResourceAsStream(SCRIPT_PATH)) {
            return script == null
                    ? List.of()
                    : List.of(new String(script.readAllBytes(), UTF_8).strip().split(";"));
        } catch (IOException e) {
            throw new SQLException("Cannot read " + SCRIPT_PATH, e);
        }
    }
}
