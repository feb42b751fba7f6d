package cauril.webhooks.server;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createUniqueId;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.ObserverClient;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.internal.admin.AdminClient;
import cauril.webhooks.server.recorder.InvocationRecorder;
import cauril.webhooks.server.recorder.ObservedAttempt;
import cauril.webhooks.signature.Secret;
import cauril.webhooks.testing.Reply;
import cauril.webhooks.testing.TestEvent;
import cauril.webhooks.testing.TestSender;
import jakarta.json.JsonObject;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Instant;
import java.util.List;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.arquillian.test.api.ArquillianResource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/// The base class of the Arquillian suite. The tests run as clients, so every event passes through the real endpoint.
@ArquillianTest
@Tag("server")
// Arquillian keeps its state in thread-local contexts, and all subclasses share one node.
@Execution(ExecutionMode.SAME_THREAD)
abstract class ServerTestBase {
    static final Jsonb JSON = JsonbBuilder.create();

    @ArquillianResource
    TestNode node;

    ObserverClient observerClient;
    AdminClient adminClient;
    TestSender sender;

    /// Returns a WAR with the recording observer and the invocation recorder. Consecutive test classes whose archives
    /// have the same name share one deployment.
    static WarBuilder createWar() {
        return new WarBuilder()
                .addDemoDataSource()
                .addRecordingObserver()
                .addPackageOf(InvocationRecorder.class)
                .withSetting("secret", TestNode.SECRET)
                .withSetting("admin.password", AdminClient.PASSWORD);
    }

    @BeforeEach
    void createClients() {
        observerClient = node.getObserverClient();
        adminClient = new AdminClient(node);
        sender = node.getSender();
    }

    static String signBody(byte[] body) {
        return Secret.of(TestNode.SECRET).sign(body, Instant.now());
    }

    static void assertAccepted(Reply response) {
        assertThat(response).hasToString("200 accepted");
    }

    /// Sends `event`, and returns what the observers received in the attempt that committed.
    ObservedAttempt sendAndAwaitCommit(TestEvent<?> event) {
        return awaitCommit(node.sendAndAssertAccepted(event));
    }

    /// Like [#sendAndAwaitCommit(TestEvent)]. A new event id replaces `$ID` in `bodyTemplate`.
    ObservedAttempt sendAndAwaitCommit(String bodyTemplate) {
        String eventId = createUniqueId("evt");
        assertAccepted(sender.send(bodyTemplate.replace("$ID", eventId).getBytes(UTF_8)));
        return awaitCommit(eventId);
    }

    ObservedAttempt awaitCommit(String eventId) {
        return awaitWithTimeout("commit of " + eventId)
                .until(
                        () -> getObservedAttempts(eventId),
                        attempts -> attempts.stream().anyMatch(attempt -> attempt.afterSuccessCount > 0))
                .getLast();
    }

    List<ObservedAttempt> getObservedAttempts(String eventId) {
        var response = node.sendRequest(
                HttpRequest.newBuilder(node.resolveUri("/invocations")).POST(BodyPublishers.ofString(eventId, UTF_8)));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return List.of(JSON.fromJson(response.body(), ObservedAttempt[].class));
    }

    /// Waits until `eventId` is in `expectedState`, and returns its attempts as the admin API reports them.
    List<JsonObject> awaitRecordedAttempts(String eventId, String expectedState) {
        return adminClient
                .awaitState(eventId, expectedState)
                .getJsonArray("attempts")
                .getValuesAs(JsonObject.class);
    }

    static List<String> getOutcomes(List<JsonObject> recordedAttempts) {
        return recordedAttempts.stream()
                .map(attempt -> attempt.getString("outcome"))
                .toList();
    }
}
