package cauril.webhooks.internal.admin.console;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.TestEvents;
import cauril.webhooks.internal.admin.AdminClient;
import java.util.List;
import org.junit.jupiter.api.Test;

/// Every confirmation acts once, on what it showed, and is followed by its true outcome.
abstract class ConsoleCommandTests extends ConsoleTestBase {
    @Test
    void doubleClickRepeatsDoneEventOnce() {
        sendDoneEvent("evt_double", "t.double");
        browser.openPage("/event?id=evt_double");
        browser.activateControl("Repeat processing…");
        assertLayout("confirm-repeat");
        assertThat(countActions("evt_double")).isZero();

        browser.doubleClickWithLatency("Repeat processing");

        assertThat(browser.getText("#event-id")).isEqualTo("evt_double");
        assertThat(browser.getTexts(".banner.warning")).isEmpty();
        assertRepeatedOnce("evt_double");
    }

    @Test
    void doubleClickOnDismissShowsDismissedEvent() {
        sendDeadEvent("evt_dismissed", "t.dismissed");
        browser.openPage("/event?id=evt_dismissed");

        browser.doubleClickWithLatency("Dismiss");

        assertThat(browser.getText(".status .badge")).isEqualTo("Dismissed");
        assertThat(browser.getTexts(".banner.warning")).isEmpty();
        assertThat(countActions("evt_dismissed")).isEqualTo(1);
    }

    @Test
    void secondOperatorLearnsWhoHasAlreadyConfirmed() {
        sendDoneEvent("evt_shared", "t.shared");
        browser.openPage("/event?id=evt_shared");
        browser.activateControl("Repeat processing…");
        browser.runAsUser("bruno", AdminClient.PASSWORD, () -> {
            browser.openPage("/event?id=evt_shared");
            browser.activateControl("Repeat processing…");
            browser.activateControl("Repeat processing");
        });
        admin.awaitState("evt_shared", "done");

        browser.activateControl("Repeat processing");

        assertThat(getNotice()).startsWith("Already done: “Repeat processing” by bruno");
        assertRepeatedOnce("evt_shared");
    }

    @Test
    void noticeIsShownOnceAndBackOffersNoSecondConfirmation() {
        sendDoneEvent("evt_back", "t.back");
        browser.openPage("/event?id=evt_back");
        browser.activateControl("Repeat processing…");
        browser.activateControl("Repeat processing");
        assertThat(getNotice()).isEqualTo("You requested that the event be processed once more.");
        browser.reloadPage();
        assertThat(browser.getTexts("[role=status]")).isEmpty();
        assertRepeatedOnce("evt_back");

        browser.navigateBack();

        assertThat(browser.getText("main")).contains("Already done: “Repeat processing” by ana");
        assertThat(browser.getTexts("main button")).isEmpty();
    }

    @Test
    void bulkCommandSkipsEventsReceivedAfterItsQuestion() {
        sendDeadEvent("evt_counted", "t.counted");
        browser.openPage("/events?state=dead&type=t.counted");
        browser.activateControl("Apply filters");
        browser.activateControl("Dismiss all…");
        assertThat(browser.getText("h1")).isEqualTo("Dismiss 1 event?");
        assertThat(browser.getText("#samples")).contains("No order for evt_counted");
        sendDeadEvent("evt_uncounted", "t.counted");

        browser.activateControl("Dismiss all");

        assertThat(getNotice()).isEqualTo("You dismissed 1 event.");
        assertThat(admin.getEvent("evt_uncounted").getString("state")).isEqualTo("dead");
        browser.openPage("/event?id=evt_counted");
        assertThat(browser.getText("#actions")).containsSubsequence("Dismiss all", "State: Dead", "ana");
    }

    @Test
    void bulkCommandAsksAgainIfStoredEventsHaveChanged() {
        sendDeadEvent("evt_first", "t.changed");
        String lateId = node.sendAndAssertAccepted(TestEvents.createEvent("t.changed")
                .with("latch", "late")
                .with("then", "do-not-retry")
                .with("times", 1));
        browser.openPage("/events?state=dead&type=t.changed");
        browser.activateControl("Retry all…");
        assertThat(browser.getText("h1")).isEqualTo("Retry 1 event?");
        node.getObserverClient().releaseLatch("late");
        admin.awaitState(lateId, "dead");

        browser.activateControl("Retry all");

        assertThat(getNotice()).contains("nothing was done");
        assertThat(browser.getText("h1")).isEqualTo("Retry 2 events?");
        assertThat(countActions("evt_first")).isZero();
        assertLayout("confirm-bulk");
        browser.doubleClickWithLatency("Retry all");
        assertThat(getNotice()).contains("2 events");
        node.getObserverClient().awaitCommittedRun(lateId);
        assertThat(countActions("evt_first")).isEqualTo(1);
        browser.openPage("/actions");
        assertThat(browser.getText("#audit-log .row"))
                .containsSubsequence("Retry all", "2 events", "State: Dead", "Event type: t.changed", "ana");
        assertThat(browser.getText("main")).doesNotContain("Account", "Group");
        assertLayout("history");
    }

    @Test
    void pauseRejectsUnknownTypeAndResumeNamesEveryPauseThatItEnds() {
        browser.openPage("");
        browser.activateControl("Pause processing…");
        browser.setInputValue("type", "payment.succeded");
        browser.activateControl("Continue");
        assertThat(browser.getText("[role=alert]")).containsSubsequence("payment.succeded is not", "payment.succeeded");
        assertLayout("scope-pause");
        browser.setInputValue("type", "Payment.Succeeded");
        browser.activateControl("Continue");
        assertThat(browser.getText("main")).contains("This will pause: payment.succeeded.");
        browser.activateControl("Pause");
        browser.activateControl("Pause processing…");
        browser.activateControl("Continue");
        browser.activateControl("Pause");
        assertThat(admin.getStats().getBoolean("paused")).isTrue();
        assertLayout("overview-paused");

        // Nodes read the pauses once per second, so the first events may still run.
        awaitWithTimeout().pollInSameThread().untilAsserted(() -> {
            browser.openPage("/event?id=" + node.sendAndAssertAccepted(TestEvents.createEvent("t.paused")));
            assertThat(browser.getText(".status .badge")).isEqualTo("Paused");
        });
        assertThat(browser.getTexts(".next-attempt")).isEmpty();
        browser.activateControl("Resume, and also end the pause of payment.succeeded");
        assertThat(browser.getTexts(".banner.paused")).isEmpty();
        assertThat(admin.getStats().getJsonArray("paused_types")).isEmpty();
    }

    @Test
    void readOnlyUserIsOfferedNoCommand() {
        sendDeadEvent("evt_read_only", "t.read_only");
        AdminClient.parseOkResponse(admin.post("api/pause?type=t.read_only"));

        browser.runAsUser("carla", READ_ONLY_PASSWORD, () -> {
            for (String path : List.of("", "/events?state=dead", "/event?id=evt_read_only")) {
                browser.openPage(path);
                assertThat(browser.getTexts("form[method=post], a[href*='/confirm'], a[href*='/scope']"))
                        .as(path)
                        .isEmpty();
            }
            assertThat(browser.getText("#operator")).contains("carla", "Read-only");
            assertThat(browser.getText(".status")).contains("No order for evt_read_only");
            browser.openPage("/confirm?action=dismiss_all&state=dead");
            assertThat(browser.getText("[role=alert]")).isEqualTo("This login is read-only.");
            assertThat(browser.drainLogMessages()).singleElement().asString().contains("403");
        });

        AdminClient.parseOkResponse(admin.post("api/resume"));
    }

    private static int countActions(String eventId) {
        return admin.getEvent(eventId).getJsonArray("actions").size();
    }

    private static void assertRepeatedOnce(String eventId) {
        assertThat(countActions(eventId)).isEqualTo(1);
        awaitText(".job", "Done", "2 attempts");
        assertThat(node.getObserverClient().getCommittedRuns(eventId)).hasSize(2);
    }
}
