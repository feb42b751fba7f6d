package cauril.webhooks.server;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createUniqueId;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.json.binding.BindingCase;
import cauril.webhooks.server.recorder.BindingOutcome;
import cauril.webhooks.server.recorder.BindingServlet;
import cauril.webhooks.testing.Reply;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Each server has its own version of Yasson, so the cases of `BindingTest` also run in an observer.
class BindingIT extends DefaultSettingsTestBase {
    @Test
    void everyBindingCaseHasTheSameOutcomeAsInAUnitTest() throws IOException {
        Map<String, BindingCase> casesByEventId = new LinkedHashMap<>();
        for (BindingCase bindingCase : BindingCase.loadCases()) {
            String eventId = createUniqueId("evt");
            casesByEventId.put(eventId, bindingCase);
            assertAccepted(sender.send(bindingCase.createBody(eventId)));
        }

        JsonObject outcomes = awaitWithTimeout("an outcome for each case")
                .until(this::fetchOutcomes, fetched -> fetched.keySet().containsAll(casesByEventId.keySet()));

        Assertions.assertAll(casesByEventId.entrySet().stream().map(entry -> () -> {
            JsonObject outcome = outcomes.getJsonObject(entry.getKey());
            entry.getValue()
                    .assertOutcome(new BindingOutcome(outcome.getString("text"), outcome.getString("stackTrace")));
            assertThat(outcome.getString("text"))
                    .isEqualTo(entry.getValue().bindLocally().text());
        }));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"false\"", "0", "null", "false,\"livemode\":true"})
    void livemodeThatIsNotTrueIsSkippedInLiveMode(String livemode) {
        String eventId = createUniqueId("evt");

        Reply response = sender.send("""
                {"id":"%s","type":"payment.succeeded","livemode":%s}""".formatted(eventId, livemode).getBytes(UTF_8));

        assertThat(response.skippedInMode()).hasValue("live");
        adminClient.awaitState(eventId, "skipped");
        assertThat(getObservedAttempts(eventId)).isEmpty();
    }

    private JsonObject fetchOutcomes() {
        var response = node.sendRequest(HttpRequest.newBuilder(node.resolveUri(BindingServlet.PATH)));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return JSON.fromJson(response.body(), JsonObject.class);
    }
}
