package cauril.webhooks.internal.admin;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.internal.admin.AdminClient.parseJson;
import static cauril.webhooks.internal.admin.AdminClient.parseOkResponse;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.cli.CaurilCli;
import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.ObserverClient;
import cauril.webhooks.fixture.TestEvents;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.testing.TestEvent;
import cauril.webhooks.testing.TestSender;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The API, authentication and metrics on one shared server. Each test uses its own event ids and event type.
@Tag("admin")
class AdminApiIT {
    private static final String METRICS_TOKEN = "scrape-token";
    private static final String READ_ONLY_PASSWORD = "support-password";

    @AutoClose
    private static TestNode node;

    private static AdminClient admin;
    private static ObserverClient observer;

    @BeforeAll
    static void startNode() {
        node = new TestNode(new WarBuilder()
                        .addDemoDataSource()
                        .addRecordingObserver()
                        .writeFile("admin-api"))
                .withDatabase(DatabaseType.getSelected().createDatabase())
                .withContextPath("/shop")
                .withSetting("mode", "live")
                .withSetting("retry-delays", "PT1H")
                .withSetting("admin.password", AdminClient.PASSWORD)
                .withSetting("admin.read-only-password", READ_ONLY_PASSWORD)
                .withSetting("metrics.token", METRICS_TOKEN)
                .withSetting("previous-secret", "old_secret")
                .start();
        admin = new AdminClient(node);
        observer = node.getObserverClient();
        admin.awaitHealthy();
    }

    @Test
    void onlyHealthIsReadableWithoutAuthentication() {
        for (String path : List.of(
                "metrics",
                "console",
                "console/assets/console.css",
                "api/stats",
                "api/events",
                "api/events/x",
                "api/x")) {
            HttpResponse<String> response = node.sendGet("/cauril/" + path);
            assertThat(response.statusCode()).as(path).isEqualTo(401);
            assertThat(response.headers().firstValue("WWW-Authenticate").orElseThrow())
                    .startsWith("Basic");
        }
        assertThat(node.sendGet("/cauril/health").body()).isEqualTo("ok\n");
        assertThat(getStatus("api/stats", AdminClient.createBasicAuthorization("ana", "wrong")))
                .isEqualTo(401);
        assertThat(getStatus("api/stats", "Basic !!!")).isEqualTo(401);
        assertThat(getStatus("api/stats", AdminClient.createBasicAuthorization("", AdminClient.PASSWORD)))
                .isEqualTo(200);
    }

    @Test
    void metricsTokenAuthorizesOnlyMetrics() {
        assertThat(getStatus("metrics", "Bearer " + METRICS_TOKEN)).isEqualTo(200);
        assertThat(getStatus("metrics", "Bearer wrong")).isEqualTo(401);
        assertThat(getStatus("api/stats", "Bearer " + METRICS_TOKEN)).isEqualTo(401);
        assertThat(getStatus("console", "Bearer " + METRICS_TOKEN)).isEqualTo(401);
    }

    @Test
    void readOnlyPasswordAllowsQueriesAndNoCommand() {
        String authorization = AdminClient.createBasicAuthorization("sam", READ_ONLY_PASSWORD);

        for (String path : List.of("api/stats", "api/events", "console", "metrics")) {
            assertThat(getStatus(path, authorization)).as(path).isEqualTo(200);
        }
        for (String path : List.of("pause", "import", "events/x/erase", "groups/default/delete")) {
            assertError(
                    node.sendRequest(createPost("api/" + path, "application/json", "")
                            .setHeader("Authorization", authorization)),
                    403,
                    "read_only");
        }
        assertThat(getStatus("console", AdminClient.createBasicAuthorization(" ", READ_ONLY_PASSWORD)))
                .isEqualTo(401);
    }

    @Test
    void commandWithVersionActsOnceAndOnlyOnWhatWasRead() {
        node.sendAndAssertAccepted(createNonRetryableEvent("evt_version_1", "t.version"));
        admin.awaitState("evt_version_1", "dead");
        String dismissAll = "api/dismiss?state=dead&type=t.version";
        dismissAll += "&version="
                + parseOkResponse(admin.post(dismissAll + "&dry-run")).getString("version");
        node.sendAndAssertAccepted(createNonRetryableEvent("evt_version_2", "t.version"));
        String eventVersion = admin.awaitState("evt_version_2", "dead").getString("version");

        assertThat(postBulkAction(dismissAll)).isEqualTo(1);
        assertError(admin.post(dismissAll), 409, "changed");

        String replay = "api/events/evt_version_2/replay?force&version=" + eventVersion;
        parseOkResponse(admin.post(replay));
        admin.awaitState("evt_version_2", "done");
        assertError(admin.post(replay), 409, "changed");
        assertThat(observer.getCommittedRuns("evt_version_2")).hasSize(1);
    }

    @Test
    void pauseAppliesToIntendedTypesOrListsKnownNames() {
        assertError(admin.post("api/pause?type=payment.succeded"), 400, "no_such_type");
        assertThat(admin.post("api/pause?type=payment.succeded").body())
                .contains("payment.succeeded", "provider_connection.error");
        assertError(admin.post("api/pause?group=defualt"), 404, "no_such_group");

        JsonObject status = parseOkResponse(admin.post("api/pause?type=Refund.*&group=default"));

        assertThat(status.getJsonArray("pauses").getValuesAs(JsonObject.class))
                .extracting(pause -> pause.getString("group") + " " + pause.getString("type"))
                .containsExactlyInAnyOrder(
                        "default refund.pending", "default refund.succeeded", "default refund.failed");
        assertError(admin.post("api/resume?version=0"), 409, "changed");
        assertThat(parseOkResponse(admin.post("api/resume?version=" + status.getString("version")))
                        .getJsonArray("pauses"))
                .isEmpty();
    }

    @Test
    void importedIdsAreDuplicatesAndNotEvents(@TempDir Path directory) throws IOException {
        assertThat(admin.postCsv("api/import", "n;event_id\r\n1;evt_imported_1\r\n")
                        .body())
                .isEqualTo("{\"imported\":1,\"known\":0}\n");
        Path file = Files.writeString(directory.resolve("ids.txt"), "\uFEFFevt_imported_1\nevt_imported_2\n", UTF_16LE);

        assertThat(runCli(ExitCodes.OK, "import", file.toString())).contains("1 new and 1 already known");

        assertThat(node.getSender()
                        .send(TestEvents.createPaymentEvent("evt_imported_2"))
                        .duplicate())
                .isTrue();
        assertError(admin.get("api/events/evt_imported_2"), 404, "no_such_event");
        assertError(admin.postCsv("api/import", "1,a\n2,b"), 400, "bad_import");
        assertError(admin.postCsv("api/import?account=mx", "evt_1"), 400, "no_such_account");
        assertError(node.sendRequest(createPost("api/import", "text/plain", "evt_1")), 415, "needs_ids");
    }

    @Test
    void groupsAreListedAndLiveGroupIsNotDeleted() {
        assertThat(runCli(ExitCodes.OK, "groups")).containsPattern("default +- +1 ");
        assertThat(runCli(ExitCodes.FAILED, "groups", "--delete=default")).startsWith("409 ");
        assertThat(runCli(ExitCodes.OK, "backfill", "default", "--since=2020-01-01", "--dry-run"))
                .containsPattern("count +0");
        assertError(admin.post("api/groups/default/backfill"), 400, "backfill_query");
        assertError(admin.post("api/groups/absent/backfill?since=2020-01-01"), 404, "no_such_group");
        for (String path : List.of("groups", "accounts", "causes?group=default", "events?observed=false&conflicts")) {
            parseOkResponse(admin.get("api/" + path));
        }
    }

    /// The error for an unknown parameter lists the valid ones. [AdminClient] validates the response bodies.
    @Test
    void openApiDescriptionHasExactlyTheParametersOfEachPath() {
        for (String path : OpenApiDescription.getPaths()) {
            boolean idInQuery = path.equals("/event") || path.startsWith("/event/");
            String url = "api" + path.replaceAll("\\{\\w+}", "x") + (idInQuery ? "?id=x&" : "?") + "unknown=1";

            HttpResponse<String> response =
                    OpenApiDescription.getMethod(path).equals("get") ? admin.get(url) : admin.post(url);

            assertError(response, 400, "unknown_parameter");
            String validNames =
                    parseJson(response).getString("message").replaceFirst(".*: ", "") + (idInQuery ? ", id" : "");
            assertThat(OpenApiDescription.getQueryParameters(path))
                    .as(path)
                    .hasSameElementsAs(Stream.of(validNames.split(", "))
                            .filter(name -> !name.equals("-"))
                            .toList());
        }
    }

    @Test
    void crossSiteRequestIsRejected() {
        for (String contentType :
                List.of("text/plain", "application/x-www-form-urlencoded", "text/plain; x=application/json")) {
            assertError(node.sendRequest(createPost("api/pause", contentType, "token=")), 415, "needs_json");
            assertThat(node.sendRequest(createPost("console/pause", contentType, "token="))
                            .statusCode())
                    .as(contentType)
                    .isEqualTo(403);
        }
        var scriptRequest = createPost("api/pause", "application/json", "").header("Sec-Fetch-Site", "cross-site");
        assertThat(node.sendRequest(scriptRequest).statusCode()).isEqualTo(403);
        assertThat(admin.get("api/pause").statusCode()).isEqualTo(405);
        assertThat(admin.getStats().getBoolean("paused")).isFalse();
    }

    @Test
    void apiPostWithoutJsonContentTypeResponds415() {
        for (String path : List.of(
                "pause",
                "resume",
                "replay?state=dead",
                "dismiss?state=dead",
                "events/x/replay",
                "events/x/dismiss",
                "event/erase?id=x")) {
            HttpResponse<String> response =
                    node.sendRequest(admin.createRequest("api/" + path).POST(HttpRequest.BodyPublishers.noBody()));
            assertError(response, 415, "needs_json");
            assertThat(response.headers().firstValue("Accept")).contains("application/json");
            assertError(node.sendRequest(createPost("api/" + path, "application/xml", "")), 415, "needs_json");
        }
        parseOkResponse(
                node.sendRequest(createPost("api/replay?state=dead&dry-run", "Application/JSON; charset=utf-8", "{}")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET, HEAD, OPTIONS | health
            GET, HEAD | metrics api/stats api/causes api/refusals api/actions api/events api/events/x api/events/x/body
            GET, HEAD | console console/events console/event console/confirm console/actions console/search
            GET, HEAD | console/body console/assets/console.css
            GET, HEAD | api/groups api/accounts
            POST | api/import api/groups/default/backfill api/groups/default/delete
            POST | api/pause api/resume api/replay api/dismiss api/events/x/replay api/events/x/dismiss api/events/x/erase
            POST | console/pause console/resume console/replay console/force_replay console/dismiss console/erase
            POST | console/replay_all console/dismiss_all
            """)
    void unsupportedMethodResponds405WithAllowedMethods(String expectedAllowHeader, String paths) {
        for (String path : paths.split(" ", -1)) {
            for (String method : List.of("GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS")) {
                if (!expectedAllowHeader.contains(method)) {
                    HttpResponse<String> response = sendWithoutBody(method, path);
                    assertThat(response.statusCode()).as("%s %s", method, path).isEqualTo(405);
                    assertThat(response.headers().allValues("Allow"))
                            .as("%s %s", method, path)
                            .containsExactly(expectedAllowHeader);
                }
            }
        }
    }

    @Test
    void headRespondsLikeGetAndUnknownPathResponds404ToEveryMethod() {
        for (String path : List.of("health", "metrics", "api/stats", "console", "console/assets/console.css")) {
            HttpResponse<String> response = sendWithoutBody("HEAD", path);
            assertThat(response.statusCode()).as(path).isEqualTo(200);
            assertThat(response.headers().firstValue("Content-Type"))
                    .as(path)
                    .isEqualTo(admin.get(path).headers().firstValue("Content-Type"));
        }
        assertThat(sendWithoutBody("OPTIONS", "health").body()).isEqualTo("ok\n");
        for (String method : List.of("GET", "POST", "PUT")) {
            assertThat(sendWithoutBody(method, "api/unknown").statusCode())
                    .as(method)
                    .isEqualTo(404);
            assertThat(sendWithoutBody(method, "console/unknown").statusCode())
                    .as(method)
                    .isEqualTo(404);
        }
    }

    @Test
    void postWithEmptyParameterIsRejectedAndChangesNothing() {
        node.sendAndAssertAccepted(createNonRetryableEvent("evt_empty", "t.empty"));
        admin.awaitState("evt_empty", "dead");
        parseOkResponse(admin.post("api/pause?type=invoice.created"));
        JsonObject initialAuditLog = parseOkResponse(admin.get("api/actions"));

        for (String path : List.of(
                "replay?state=dead&dry-run=",
                "replay?state=dead&dry-run=%20",
                "replay?state=dead&type=",
                "dismiss?state=dead&cause=",
                "dismiss?state=dead&object=",
                "resume?type=",
                "resume?type",
                "pause?type=+",
                "events/evt_empty/replay?force=",
                "event/dismiss?id=")) {
            assertError(admin.post("api/" + path), 400, "empty_parameter");
        }
        for (String path : List.of("resume?type=", "pause?type=", "replay_all?state=dead&type=", "resume?typ=x")) {
            assertThat(postConsoleForm(path).statusCode()).as(path).isEqualTo(400);
        }

        assertThat(parseOkResponse(admin.get("api/actions"))).isEqualTo(initialAuditLog);
        assertThat(admin.getEvent("evt_empty").getString("state")).isEqualTo("dead");
        assertThat(admin.get("api/events?state=&type=").statusCode()).isEqualTo(200);
        assertThat(parseOkResponse(admin.post("api/resume?type=invoice.created"))
                        .getJsonArray("pauses"))
                .isEmpty();
    }

    @Test
    void metricsTokenAndAuthenticatedOperatorWorkDuringFailedLoginsFromSameIpAddress() {
        String cookies = admin.get("console").headers().allValues("Set-Cookie").stream()
                .map(header -> header.split(";", 2)[0])
                .collect(Collectors.joining("; "));
        String wrongPassword = AdminClient.createBasicAuthorization("ana", "wrong");
        Set<Integer> failedLoginStatuses = ConcurrentHashMap.newKeySet();
        AtomicBoolean finished = new AtomicBoolean();

        try (ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int clientIndex = 0; clientIndex < 8; clientIndex++) {
                clients.execute(() -> {
                    for (int requestCount = 0; requestCount < 1000 && !finished.get(); requestCount++) {
                        failedLoginStatuses.add(getStatus("api/stats", wrongPassword));
                        Unchecked.run(() -> Thread.sleep(20));
                    }
                });
            }
            try {
                awaitWithTimeout().until(() -> failedLoginStatuses.contains(429));
                for (int requestCount = 0; requestCount < 10; requestCount++) {
                    assertThat(getStatus("metrics", "Bearer " + METRICS_TOKEN)).isEqualTo(200);
                    for (String path : List.of("console", "api/stats", "metrics")) {
                        assertThat(node.sendRequest(admin.createRequest(path).header("Cookie", cookies))
                                        .statusCode())
                                .as(path)
                                .isEqualTo(200);
                    }
                }
            } finally {
                finished.set(true);
            }
        }

        assertThat(failedLoginStatuses).containsExactlyInAnyOrder(401, 429);
    }

    @Test
    void deadEventShowsItsErrorAndCommitsOnceWhenReplayed() {
        node.sendAndAssertAccepted(createNonRetryableEvent("evt_dead", "t.dead").with("message", "No order Año"));
        JsonObject attempt = getFirstItem(admin.awaitState("evt_dead", "dead"), "attempts");
        assertThat(attempt.getString("error")).contains("No order Año", "ObserverScript.");
        assertThat(Instant.parse(attempt.getString("started_at")))
                .isAfter(Instant.now().minusSeconds(600));

        parseOkResponse(admin.post("api/events/evt_dead/replay"));

        JsonObject doneEvent = admin.awaitState("evt_dead", "done");
        assertThat(observer.awaitCommittedRun("evt_dead").attempt).isEqualTo(2);
        JsonObject action = getFirstItem(doneEvent, "actions");
        assertThat(action.getString("user")).isEqualTo("ana");
        assertThat(action.getBoolean("verified")).isFalse();
        assertThat(doneEvent.isNull("cause")).isTrue();
    }

    @Test
    void doneEventIsReplayedOnlyWithForce() {
        node.sendAndAssertAccepted(TestEvents.createEvent("t.force").id("evt_force"));
        admin.awaitState("evt_force", "done");
        assertError(admin.post("api/events/evt_force/replay"), 409, "already_done");

        parseOkResponse(admin.post("api/events/evt_force/replay?force=true"));

        admin.awaitState("evt_force", "done");
        assertThat(observer.getCommittedRuns("evt_force"))
                .extracting(run -> run.attempt)
                .containsExactly(1, 2);
    }

    @Test
    void runningEventCannotBeChanged() {
        node.sendAndAssertAccepted(
                TestEvents.createEvent("t.running").id("evt_running").with("latch", "running"));
        observer.awaitStartedRun("evt_running");

        assertError(admin.post("api/events/evt_running/replay"), 409, "running");
        assertError(admin.post("api/events/evt_running/dismiss"), 409, "running");
        assertError(admin.post("api/events/evt_running/erase"), 409, "not_finished");
        assertThat(postBulkAction("api/replay?state=pending&type=t.running")).isZero();

        observer.releaseLatch("running");
        observer.awaitCommittedRun("evt_running");
    }

    @Test
    void eventWhoseLivemodeDoesNotMatchModeIsNeverReplayed() {
        node.sendAndAssertAccepted(
                TestEvents.createEvent("t.skipped").id("evt_skipped").livemode(false));

        assertError(admin.post("api/events/evt_skipped/replay?force=true"), 409, "other_mode");
        assertThat(postBulkAction("api/replay?state=skipped")).isZero();
    }

    @Test
    void erasedEventIsStillDuplicateAndCannotBeReplayed() {
        byte[] body = createNonRetryableEvent("evt_erase", "t.erase")
                .with("message", "card 4242")
                .body();
        node.getSender().send(body);
        admin.awaitState("evt_erase", "dead");
        assertThat(admin.get("api/events/evt_erase/body").body()).isEqualTo(new String(body, UTF_8));
        assertError(admin.post("api/events/evt_erase/erase"), 409, "not_finished");

        parseOkResponse(admin.post("api/events/evt_erase/dismiss"));
        JsonObject erasedEvent = parseOkResponse(admin.post("api/events/evt_erase/erase"));

        assertThat(erasedEvent.toString()).doesNotContain("card 4242");
        assertError(admin.get("api/events/evt_erase/body"), 410, "no_body");
        assertError(admin.post("api/events/evt_erase/replay"), 409, "no_body");
        assertThat(node.getSender().send(body).duplicate()).isTrue();
    }

    @Test
    void matchingEventsAreCountedPagedAndReplayed() {
        for (String id : List.of("evt_bulk_1", "evt_bulk_2")) {
            node.sendAndAssertAccepted(createNonRetryableEvent(id, "t.bulk"));
            admin.awaitState(id, "dead");
        }
        String filter = "state=dead&type=t.bulk";

        assertThat(postBulkAction("api/replay?dry-run=true&" + filter)).isEqualTo(2);
        JsonObject firstPage = parseOkResponse(admin.get("api/events?limit=1&" + filter));
        JsonObject secondPage =
                parseOkResponse(admin.get("api/events?cursor=" + firstPage.getString("next") + "&" + filter));
        assertThat(getFirstItem(secondPage, "events").getString("id")).isEqualTo("evt_bulk_1");
        assertThat(secondPage.isNull("next")).isTrue();
        assertThat(postBulkAction("api/replay?" + filter)).isEqualTo(2);

        observer.awaitCommittedRun("evt_bulk_1");
        observer.awaitCommittedRun("evt_bulk_2");
    }

    @Test
    void bulkActionWithInvalidParametersIsRejected() {
        for (String query :
                List.of("", "state=done", "state=dead&typ=x", "state=dead&dry-run=yes", "state=dead&state=dead")) {
            assertThat(admin.post("api/replay?" + query).statusCode()).as(query).isEqualTo(400);
        }
        assertError(
                node.sendRequest(createPost("api/dismiss?state=dead", "application/json", "{\"dry-run\":true}")),
                400,
                "body_given");
    }

    @Test
    void pausedTypeIsNotProcessedUntilResumed() {
        assertThat(parseOkResponse(admin.post("api/pause?type=subscription.unpaid"))
                        .getJsonArray("paused_types")
                        .getString(0))
                .isEqualTo("subscription.unpaid");
        // Events still run until the node has polled the pause, so this sends events until one is held.
        JsonObject heldEvent = awaitWithTimeout()
                .until(
                        () -> {
                            String id = node.sendAndAssertAccepted(TestEvents.createEvent("subscription.unpaid"));
                            return awaitWithTimeout()
                                    .until(
                                            () -> admin.getEvent(id),
                                            event -> event.isNull("next_attempt_at") && !event.getBoolean("running"));
                        },
                        event -> event.getString("state").equals("pending"));

        parseOkResponse(admin.post("api/resume?type=subscription.unpaid"));

        observer.awaitCommittedRun(heldEvent.getString("id"));
    }

    @Test
    void idsWithSpecialCharactersAreMatchedExactly() {
        List<String> ids = List.of("evt_aB", "evt_Ab", "evt_aB ", "a/b\\c", "año+%41;x?#", "..", "nul\0");
        ids.forEach(
                id -> node.sendAndAssertAccepted(TestEvents.createEvent("t.ids").id(id)));

        ids.forEach(id -> assertThat(admin.getEvent(id).getString("id")).isEqualTo(id));
        assertThat(parseOkResponse(admin.get("api/events/evt_aB%20")).getString("id"))
                .isEqualTo("evt_aB ");
        assertThat(parseOkResponse(admin.get("api/events/a%C3%B1o+%2541%3Bx%3F%23"))
                        .getString("id"))
                .isEqualTo("año+%41;x?#");
        assertError(admin.get("api/events/evt_ab"), 404, "no_such_event");
    }

    @Test
    void metricsCountOutcomesWithoutLabelsFromRequests() {
        String rejectedSeries = "cauril_deliveries_total{outcome=\"bad_signature\"}";
        Map<String, Double> initialMetrics = scrapeMetrics();

        new TestSender(node.getWebhookUri(), "old_secret").send(createNonRetryableEvent("evt_metric", "t.new_type"));
        new TestSender(node.getWebhookUri(), "wrong").send(TestEvents.createEvent("t.rejected"));
        admin.awaitState("evt_metric", "dead");

        Map<String, Double> metrics =
                awaitWithTimeout().until(AdminApiIT::scrapeMetrics, values -> values.get("cauril_dead_events") >= 1);
        for (String series : List.of(
                "cauril_previous_secret_matches_total",
                rejectedSeries,
                "cauril_account_deliveries_total{account=\"default\",outcome=\"bad_signature\"}",
                "cauril_secret_matches_total{account=\"default\",secret=\"previous-1\"}")) {
            assertThat(metrics).containsEntry(series, initialMetrics.get(series) + 1);
        }
        assertThat(metrics.get("cauril_processing_seconds_count")).isPositive();
        assertThat(metrics.keySet()).isEqualTo(initialMetrics.keySet());
        assertThat(admin.get("api/refusals").body()).contains("wrong secret");
    }

    @Test
    void cliFindsAndReplaysDeadEvent() {
        String id = "evt_cli/\033[2J";
        node.sendAndAssertAccepted(createNonRetryableEvent(id, "t.cli").with("message", "No order"));
        admin.awaitState(id, "dead");

        assertThat(runCli(ExitCodes.OK, "events", "--state=dead", "--type=t.cli"))
                .contains("evt_cli/\\u001b[2J")
                .doesNotContain("\033");
        assertThat(runCli(ExitCodes.OK, "events", id)).contains("No order");
        assertThat(runCli(ExitCodes.OK, "stats")).contains("DoNotRetryException");
        assertThat(runCli(ExitCodes.USAGE, "replay", "--state=dead", "--type=")).contains("--type is empty");
        assertThat(runCli(ExitCodes.USAGE, "replay", id, "--dry-run")).contains("either");
        assertThat(runCli(ExitCodes.OK, "replay", "--state=dead", "--type=t.cli", "--dry-run"))
                .contains("Would replay 1 event.");
        runCli(ExitCodes.OK, "replay", id);

        admin.awaitState(id, "done");
        assertThat(runCli(ExitCodes.FAILED, "replay", id)).contains("409", "--force");
        assertThat(runCli(ExitCodes.OK, "events", "--json", "--type=t.cli")).contains("\"state\":\"done\"");
        assertThat(runCli(ExitCodes.FAILED, "events", "--state=failed")).contains("must be pending");
    }

    @Test
    void jsonKeysKeepTheirSpellingAndOrder() {
        TestEvent<?> event = createNonRetryableEvent("evt_keys", "t.keys").objectId("pay_keys");
        node.sendAndAssertAccepted(event);
        admin.awaitState("evt_keys", "dead");
        node.getSender().send(event.with("message", "different body"));
        new TestSender(node.getWebhookUri(), "wrong").send(event);
        String eventKeys = "id type state failing running object livemode created_at received_at next_attempt_at"
                + " cause has_body account observed jobs";
        String actionKeys = "action target events user verified at account group expected_events finished";

        assertKeys(
                admin.getStats(),
                "pending done dead skipped dismissed failing running total conflicts oldest_waiting_seconds"
                        + " overdue_seconds paused paused_types pauses unobserved");
        assertKeys(parseOkResponse(admin.post("api/replay?state=dead&dry-run=true")), "count dry_run version");
        assertKeys(parseOkResponse(admin.post("api/resume")), "paused paused_types pauses version");
        assertKeys(parseJson(admin.get("api/events/evt_absent")), "error message");
        assertListKeys("causes", "causes", "cause state events newest group");
        assertListKeys("refusals", "refusals", "status outcome diagnosis last_at account cause count");
        assertListKeys("actions", "actions next", actionKeys);
        assertListKeys("events", "events next", eventKeys);

        JsonObject details = parseOkResponse(admin.post("api/events/evt_keys/dismiss"));
        assertKeys(details, eventKeys + " attempts conflicts actions version");
        assertKeys(getFirstItem(details, "attempts"), "number outcome started_at millis node cause error group");
        assertKeys(getFirstItem(details, "conflicts"), "digest copies last_seen_at");
        assertKeys(getFirstItem(details, "actions"), actionKeys);
        assertThat(details.toString())
                .contains(
                        "\"state\":\"dismissed\",\"failing\":false,\"running\":false,\"object\":\"pay_keys\"",
                        "\"next_attempt_at\":null",
                        "\"number\":1,\"outcome\":\"failed\"",
                        "\"action\":\"dismiss\",\"target\":\"evt_keys\",\"events\":1,\"user\":\"ana\"");
    }

    @Test
    void metricNamesAndLabelsKeepTheirSpelling() {
        List<String> expected = new ArrayList<>();
        for (String outcome : List.of("done", "failed", "timed_out", "interrupted", "lost")) {
            expected.add("cauril_attempts_total{outcome=\"" + outcome + "\"}");
        }
        for (String outcome : List.of(
                "accepted",
                "skipped",
                "duplicate",
                "conflict",
                "bad_signature",
                "bad_body",
                "body_timeout",
                "wrong_method",
                "too_large",
                "unavailable")) {
            expected.add("cauril_deliveries_total{outcome=\"" + outcome + "\"}");
        }
        for (String histogram : List.of("cauril_reply_seconds", "cauril_processing_seconds")) {
            expected.addAll(List.of(histogram + "_count", histogram + "_sum", histogram + "_bucket{le=\"0.001\"}"));
        }
        expected.addAll(List.of(
                "cauril_previous_secret_matches_total",
                "cauril_healthy",
                "cauril_backlog_events",
                "cauril_failing_events",
                "cauril_dead_events",
                "cauril_oldest_waiting_seconds",
                "cauril_overdue_seconds",
                "cauril_paused",
                "cauril_paused_types"));

        assertThat(scrapeMetrics().keySet()).containsAll(expected);
    }

    /// Asserts the keys of the response of `GET api/{name}`, and of the first item in its array `name`.
    private static void assertListKeys(String name, String responseKeys, String itemKeys) {
        JsonObject response = awaitWithTimeout()
                .until(
                        () -> parseOkResponse(admin.get("api/" + name)),
                        json -> !json.getJsonArray(name).isEmpty());
        assertKeys(response, responseKeys);
        assertKeys(getFirstItem(response, name), itemKeys);
    }

    private static void assertKeys(JsonObject json, String expectedKeys) {
        assertThat(String.join(" ", json.keySet())).isEqualTo(expectedKeys);
    }

    private static void assertError(HttpResponse<String> response, int expectedStatus, String expectedErrorCode) {
        assertThat(response.statusCode())
                .as("%s: %s", response.uri(), response.body())
                .isEqualTo(expectedStatus);
        assertThat(parseJson(response).getString("error")).isEqualTo(expectedErrorCode);
    }

    private static JsonObject getFirstItem(JsonObject json, String arrayKey) {
        return json.getJsonArray(arrayKey).getJsonObject(0);
    }

    /// Returns the CLI's standard output and standard error.
    private static String runCli(int expectedExitCode, String... arguments) {
        StringWriter output = new StringWriter();
        int exitCode = CaurilCli.createCommandLine(Map.of("CAURIL_WEBHOOK_ADMIN_PASSWORD", AdminClient.PASSWORD + "\n"))
                .setOut(new PrintWriter(output))
                .setErr(new PrintWriter(output))
                .execute(Stream.concat(Stream.of(arguments), Stream.of("--url=" + node.resolveUri("/cauril/console")))
                        .toArray(String[]::new));
        assertThat(exitCode).as(output::toString).isEqualTo(expectedExitCode);
        return output.toString();
    }

    /// Creates an event whose first attempt throws `DoNotRetryException` and whose second attempt succeeds.
    private static TestEvent<?> createNonRetryableEvent(String id, String type) {
        return TestEvents.createEvent(type).id(id).with("then", "do-not-retry").with("times", 1);
    }

    /// Returns the number of affected events.
    private static int postBulkAction(String path) {
        return parseOkResponse(admin.post(path)).getInt("count");
    }

    private static int getStatus(String path, String authorization) {
        return node.sendRequest(admin.createRequest(path).setHeader("Authorization", authorization))
                .statusCode();
    }

    private static HttpResponse<String> sendWithoutBody(String method, String path) {
        return node.sendRequest(admin.createRequest(path).method(method, HttpRequest.BodyPublishers.noBody()));
    }

    private static HttpResponse<String> postConsoleForm(String path) {
        String csrfToken = UUID.randomUUID().toString();
        return node.sendRequest(createPost("console/" + path, "application/x-www-form-urlencoded", "token=" + csrfToken)
                .header("Cookie", "cauril_token=" + csrfToken));
    }

    private static HttpRequest.Builder createPost(String path, String contentType, String body) {
        return admin.createRequest(path)
                .header("Content-Type", contentType)
                .POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private static Map<String, Double> scrapeMetrics() {
        return AdminClient.parseMetrics(admin.get("metrics").body());
    }
}
