package cauril.webhooks.internal.admin;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.TestNode;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.io.StringReader;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Calls the admin endpoints of `node` as the user `ana`, and validates each API response against `openapi.yaml`.
public record AdminClient(TestNode node) {
    /// The value that `node` must have as `admin.password`.
    public static final String PASSWORD = "contraseña:1";

    public static String createBasicAuthorization(String userName, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((userName + ":" + password).getBytes(UTF_8));
    }

    /// Creates an authenticated request. `path` is relative to `/cauril/`, for example `api/stats`.
    public HttpRequest.Builder createRequest(String path) {
        return HttpRequest.newBuilder(node.resolveUri("/cauril/" + path))
                .header("Authorization", createBasicAuthorization("ana", PASSWORD));
    }

    public HttpResponse<String> get(String path) {
        return sendRequest(createRequest(path));
    }

    public HttpResponse<String> post(String path) {
        return sendRequest(createRequest(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.noBody()));
    }

    public HttpResponse<String> postCsv(String path, String csv) {
        return sendRequest(
                createRequest(path).header("Content-Type", "text/csv").POST(HttpRequest.BodyPublishers.ofString(csv)));
    }

    public JsonObject getStats() {
        return parseOkResponse(get("api/stats"));
    }

    public JsonObject getEvent(String id) {
        return parseOkResponse(get("api/event?id=" + URLEncoder.encode(id, UTF_8)));
    }

    /// Waits until `/cauril/health` responds that the node can store events.
    public void awaitHealthy() {
        awaitWithTimeout("health")
                .until(() -> node.sendGet("/cauril/health").body().equals("ok\n"));
    }

    /// Waits until the event is in `expectedState` and its last attempt is recorded.
    public JsonObject awaitState(String id, String expectedState) {
        return awaitWithTimeout(id + " " + expectedState)
                .until(
                        () -> getEvent(id),
                        event -> event.getString("state").equals(expectedState) && isLastAttemptRecorded(event));
    }

    /// Asserts that the status is 200, and returns the JSON body.
    public static JsonObject parseOkResponse(HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return parseJson(response);
    }

    public static JsonObject parseJson(HttpResponse<String> response) {
        return Json.createReader(new StringReader(response.body())).readObject();
    }

    /// Returns the value of each series in `scrape`. A key is the metric name with its labels.
    public static Map<String, Double> parseMetrics(String scrape) {
        return scrape.lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" ", 2))
                .collect(Collectors.toMap(fields -> fields[0], fields -> Double.valueOf(fields[1])));
    }

    private HttpResponse<String> sendRequest(HttpRequest.Builder request) {
        HttpResponse<String> response = node.sendRequest(request);
        OpenApiDescription.assertDescribed(response);
        return response;
    }

    /// A successful attempt is recorded shortly after its commit.
    private static boolean isLastAttemptRecorded(JsonObject event) {
        List<JsonObject> attempts = event.getJsonArray("attempts").getValuesAs(JsonObject.class);
        return !event.getString("state").equals("done")
                || (!attempts.isEmpty()
                        && attempts.getLast().getString("outcome").equals("done"));
    }
}
