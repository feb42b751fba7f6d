package cauril.webhooks.internal.admin.console;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestEvents;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.internal.admin.AdminClient;
import cauril.webhooks.internal.admin.FailingAfterSuccessObserver;
import java.util.List;

/// The node and the browser that the parts of [ConsoleIT] share.
abstract class ConsoleTestBase {
    static final String READ_ONLY_PASSWORD = "read-only:1";

    /// The pages whose name matches this regular expression are saved to `target/screenshots` in every profile.
    private static final String SCREENSHOT_PATTERN = System.getProperty("screenshots", "");

    private static final List<Browser.Profile> SCREENSHOT_PROFILES = List.of(
            Browser.Profile.LARGE_TEXT,
            Browser.Profile.PHONE,
            new Browser.Profile("en", "dark", 360, 16),
            new Browser.Profile("es", "dark", 1280, 16),
            Browser.Profile.DEFAULT);

    static TestNode node;
    static Browser browser;
    static TestDatabase database;
    static AdminClient admin;

    static WarBuilder createWar() {
        return new WarBuilder()
                .addDemoDataSource()
                .addRecordingObserver()
                .addClasses(FailingAfterSuccessObserver.class);
    }

    /// Sends an event whose first attempt makes it dead, and waits for that.
    static void sendDeadEvent(String id, String type) {
        node.sendAndAssertAccepted(TestEvents.createEvent(type)
                .id(id)
                .with("then", "do-not-retry")
                .with("message", "No order for " + id)
                .with("times", 1));
        admin.awaitState(id, "dead");
    }

    static void sendDoneEvent(String id, String type) {
        node.sendAndAssertAccepted(TestEvents.createEvent(type).id(id));
        admin.awaitState(id, "done");
    }

    static String getNotice() {
        return browser.getText("[role=status]");
    }

    /// Reloads the open page until the element has all `expectedTexts`. Counts are cached for up to 5 s.
    static void awaitText(String cssSelector, String... expectedTexts) {
        awaitWithTimeout().pollInSameThread().untilAsserted(() -> {
            browser.reloadPage();
            assertThat(String.join("\n", browser.getTexts(cssSelector))).containsSubsequence(expectedTexts);
        });
    }

    /// Asserts that the open page does not scroll sideways on a phone with double-size Spanish text, the widest case.
    static void assertLayout(String pageName) {
        boolean saveScreenshots = pageName.matches(SCREENSHOT_PATTERN);
        for (Browser.Profile profile : saveScreenshots ? SCREENSHOT_PROFILES : List.of(Browser.Profile.LARGE_TEXT)) {
            browser.reloadPage(profile);
            if (saveScreenshots) {
                browser.saveScreenshot(
                        "%s-%s-%d-%d".formatted(pageName, profile.languages(), profile.width(), profile.fontSize()));
            }
            assertThat(browser.evaluateScript("document.documentElement.scrollWidth <= innerWidth"))
                    .as("%s fits the width of %s", pageName, profile)
                    .isEqualTo(true);
        }
        browser.reloadPage(Browser.Profile.DEFAULT);
    }
}
