package cauril.webhooks.internal.store.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.config.SchemaPolicy;
import cauril.webhooks.internal.store.connection.Database;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledIfSystemProperty(named = "db", matches = "(?!hsqldb).*")
class HsqlDialectStoreTest {
    private final TestDatabase testDatabase = DatabaseType.HSQLDB.createDatabase();

    @AfterEach
    void closeDatabase() {
        testDatabase.closeFiles();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 77, 4096})
    void restoresHostLogSizeAfterKill(int hostLogSize) throws SQLException {
        testDatabase.executeStatements("SET FILES LOG SIZE " + hostLogSize);
        initializeDatabase(testDatabase);
        testDatabase.executeStatements("SHUTDOWN IMMEDIATELY");

        Database database = initializeDatabase(testDatabase);
        long logSizeWhileRunning = queryLogSize();
        database.runWithSession(database::restoreSettings);

        assertThat(queryLogSize()).isEqualTo(hostLogSize);
        assertThat(logSizeWhileRunning).isZero();
    }

    @Test
    void keepsLogSizeThatHostSetsBetweenRuns() throws SQLException {
        initializeDatabase(testDatabase);
        testDatabase.executeStatements("SET FILES LOG SIZE 77");
        restartAndStopNode();
        assertThat(queryLogSize()).isEqualTo(77);

        testDatabase.executeStatements("SET FILES LOG SIZE 0");
        restartAndStopNode();
        assertThat(queryLogSize()).isZero();
    }

    @Test
    void namesMissingDbaRole() {
        testDatabase.executeStatements("CREATE USER shop PASSWORD 'password'");

        assertThatThrownBy(() -> initializeDatabase(testDatabase.asUser("SHOP", "password")))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("SHOP", "GRANT DBA")
                .hasMessageNotContaining("not durable");
    }

    private void restartAndStopNode() throws SQLException {
        Database database = initializeDatabase(testDatabase);
        database.runWithSession(database::restoreSettings);
    }

    private long queryLogSize() {
        return testDatabase.queryLong(
                "SELECT property_value FROM information_schema.system_properties WHERE property_name = 'hsqldb.log_size'");
    }

    private static Database initializeDatabase(TestDatabase target) throws SQLException {
        Database database = new Database(target.createDataSource());
        database.initialize(SchemaPolicy.MIGRATE);
        database.runWithSession(database::applySettings);
        return database;
    }
}
