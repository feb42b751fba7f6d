package cauril.webhooks.internal.admin.console;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.TestEvents;
import cauril.webhooks.internal.admin.FailingAfterSuccessObserver;
import cauril.webhooks.testing.TestEvent;
import cauril.webhooks.testing.TestSender;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What the pages show for an application with one group and one account.
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class ConsolePageTests extends ConsoleTestBase {
    private static final String MARKUP =
            "\"'></pre><img src=x onerror=alert(1)><script>alert(1)</script>{{csrfToken}}&amp;";

    @Test
    @Order(1)
    void emptyInboxShowsInstructions() {
        browser.openPage("");
        assertThat(browser.getText("main")).contains("trigger payment.succeeded");
        assertThat(browser.getText("#operator")).isEqualTo("Logged in as ana");
        browser.openPage("/events");
        assertThat(browser.getText(".empty")).contains("trigger payment.succeeded");
        browser.submitSearch("pay_unknown");
        assertThat(browser.getText(".empty")).contains("No event mentions pay_unknown", "rejected requests");
        browser.openPage("/events?related=pay_unknown&state=dead");
        assertThat(browser.getText(".empty")).contains("Related to: pay_unknown; State: Dead");
        assertLayout("empty");
    }

    @Test
    @Order(2)
    void overviewTilesAddUpAndAgreeWithChartAndLists() {
        long totalCount = SampleHistory.insertEvents(database) + sendPayments();
        awaitWithTimeout()
                .until(
                        admin::getStats,
                        stats -> stats.getInt("dead") == 3
                                && stats.getInt("failing") == 2
                                && stats.getInt("done") == totalCount - 5);

        // The node writes the throughput counts every 5 s.
        awaitWithTimeout().untilAsserted(() -> {
            browser.openPage("");
            assertThat(browser.findElement("#chart").getDomAttribute("aria-label"))
                    .isEqualTo(String.format(
                            Locale.ENGLISH,
                            "%,d received, %,d done, %d failed attempts",
                            totalCount,
                            totalCount - 5,
                            database.queryLong("SELECT sum(failed) FROM cauril_traffic")));
        });
        assertThat(browser.findElement("#chart canvas").isDisplayed()).isTrue();
        assertThat(browser.getTexts(".tile strong"))
                .containsExactly("3", "2", "0", String.format(Locale.ENGLISH, "%,d", totalCount - 5), "0", "0");
        assertThat(browser.getText("body")).doesNotContainIgnoringCase("group").doesNotContainIgnoringCase("account");
        browser.activateControl("1 arrived again with different content");
        assertThat(browser.getTexts("tbody td:nth-child(2) a")).containsExactly("evt_succeeded_2");
        browser.openPage("/events?state=pending&failing=false");
        assertThat(browser.getText("#match-count")).isEqualTo("0 events");
    }

    @Test
    @Order(3)
    void rejectedRequestsHaveOneTranslatedRowPerCause() {
        byte[] body = createPaymentEvent("created", 1, 0).body();
        TestSender wrongSender = new TestSender(node.getWebhookUri(), "wrong");
        IntStream.range(0, 25).forEach(_ -> wrongSender.send(body));
        for (int ageSeconds = 600; ageSeconds < 604; ageSeconds++) {
            long timestamp = Instant.now().getEpochSecond() - ageSeconds;
            wrongSender.post(body, Map.of("Cauril-Signature", "t=" + timestamp + ",v1=" + "0".repeat(64)));
        }

        browser.openPage("");
        assertThat(browser.getTexts("#rejected-requests :is(.number, strong)"))
                .containsExactly("4", "Wrong time", "25", "Wrong signature");
        assertLayout("overview");
        browser.reloadPage(Browser.Profile.PHONE);
        assertThat(browser.getText("#rejected-requests"))
                .contains("Hora incorrecta", "secreto incorrecto")
                .doesNotContain("wrong secret");
    }

    @Test
    @Order(4)
    void failingEventShowsStateCauseNextAttemptAndCommandsOnFirstPhoneScreen() {
        browser.openPage("");
        assertThat(browser.countTabStops("No order order_3")).isLessThanOrEqualTo(12);
        browser.openPage("/event?id=evt_succeeded_5");
        assertThat(browser.countTabStops("Retry now")).isEqualTo(1);
        assertThat(browser.getText("body")).doesNotContainIgnoringCase("group").doesNotContainIgnoringCase("account");
        assertLayout("event");

        browser.reloadPage(Browser.Profile.PHONE);

        assertThat(browser.getText(".status"))
                .containsSubsequence("Reintentando", "The warehouse is unavailable", "Próximo intento", "Descartar");
        assertThat(browser.evaluateScript(
                        "document.querySelector('.status').getBoundingClientRect().bottom < innerHeight"))
                .isEqualTo(true);
    }

    @Test
    @Order(5)
    void searchShowsRelatedEventsInOneTimeline() {
        node.sendAndAssertAccepted(TestEvents.createEvent("refund.succeeded")
                .id("evt_refund_2")
                .objectId("re_2")
                .with("payment_id", "pay_2"));

        browser.submitSearch("  pay_2 ");
        awaitText(".timeline", "created", "processing", "succeeded", "Dead", "No order order_2", "refund.succeeded");
        assertLayout("timeline");
        browser.submitSearch("order_2");
        assertThat(browser.getText(".timeline")).containsSubsequence("created", "processing", "succeeded");
        browser.activateControl("payment.succeeded");
        assertThat(browser.getText(".status .failure-message")).isEqualTo("No order order_2");
        assertThat(browser.getText("#conflicts")).contains("1×");
        assertLayout("event-dead");
    }

    @Test
    @Order(6)
    void listIsPaginatedInBothDirections() {
        browser.openPage("/events");
        assertLayout("events");
        browser.activateControl("Older");
        String secondPage = browser.getText("tbody tr");
        browser.activateControl("Older");
        assertThat(browser.getText("tbody tr")).isNotEqualTo(secondPage);

        browser.activateControl("Newer");
        assertThat(browser.getText("tbody tr")).isEqualTo(secondPage);
        browser.activateControl("Newer");
        assertThat(browser.getText("tbody tr")).contains("evt_refund_2");
        assertThat(browser.getTexts("[rel=prev]")).isEmpty();
    }

    @Test
    void longTimelineIncludesOpenEventAndLinksToAllOthers() {
        IntStream.range(0, 60)
                .forEach(index -> node.sendAndAssertAccepted(TestEvents.createEvent("subscription.updated")
                        .id("evt_long_" + index)
                        .objectId("sub_long")));

        browser.openPage("/event?id=evt_long_0");
        assertThat(browser.getText("#related [aria-current]")).contains("evt_long_0");
        browser.activateControl("Show all 60 events");
        assertThat(browser.getTexts(".timeline .badge")).hasSize(50);
        browser.activateControl("Older");
        assertThat(browser.getTexts(".timeline .badge")).hasSize(10);
    }

    @Test
    void constraintViolationLeadsWithRootCause() {
        String id = node.sendAndAssertAccepted(
                TestEvents.createEvent("t.constraint").with("sql", "INSERT INTO observer_run (id) VALUES (NULL)"));

        browser.openPage("/event?id=" + id);

        awaitText(".status .failure-message", "violates not-null constraint");
        assertThat(browser.getText("#related")).contains("violates not-null constraint");
    }

    @Test
    void afterSuccessFailureIsShownOnDoneEvent() {
        sendDoneEvent("evt_follow_up", FailingAfterSuccessObserver.EVENT_TYPE);

        browser.openPage("/event?id=evt_follow_up");

        assertThat(browser.getText(".status")).contains("Done", "follow-up step failed", "Mail server is unavailable");
    }

    @Test
    void markupInIdsBodiesAndErrorsIsEscaped() {
        node.sendAndAssertAccepted(TestEvents.createEvent(MARKUP)
                .id(MARKUP)
                .objectId("o" + MARKUP)
                .with("then", "do-not-retry")
                .with("message", MARKUP));
        admin.awaitState(MARKUP, "dead");
        String encodedMarkup = URLEncoder.encode(MARKUP, UTF_8);

        browser.submitSearch(MARKUP);
        assertThat(browser.getText("#event-id")).isEqualTo(MARKUP);
        assertThat(browser.getText(".status .failure-message")).isEqualTo(MARKUP);
        assertThat(browser.getText("#body pre")).contains(MARKUP.substring(1));
        browser.activateControl("Dismiss");
        browser.activateControl("Erase content…");
        browser.activateControl("Erase content");
        assertThat(browser.getText("#body")).contains("erased");
        browser.applyProfile(Browser.Profile.PHONE);
        for (String path : List.of(
                "/event?id=" + encodedMarkup,
                "/events?type=" + encodedMarkup,
                "/events?object=o" + encodedMarkup,
                "/actions",
                "/confirm?action=pause&type=" + encodedMarkup)) {
            browser.openPage(path);
            assertThat(browser.getText("main")).as(path).contains(MARKUP);
            assertThat(browser.evaluateScript("document.querySelectorAll('main img, body script').length"))
                    .isEqualTo(0L);
            assertThat(browser.evaluateScript("document.documentElement.scrollWidth <= innerWidth"))
                    .as(path)
                    .isEqualTo(true);
        }
    }

    @Test
    void longIdDoesNotChangeColumnWidths() {
        String columnWidths = "[...document.querySelectorAll('th')].map(cell => cell.offsetWidth)";
        sendDoneEvent("evt_" + "x".repeat(250), "t.long_id");
        browser.openPage("/events?type=payment.created");
        Object expectedWidths = browser.evaluateScript(columnWidths);

        browser.openPage("/events?type=t.long_id");

        assertThat(browser.evaluateScript(columnWidths)).isEqualTo(expectedWidths);
    }

    @Test
    void filtersAcceptDateWithoutTimeAndSurviveBack() {
        LocalDate firstDay = LocalDate.now(ZoneOffset.UTC);
        sendDoneEvent("evt_filtered", "t.filtered");
        String lastDay = LocalDate.now(ZoneOffset.UTC).toString();

        browser.openPage("/events?type=t.other");
        browser.findElement("[name=state]").sendKeys("Done");
        browser.setInputValue("type", "t.filtered");
        browser.setInputValue("since_date", firstDay.toString());
        browser.setInputValue("until_date", lastDay);
        browser.activateControl("Apply filters");

        assertThat(browser.getText("#match-count")).isEqualTo("1 event");
        assertThat(browser.findElement("[name=until_date]").getDomProperty("value"))
                .isEqualTo(lastDay);
        assertLayout("events-filtered");
        browser.navigateBack();
        assertThat(browser.findElement("[name=type]").getDomProperty("value")).isEqualTo("t.other");
        assertThat(browser.findElement("[name=state]").getDomProperty("value")).isEmpty();
    }

    @Test
    void unknownEventShowsErrorPage() {
        browser.openPage("/event?id=evt_unknown");

        assertThat(browser.getText("[role=alert]")).isEqualTo("No event has the id evt_unknown.");
        assertThat(browser.getText("#operator")).contains("ana");
        assertLayout("error");
        assertThat(browser.drainLogMessages()).isNotEmpty().allMatch(message -> message.contains("404"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"es-PY | Historial", "gn,es;q=0.8,en;q=0.5 | Historial", "en;q=0.2,es | Historial", "de | History"
            })
    void languageIsFirstSupportedOneInAcceptLanguage(String languages, String expectedHeading) {
        browser.applyProfile(new Browser.Profile(languages, "light", 1280, 16));
        browser.openPage("/actions");

        assertThat(browser.getText("h1")).isEqualTo(expectedHeading);
    }

    /// Sends the events of 12 payments, and a conflict. Payments 1 to 3 end dead, and 4 and 5 failing.
    ///
    /// @return the number of stored events
    private static int sendPayments() {
        for (int paymentNumber = 1; paymentNumber <= 12; paymentNumber++) {
            node.sendAndAssertAccepted(createPaymentEvent("created", paymentNumber, 0));
            node.sendAndAssertAccepted(createPaymentEvent("processing", paymentNumber, 2));
            TestEvent<?> succeeded = createPaymentEvent("succeeded", paymentNumber, 5);
            if (paymentNumber <= 3) {
                succeeded = succeeded.with("then", "do-not-retry").with("message", "No order order_" + paymentNumber);
            } else if (paymentNumber <= 5) {
                succeeded = succeeded.with("then", "throw").with("message", "The warehouse is unavailable");
            }
            node.sendAndAssertAccepted(succeeded);
        }
        node.getSender().send(createPaymentEvent("succeeded", 2, 6));
        return 36;
    }

    private static TestEvent<?> createPaymentEvent(String status, int paymentNumber, int offsetSeconds) {
        return TestEvents.createEvent("payment." + status)
                .id("evt_" + status + "_" + paymentNumber)
                .objectId("pay_" + paymentNumber)
                .with("order_id", "order_" + paymentNumber)
                .createdAt(Instant.now().minusSeconds(60 - offsetSeconds));
    }
}
