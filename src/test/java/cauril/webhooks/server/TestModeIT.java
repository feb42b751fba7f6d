package cauril.webhooks.server;

import static cauril.webhooks.fixture.TestEvents.createEvent;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.fixture.TestEvents.createUniqueId;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;

/// Deploys `mode = test`, with a retry delay that is longer than the tests.
class TestModeIT extends ServerTestBase {
    @Deployment(testable = false)
    static WebArchive createDeployment() {
        return createWar()
                .withSetting("mode", "test")
                .withSetting("retry-delays", "PT1H")
                .toArchive("test-mode");
    }

    @Test
    void testEventsRunAndLiveEventsAreSkipped() {
        var liveEvent = createPaymentEvent();

        assertThat(sender.send(liveEvent).skippedInMode()).hasValue("test");
        assertThat(sendAndAwaitCommit(createPaymentEvent().livemode(false)).livemode)
                .isFalse();

        adminClient.awaitState(liveEvent.id(), "skipped");
        assertThat(getObservedAttempts(liveEvent.id())).isEmpty();
    }

    @Test
    void eventAwaitingRetryDoesNotBlockLaterEventOfSameObject() {
        String objectId = createUniqueId("pay");
        var earlierEvent = createEvent("payment.created")
                .livemode(false)
                .objectId(objectId)
                .createdAt(Instant.now().minusSeconds(60))
                .with("then", "throw");
        observerClient.awaitStartedRun(node.sendAndAssertAccepted(earlierEvent));

        node.sendAndAwaitCommittedRun(createPaymentEvent().livemode(false).objectId(objectId));

        assertThat(observerClient.getStartedRuns(earlierEvent.id())).hasSize(1);
        assertThat(adminClient.getEvent(earlierEvent.id()).getString("state")).isEqualTo("pending");
    }
}
