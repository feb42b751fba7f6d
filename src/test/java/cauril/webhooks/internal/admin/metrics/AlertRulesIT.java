package cauril.webhooks.internal.admin.metrics;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.internal.admin.AdminClient.parseOkResponse;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseServer;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestEvents;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.internal.admin.AdminClient;
import cauril.webhooks.internal.admin.FailingAfterSuccessObserver;
import cauril.webhooks.internal.time.Timing;
import cauril.webhooks.testing.TestEvent;
import cauril.webhooks.testing.TestSender;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.io.StringReader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Causes each fault on a real node, and evaluates the shipped alert rules on the metrics that are scraped before
/// and during it. Where a rule has an age threshold, the test moves the event's stored times into the past.
@Tag("browser")
class AlertRulesIT {
    enum Fault {
        DEAD_EVENT("CaurilEventsDead"),
        FAILING_EVENT("CaurilEventsFailing"),
        BLOCKED_WORKER("CaurilStalled"),
        BLOCKED_WORKER_WHILE_ALL_TYPES_ARE_PAUSED("CaurilLeftPaused"),
        PAUSED_TYPE("CaurilLeftPaused"),
        GROUP_WITHOUT_NODE("CaurilJobsUnrunnable"),
        HUNG_OBSERVERS("CaurilTypeBlocked"),
        PAUSED_GROUP("CaurilLeftPaused"),
        WRONG_SECRET("CaurilSignaturesRefused"),
        DUPLICATE_WITH_DIFFERENT_BODY("CaurilConflicts"),
        AFTER_SUCCESS_FAILURE("CaurilAfterSuccessFailed"),
        FAILING_INSERTS("CaurilCannotStore", "CaurilResponding503"),
        DATABASE_OUTAGE("CaurilCannotStore", "CaurilResponding503");

        private final String expectedAlerts;

        Fault(String... expectedAlerts) {
            this.expectedAlerts = String.join(" ", expectedAlerts);
        }

        List<String> getExpectedAlerts() {
            return List.of(expectedAlerts.split(" "));
        }
    }

    private static final String DOCUMENTATION = Promtool.readFile("docs/metrics.md");
    private static final long EVENT_AGE_MILLIS = Duration.ofMinutes(20).toMillis();

    @AutoClose
    private static DatabaseServer databaseServer;

    @AutoClose
    private static TestNode node;

    private static TestDatabase database;
    private static AdminClient admin;

    private final Promtool promtool = new Promtool();
    private final String eventId = TestEvents.createUniqueId("evt");
    private final TestEvent<?> event = TestEvents.createPaymentEvent(eventId);
    private final Deque<Runnable> recoverySteps = new ArrayDeque<>();
    private String healthyScrape;

    @BeforeAll
    static void startNode() {
        databaseServer = DatabaseType.POSTGRESQL.startDedicatedServer();
        database = databaseServer.createDatabase();
        node = new TestNode(new WarBuilder()
                        .addDemoDataSource()
                        .addRecordingObserver()
                        .addClasses(FailingAfterSuccessObserver.class, HangingObserver.class)
                        .writeFile("alert-rules"))
                .withDatabase(database)
                .withJvmOptions("-D" + Timing.SCALE_PROPERTY + "=0.5")
                .withSetting("workers", "1")
                .withSetting("groups.mail.timeout", "PT0.2S")
                .withSetting("groups.mail.workers", "1")
                .withSetting("retry-delays", "PT1H")
                .withSetting("admin.password", AdminClient.PASSWORD)
                .start();
        admin = new AdminClient(node);
    }

    /// This also verifies that the gauges return to normal after the previous test's fault.
    @BeforeEach
    void awaitHealthyScrape() {
        awaitWithTimeout().untilAsserted(() -> {
            healthyScrape = scrapeMetrics();
            assertThat(AdminClient.parseMetrics(healthyScrape))
                    .containsEntry("cauril_healthy", 1.0)
                    .containsEntry("cauril_backlog_events", 0.0)
                    .containsEntry("cauril_dead_events", 0.0)
                    .containsEntry("cauril_pauses", 0.0);
            assertThat(healthyScrape)
                    .doesNotContain("cauril_type_blocked")
                    .doesNotContainPattern("cauril_group_\\w+_jobs\\S+ [1-9]");
        });
    }

    @AfterEach
    void recoverFromFault() {
        recoverySteps.forEach(Runnable::run);
    }

    /// Some series exist only while observers hang.
    @Test
    void metricsAreValidAndMatchDocumentationAndDashboard() {
        injectFault(Fault.HUNG_OBSERVERS);
        String scrape = scrapeMetrics();
        String metricName = "\\b(cauril_[a-z_]+?)(_bucket|_count|_sum)?\\b";
        List<String> panelQueries = Json.createReader(
                        new StringReader(Promtool.readFile("monitoring/grafana-dashboard.json")))
                .readObject()
                .getJsonArray("panels")
                .getValuesAs(JsonObject.class)
                .stream()
                .flatMap(panel -> panel.getJsonArray("targets").getValuesAs(JsonObject.class).stream())
                .map(target -> target.getString("expr").replace("$job", "shop").replace("$__rate_interval", "5m"))
                .toList();

        promtool.assertMetricsAreValid(scrape);
        assertThat(findMatches(metricName, DOCUMENTATION)).isEqualTo(findMatches(metricName, scrape));
        assertThat(findMatches("outcome=\"(\\w+)\"", scrape)).isSubsetOf(findMatches("`(\\w+)`", DOCUMENTATION));
        assertThat(findMatches(metricName, Promtool.RULES)).isSubsetOf(findMatches(metricName, scrape));
        promtool.assertExpressionsHaveResults(scrape, panelQueries);
    }

    @Test
    void everyRuleIsValidAndHasFault() {
        promtool.assertRulesAreValid();
        assertThat(findMatches("- alert: (\\w+)", Promtool.RULES))
                .isEqualTo(findMatches("\\| `(Cauril\\w+)`", DOCUMENTATION))
                .hasSameElementsAs(Stream.of(Fault.values())
                        .flatMap(fault -> fault.getExpectedAlerts().stream())
                        .toList());
    }

    @Test
    void noAlertFiresForNormalTraffic() {
        byte[] body = event.body();
        assertThat(node.getSender().send(body).accepted()).isTrue();
        assertThat(node.getSender().send(body).duplicate()).isTrue();
        new TestSender(node.getWebhookUri(), "wrong").send(body);
        admin.awaitState(eventId, "done");

        promtool.assertFiringAlerts(healthyScrape, scrapeMetrics(), List.of());
    }

    @ParameterizedTest
    @EnumSource
    void faultFiresExactlyItsAlerts(Fault fault) {
        injectFault(fault);

        awaitWithTimeout()
                .untilAsserted(
                        () -> promtool.assertFiringAlerts(healthyScrape, scrapeMetrics(), fault.getExpectedAlerts()));
    }

    @Test
    void metricsRemainAvailableAndOtherEndpointsRespond503DuringOutage() {
        node.sendAndAssertAccepted(event);
        admin.awaitState(eventId, "done");
        String acceptedSeries = "cauril_deliveries_total{outcome=\"accepted\"}";

        databaseServer.stop();
        try {
            String scrape =
                    awaitWithTimeout().until(AlertRulesIT::scrapeMetrics, text -> !text.contains("cauril_dead_events"));

            assertThat(AdminClient.parseMetrics(scrape))
                    .containsEntry(
                            acceptedSeries,
                            AdminClient.parseMetrics(healthyScrape).get(acceptedSeries) + 1);
            for (String path : List.of("api/events/" + eventId, "api/stats", "console")) {
                // The counts are cached for a few seconds.
                awaitWithTimeout(path)
                        .untilAsserted(
                                () -> assertThat(admin.get(path).statusCode()).isEqualTo(503));
            }
        } finally {
            databaseServer.start();
        }
        awaitWithTimeout()
                .untilAsserted(() ->
                        assertThat(admin.getEvent(eventId).getString("state")).isEqualTo("done"));
    }

    private void injectFault(Fault fault) {
        switch (fault) {
            case DEAD_EVENT -> sendFailingEvent("do-not-retry");
            case FAILING_EVENT -> sendFailingEvent("throw");
            case BLOCKED_WORKER -> sendEventToBlockedWorker();
            case BLOCKED_WORKER_WHILE_ALL_TYPES_ARE_PAUSED -> {
                sendEventToBlockedWorker();
                pauseProcessing("");
            }
            case PAUSED_TYPE -> pauseProcessing("?type=refund.failed");
            case PAUSED_GROUP -> pauseProcessing("?group=mail");
            case GROUP_WITHOUT_NODE -> sendEventToGroupWithoutNode();
            case HUNG_OBSERVERS -> sendEventsUntilTypeIsBlocked();
            case WRONG_SECRET -> new TestSender(node.getWebhookUri(), "wrong").send(event);
            case DUPLICATE_WITH_DIFFERENT_BODY -> {
                node.sendAndAssertAccepted(event);
                node.getSender().send(event.with("amount", 1));
            }
            case AFTER_SUCCESS_FAILURE ->
                node.sendAndAssertAccepted(TestEvents.createEvent(FailingAfterSuccessObserver.EVENT_TYPE));
            case FAILING_INSERTS -> {
                database.executeStatements("REVOKE INSERT ON cauril_event FROM CURRENT_USER");
                recoverySteps.push(() -> database.executeStatements("GRANT INSERT ON cauril_event TO CURRENT_USER"));
                sendAndAssertUnavailable();
            }
            case DATABASE_OUTAGE -> {
                databaseServer.stop();
                recoverySteps.push(databaseServer::start);
                sendAndAssertUnavailable();
            }
        }
    }

    private void sendAndAssertUnavailable() {
        assertThat(node.getSender().send(event).status()).isEqualTo(503);
    }

    private void sendFailingEvent(String failureType) {
        node.sendAndAssertAccepted(event.with("then", failureType));
        awaitWithTimeout().until(() -> !admin.getEvent(eventId).isNull("cause"));
        recoverySteps.push(() -> parseOkResponse(admin.post("api/events/" + eventId + "/dismiss")));
        database.executeStatements("UPDATE cauril_event SET received = received - %d WHERE id = '%s'"
                .formatted(EVENT_AGE_MILLIS, eventId));
    }

    private void sendEventToBlockedWorker() {
        String blockingEventId =
                node.sendAndAssertAccepted(TestEvents.createPaymentEvent().with("latch", eventId));
        recoverySteps.push(() -> node.getObserverClient().releaseLatch(eventId));
        node.getObserverClient().awaitStartedRun(blockingEventId);
        node.sendAndAssertAccepted(event);
        database.executeStatements(
                "UPDATE cauril_job SET due = due - %d WHERE seq = (SELECT seq FROM cauril_event WHERE id = '%s')"
                        .formatted(EVENT_AGE_MILLIS, eventId));
    }

    /// Registers a group for all types, as an application that has since stopped would have.
    private void sendEventToGroupWithoutNode() {
        database.executeStatements(
                "INSERT INTO cauril_group (id, name, application, after_id, transactional, batch_size, type_codes, deleted)"
                        + " SELECT 99, 'stopped', 'other', 0, TRUE, 1, type_codes, FALSE FROM cauril_group WHERE id = 1",
                "UPDATE cauril_registry SET generation = generation + 1");
        recoverySteps.push(() -> parseOkResponse(admin.post("api/groups/stopped/delete")));
        node.sendAndAssertAccepted(event);
    }

    private void sendEventsUntilTypeIsBlocked() {
        recoverySteps.push(() -> {
            node.getObserverClient().releaseLatch(eventId);
            awaitWithTimeout().until(() -> {
                parseOkResponse(admin.post("api/replay?state=pending&failing&group=mail"));
                return admin.getStats().getInt("pending") == 0;
            });
        });
        awaitWithTimeout().pollInterval(Duration.ofMillis(200)).until(() -> {
            node.sendAndAssertAccepted(
                    TestEvents.createEvent("invoice.paid").with(HangingObserver.LATCH_FIELD, eventId));
            return scrapeMetrics().contains("cauril_type_blocked{group=\"mail\",type=\"invoice.paid\"} 1");
        });
    }

    private void pauseProcessing(String query) {
        parseOkResponse(admin.post("api/pause" + query));
        recoverySteps.push(() -> parseOkResponse(admin.post("api/resume")));
    }

    private static String scrapeMetrics() {
        return admin.get("metrics").body();
    }

    /// Returns group 1 of every match of `regex` in `text`.
    private static Set<String> findMatches(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
