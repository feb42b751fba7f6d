package cauril.webhooks.internal.store.connection;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.internal.config.SchemaPolicy;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/// A database with schema version 1, and a connected node of release 0.1.0.
abstract class MigrationTestBase {
    final TestDatabase testDatabase = DatabaseType.getSelected().createDatabase();
    Version1Node oldNode;

    @BeforeEach
    void createVersion1Schema() throws SQLException {
        oldNode = new Version1Node(testDatabase);
        oldNode.createSchema();
    }

    @AfterEach
    void closeDatabase() throws SQLException {
        oldNode.close();
        testDatabase.closeFiles();
    }

    void migrateSchema() throws SQLException {
        new Database(testDatabase.createDataSource()).initialize(SchemaPolicy.MIGRATE);
    }

    /// Retries after an `SQLException`, as a starting node does.
    CompletableFuture<Void> startMigration() {
        return CompletableFuture.runAsync(
                () -> awaitWithTimeout("the migration")
                        .atMost(Duration.ofMinutes(10))
                        .pollDelay(Duration.ZERO)
                        .pollInSameThread()
                        .ignoreExceptionsInstanceOf(SQLException.class)
                        .untilAsserted(this::migrateSchema),
                Thread::startVirtualThread);
    }

    /// Returns each row as its values, separated by spaces.
    List<String> queryAsText(String query) {
        return testDatabase.queryRows(query, row -> {
            List<String> values = new ArrayList<>();
            for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                values.add(String.valueOf(row.getObject(i)));
            }
            return String.join(" ", values);
        });
    }
}
