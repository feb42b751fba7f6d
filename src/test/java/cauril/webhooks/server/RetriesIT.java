package cauril.webhooks.server;

import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.json.JsonObject;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetriesIT extends DefaultSettingsTestBase {
    @ParameterizedTest
    @CsvSource(textBlock = """
                    throw,         java.lang.IllegalStateException
                    error,         java.lang.AssertionError
                    rollback-only, rollback
                    """)
    void failedAttemptIsRolledBackRecordedAndRetried(String failureType, String expectedCause) {
        String eventId = node.sendAndAssertAccepted(
                createPaymentEvent().with("then", failureType).with("times", 1));

        List<JsonObject> attempts = awaitRecordedAttempts(eventId, "done");

        assertThat(getOutcomes(attempts)).containsExactly("failed", "done");
        assertThat(attempts.getFirst().getString("cause")).containsIgnoringCase(expectedCause);
        assertThat(observerClient.awaitCommittedRun(eventId).attempt).isEqualTo(2);
        assertThat(observerClient.getStartedRuns(eventId)).hasSize(1);
    }

    @Test
    void eventIsDeadAfterLastRetryAndDuplicateDoesNotRequeueIt() {
        var event = createPaymentEvent().with("then", "throw");

        List<JsonObject> attempts = awaitRecordedAttempts(node.sendAndAssertAccepted(event), "dead");

        assertThat(getOutcomes(attempts)).containsExactly("failed", "failed", "failed");
        assertThat(sender.send(event)).hasToString("200 duplicate");
        assertThat(adminClient.getEvent(event.id()).getString("state")).isEqualTo("dead");
        assertThat(observerClient.getStartedRuns(event.id()))
                .extracting(run -> run.attempt)
                .containsExactly(1, 2, 3);
        assertThat(observerClient.getCommittedRuns(event.id())).isEmpty();
    }

    @Test
    void doNotRetryExceptionMakesEventDeadAfterFirstAttempt() {
        String eventId = node.sendAndAssertAccepted(
                createPaymentEvent().with("then", "do-not-retry").with("message", "No such order"));

        List<JsonObject> attempts = awaitRecordedAttempts(eventId, "dead");

        assertThat(getOutcomes(attempts)).containsExactly("failed");
        assertThat(attempts.getFirst().getString("error")).contains("No such order");
        assertThat(observerClient.getStartedRuns(eventId)).hasSize(1);
        assertThat(observerClient.getCommittedRuns(eventId)).isEmpty();
    }

    @Test
    void failureWithLongMessageAndNulCharacterIsRecorded() {
        String message = "Año\0 " + "x".repeat(100_000);
        String eventId = node.sendAndAssertAccepted(
                createPaymentEvent().with("then", "throw").with("times", 1).with("message", message));

        List<JsonObject> attempts = awaitRecordedAttempts(eventId, "done");

        assertThat(getOutcomes(attempts)).containsExactly("failed", "done");
        assertThat(attempts.getFirst().getString("error")).contains("Año");
        assertThat(observerClient.awaitCommittedRun(eventId).attempt).isEqualTo(2);
    }
}
