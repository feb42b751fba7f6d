package cauril.webhooks.internal.admin.console;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.TestEvents;
import cauril.webhooks.testing.TestEvent;
import cauril.webhooks.testing.TestSender;
import java.net.URI;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/// A new version of the application adds the account `mx` and the [GroupObservers]; the last test removes them again.
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class ConsoleGroupTests extends ConsoleTestBase {
    private static final String MX_SECRET = "test_secret_mx";

    @BeforeAll
    static void deployGroupsAndAccount() {
        sendDoneEvent("evt_past_1", "invoice.paid");
        sendDoneEvent("evt_past_2", "invoice.paid");
        node.deploy(createWar()
                .addClasses(GroupObservers.class)
                .withSetting("accounts", "mx")
                .withSetting("accounts.mx.secret", MX_SECRET)
                .writeFile("console"));
        admin.awaitHealthy();
    }

    @Test
    @Order(1)
    void eachJobHasItsOwnStatusAttemptsAndCommands() {
        node.sendAndAssertAccepted(TestEvents.createEvent("invoice.paid")
                .id("evt_jobs")
                .with(GroupObservers.FAILURE_FIELD, "The data warehouse is unavailable")
                .with("then", "do-not-retry")
                .with("message", "No customer cus_7")
                .with("times", 1));

        browser.openPage("/event?id=evt_jobs");
        awaitText(".job h2", "default", "Dead", "analytics", "Failing", "receipts", "Waiting");
        assertThat(browser.getText("#job-analytics"))
                .contains("data warehouse", "1 attempt")
                .doesNotContain("cus_7");
        assertThat(browser.getText("#job-receipts")).contains("after the group default");
        assertThat(browser.getTexts("#job-receipts button")).isEmpty();
        assertLayout("groups-event");
        browser.openPage("");
        awaitText("#group-analytics td", "0", "1", "0");
        assertLayout("groups-overview");
        browser.activateControl("#group-analytics", "1");
        assertThat(browser.getText("tbody")).contains("Failing", "evt_jobs", "data warehouse");

        browser.activateControl("evt_jobs");
        browser.activateControl("#job-default", "Retry now");
        awaitText(".job h2", "analytics", "Failing", "Done", "Done");
        assertThat(browser.getText("#job-analytics")).contains("1 attempt");
    }

    @Test
    @Order(2)
    void sameIdInTwoAccountsIsListedAndFiltered() {
        URI mxUri = URI.create(node.getWebhookUri() + "/mx");
        TestEvent<?> event = TestEvents.createEvent("invoice.created").id("evt_twice");
        node.sendAndAssertAccepted(event);
        assertThat(new TestSender(mxUri, MX_SECRET).send(event)).hasToString("200 accepted");

        browser.submitSearch("evt_twice");
        assertThat(browser.getText("main")).contains("Account default", "Account mx");
        assertLayout("groups-matches");
        browser.activateControl("evt_twice");
        assertThat(browser.getText("dl")).contains("Account");
        browser.openPage("/events");
        assertLayout("groups-events");
        browser.findElement("[name=account]").sendKeys("mx");
        browser.activateControl("Apply filters");
        assertThat(browser.getText("#match-count")).isEqualTo("1 event");
    }

    @Test
    @Order(3)
    void backfillShowsCountFirstAndThenProgress() {
        browser.openPage("");
        browser.activateControl("#groups", "analytics");
        browser.activateControl("Process past events…");
        browser.activateControl("Continue");
        assertThat(browser.getText("[role=alert]")).contains("Enter the date");
        assertLayout("groups-scope-backfill");
        browser.setInputValue("since_date", "2020-01-01");
        browser.activateControl("Continue");
        assertThat(browser.getText("h1")).isEqualTo("Process 2 past events?");
        assertLayout("groups-confirm-backfill");

        browser.activateControl("Process past events");

        awaitText("#backfills", "Finished: 2 events");
        assertLayout("groups-group");
        browser.openPage("/event?id=evt_past_1");
        awaitText("#job-analytics", "Done");
        node.getObserverClient().awaitCommittedRun("evt_past_1");
    }

    @Test
    @Order(4)
    void groupIsPausedAndResumedInItsRow() {
        browser.openPage("");
        browser.activateControl("#group-receipts", "Pause…");
        browser.activateControl("Pause");

        assertThat(browser.getTexts("#groups tr:has(.paused) th a")).containsExactly("receipts");
        assertThat(browser.getText(".banner.paused")).contains("The group receipts is paused");
        browser.activateControl("#group-receipts", "Resume");
        assertThat(browser.getTexts(".paused")).isEmpty();
    }

    @Test
    @Order(5)
    void groupWithoutNodeIsOnEveryPageUntilItIsDeleted() {
        node.deploy(createWar().writeFile("console"));
        admin.awaitHealthy();

        browser.openPage("/actions");
        awaitText(".banner.no_node", "No running server has the group analytics");
        browser.openPage("/event?id=evt_jobs");
        assertThat(browser.getText("#job-analytics .badge")).isEqualTo("No server");
        browser.openPage("");
        assertThat(browser.getText("#group-analytics")).contains("None");
        assertLayout("groups-overview-no-server");
        browser.activateControl(".banner.no_node", "Details");
        browser.activateControl("Delete group…");
        assertThat(browser.getText("main")).contains("Delete the group analytics?", "now 1,");
        assertLayout("groups-confirm-delete");
        browser.activateControl("Delete group");

        assertThat(getNotice()).isEqualTo("You deleted the group analytics.");
        assertThat(browser.getTexts("#group-analytics")).isEmpty();
        browser.openPage("/actions");
        assertThat(browser.getText("#audit-log .row")).contains("Delete group", "Group: analytics");
        assertLayout("groups-history");
    }
}
