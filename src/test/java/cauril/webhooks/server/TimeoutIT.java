package cauril.webhooks.server;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.fixture.TestEvents.createUniqueId;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;

/// Deploys `mode = any` and a short attempt timeout. The timeout exceeds the commit timeout of a request, so a machine
/// that is fast enough to accept an event is also fast enough to complete an attempt that does not block.
class TimeoutIT extends ServerTestBase {
    @Deployment(testable = false)
    static WebArchive createDeployment() {
        return createWar()
                .withSetting("mode", "any")
                .withSetting("timeout", "PT5S")
                .withSetting("retry-delays", "PT0.1S,PT0.1S,PT0.1S")
                .toArchive("timeout");
    }

    @Test
    void timedOutAttemptCannotCommitAndEventIsRetried() {
        // The first attempt of a deployment initializes JPA and CDI, which must not count against the timeout below.
        sendAndAwaitCommit(createPaymentEvent());
        String eventId = node.sendAndAssertAccepted(
                createPaymentEvent().with("latch", "timeout").with("times", 1));
        observerClient.awaitStartedRun(eventId);

        awaitWithTimeout()
                .until(() ->
                        !adminClient.getEvent(eventId).getJsonArray("attempts").isEmpty());
        observerClient.releaseLatch("timeout");

        assertThat(getOutcomes(awaitRecordedAttempts(eventId, "done"))).containsExactly("timed_out", "done");
        assertThat(observerClient.awaitCommittedRun(eventId).attempt).isEqualTo(2);
        awaitCommit(eventId);
        assertThat(getObservedAttempts(eventId))
                .extracting(attempt -> attempt.afterSuccessCount)
                .containsExactly(0, 1);
    }

    @Test
    void modeAnyRunsLiveAndTestEventsAsSeparateObjects() {
        var laterLiveEvent = createPaymentEvent();
        var earlierTestEvent = laterLiveEvent
                .id(createUniqueId("evt"))
                .livemode(false)
                .createdAt(Instant.now().minusSeconds(60));

        node.sendAndAwaitCommittedRun(laterLiveEvent);

        assertThat(node.sendAndAwaitCommittedRun(earlierTestEvent).stale).isFalse();
    }
}
