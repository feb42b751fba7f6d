package cauril.webhooks.internal.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.store.connection.Database;
import io.smallrye.config.SmallRyeConfigBuilder;
import jakarta.transaction.UserTransaction;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DatabaseInitializerTest {
    private final TestDatabase testDatabase = DatabaseType.HSQLDB.createDatabase();

    @AfterEach
    void closeDatabase() {
        testDatabase.closeFiles();
    }

    @Test
    void failedDeploymentKeepsHostLogSize() {
        testDatabase.executeStatements("SET FILES LOG SIZE 77");
        Settings settings = Settings.from(new SmallRyeConfigBuilder()
                .withDefaultValue("cauril.webhook.secret", "whsec_1")
                .withDefaultValue("cauril.webhook.datasource", "jdbc/shop")
                .build());
        // This transaction enlists no connection, so the datasource is not a JTA datasource.
        UserTransaction transaction = (UserTransaction) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {UserTransaction.class}, (_, _, _) -> null);
        DatabaseInitializer initializer =
                new DatabaseInitializer(settings, new Database(testDatabase.createDataSource()), transaction, _ -> {});
        // A cancelled initializer makes one attempt.
        initializer.cancel();

        assertThat(initializer.initializeWithRetries(() -> {})).isFalse();

        assertThatThrownBy(initializer::awaitFirstAttempt)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("not a JTA datasource");
        assertThat(testDatabase.queryLong("""
                SELECT property_value FROM information_schema.system_properties
                WHERE property_name = 'hsqldb.log_size'""")).isEqualTo(77);
    }
}
