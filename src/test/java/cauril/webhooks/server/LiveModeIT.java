package cauril.webhooks.server;

import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.server.recorder.ObservedAttempt;
import cauril.webhooks.testing.Reply;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LiveModeIT extends DefaultSettingsTestBase {
    @Test
    void testEventIsStoredAndSkippedByDefault() {
        var event = createPaymentEvent().livemode(false);

        Reply response = sender.send(event);

        assertAccepted(response);
        assertThat(response.skippedInMode()).hasValue("live");
        assertThat(sender.send(event)).hasToString("200 duplicate");
        adminClient.awaitState(event.id(), "skipped");
        assertThat(getObservedAttempts(event.id())).isEmpty();
        node.awaitLog("cauril.webhook.mode");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", \"livemode\": \"true\"", ", \"livemode\": true"})
    void absentOrTrueLivemodeIsLiveMode(String livemodeField) {
        ObservedAttempt attempt =
                sendAndAwaitCommit("{\"id\": \"$ID\", \"type\": \"payment.created\"" + livemodeField + "}");

        assertThat(attempt.livemode).isTrue();
    }
}
