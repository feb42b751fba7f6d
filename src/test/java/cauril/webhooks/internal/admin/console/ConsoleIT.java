package cauril.webhooks.internal.admin.console;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.internal.admin.AdminClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestClassOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/// The console in Chromium, under a context path, operated by keyboard. Its parts run in order on one node.
///
/// `docs/console.png` is `overview-en-1280-16.png` of a run with `-Dscreenshots=overview`.
@Tag("browser")
@Execution(ExecutionMode.SAME_THREAD)
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class ConsoleIT extends ConsoleTestBase {
    @Nested
    @Order(1)
    class Pages extends ConsolePageTests {}

    @Nested
    @Order(2)
    class Commands extends ConsoleCommandTests {}

    @Nested
    @Order(3)
    class Groups extends ConsoleGroupTests {}

    @BeforeAll
    static void startNodeAndBrowser() {
        database = DatabaseType.POSTGRESQL.createDatabase();
        node = new TestNode(createWar().writeFile("console"))
                .withDatabase(database)
                .withContextPath("/shop")
                .withSetting("mode", "live")
                .withSetting("retry-delays", "PT1H")
                .withSetting("admin.password", AdminClient.PASSWORD)
                .withSetting("admin.read-only-password", READ_ONLY_PASSWORD)
                .startAsync();
        browser = new Browser(node.resolveUri("/cauril/console"));
        admin = new AdminClient(node.awaitDeployed());
        admin.awaitHealthy();
    }

    @AfterAll
    static void stopNodeAndBrowser() {
        node.close();
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void assertBrowserLogIsEmpty() {
        browser.applyProfile(Browser.Profile.DEFAULT);
        assertThat(browser.drainLogMessages()).isEmpty();
    }
}
