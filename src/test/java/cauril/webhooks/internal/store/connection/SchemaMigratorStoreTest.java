package cauril.webhooks.internal.store.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.config.SchemaPolicy;
import cauril.webhooks.internal.store.model.NodeIdentity;
import cauril.webhooks.internal.store.queue.NodeRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SchemaMigratorStoreTest {
    private static final int NODE_COUNT = 4;

    private final TestDatabase testDatabase = DatabaseType.getSelected().createDatabase();

    @AfterEach
    void closeDatabase() {
        testDatabase.closeFiles();
    }

    @Test
    void validateNamesMissingFileAndCreatesNoTable() throws SQLException {
        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(() -> initializeDatabase(SchemaPolicy.VALIDATE))
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContaining("001.sql");
        }

        initializeDatabase(SchemaPolicy.MIGRATE);
        assertThatCode(() -> initializeDatabase(SchemaPolicy.VALIDATE)).doesNotThrowAnyException();
    }

    @Test
    void acceptsNewerSchemaUnlessMarkedIncompatible() throws SQLException {
        initializeDatabase(SchemaPolicy.MIGRATE);
        String insertSql = "INSERT INTO cauril_schema (version, readable_from) VALUES (%d, %d)";

        testDatabase.executeStatements(insertSql.formatted(SchemaMigrator.VERSION + 1, SchemaMigrator.VERSION));
        assertThatCode(() -> initializeDatabase(SchemaPolicy.MIGRATE)).doesNotThrowAnyException();

        testDatabase.executeStatements(insertSql.formatted(SchemaMigrator.VERSION + 2, SchemaMigrator.VERSION + 1));
        assertThatThrownBy(() -> initializeDatabase(SchemaPolicy.MIGRATE)).hasMessageContaining("incompatible");
    }

    @Test
    void concurrentlyStartingNodesMigrateOnce() throws Exception {
        runOnConcurrentNodes(() -> initializeDatabase(SchemaPolicy.MIGRATE));

        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_schema")).isEqualTo(SchemaMigrator.VERSION);
    }

    /// At startup, each node registers and rolls back to verify that the datasource takes part in JTA transactions.
    @Test
    void concurrentRegistrationsInHostTransactionsDoNotDeadlock() throws Exception {
        Database database = initializeDatabase(SchemaPolicy.MIGRATE);

        runOnConcurrentNodes(() -> {
            try (Connection connection = testDatabase.createDataSource().getConnection()) {
                connection.setAutoCommit(false);
                for (int i = 0; i < 50; i++) {
                    new NodeRegistry(new NodeIdentity("probe")).registerNode(database.createSession(connection));
                    connection.rollback();
                }
            }
        });

        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_node")).isZero();
    }

    @Test
    void rejectsDatabaseWithoutDurableCommits() {
        String expectedProblem = switch (testDatabase.type()) {
            case HSQLDB -> {
                testDatabase.executeStatements("SET FILES WRITE DELAY TRUE");
                yield "hsqldb.write_delay is true, expected false";
            }
            case POSTGRESQL -> {
                testDatabase
                        .asSuperuser()
                        .executeStatements("ALTER DATABASE " + testDatabase.name() + " SET synchronous_commit = off");
                yield "synchronous_commit is off, expected on";
            }
            case MARIADB, MYSQL -> {
                testDatabase.asSuperuser().executeStatements("SET GLOBAL innodb_flush_log_at_trx_commit = 2");
                yield "innodb_flush_log_at_trx_commit is 2, expected 1";
            }
        };
        try {
            assertThatThrownBy(() -> initializeDatabase(SchemaPolicy.MIGRATE))
                    .hasMessageStartingWith("Commits are not durable: " + expectedProblem);
        } finally {
            if (EnumSet.of(DatabaseType.MARIADB, DatabaseType.MYSQL).contains(testDatabase.type())) {
                testDatabase.asSuperuser().executeStatements("SET GLOBAL innodb_flush_log_at_trx_commit = 1");
            }
        }
    }

    private void runOnConcurrentNodes(Unchecked.ThrowingRunnable action) throws Exception {
        assumeTrue(testDatabase.type() != DatabaseType.HSQLDB, "HSQLDB supports only one node");
        Callable<Object> task = Executors.callable(() -> Unchecked.run(action));
        try (ExecutorService executor = Executors.newFixedThreadPool(NODE_COUNT)) {
            for (Future<Object> result : executor.invokeAll(Collections.nCopies(NODE_COUNT, task))) {
                result.get();
            }
        }
    }

    private Database initializeDatabase(SchemaPolicy policy) throws SQLException {
        Database database = new Database(testDatabase.createDataSource());
        database.initialize(policy);
        return database;
    }
}
