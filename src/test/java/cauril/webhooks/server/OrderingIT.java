package cauril.webhooks.server;

import static cauril.webhooks.fixture.TestEvents.createEvent;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.fixture.TestEvents.createUniqueId;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.observer.ObserverRun;
import cauril.webhooks.testing.TestEvent;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OrderingIT extends DefaultSettingsTestBase {
    private static final Instant BASE_TIME = Instant.parse("2027-01-15T12:00:00Z");

    private final String objectId = createUniqueId("pay");

    @Test
    void eventIsStaleOnlyAfterLaterEventOfSameObject() {
        assertThat(isObservedAsStale(createEventAt(10, "payment.succeeded"))).isFalse();

        assertThat(isObservedAsStale(createEventAt(9, "payment.processing"))).isTrue();
        assertThat(isObservedAsStale(createEventAt(10, "payment.processing"))).isTrue();
        assertThat(isObservedAsStale(createEventAt(10, "payment.succeeded"))).isFalse();
        assertThat(isObservedAsStale(createEventAt(9, "refund.pending"))).isFalse();
        assertThat(isObservedAsStale(createEventAt(9, "payment.processing").objectId(createUniqueId("pay"))))
                .isFalse();
        assertThat(isObservedAsStale(createEventAt(9, "payment.processing").without("id")))
                .isFalse();
    }

    @Test
    void laterEventThatIsNotDoneMakesNoEventStale() {
        String deadEventId = node.sendAndAssertAccepted(
                createEventAt(10, "payment.succeeded").with("then", "do-not-retry"));
        adminClient.awaitState(deadEventId, "dead");

        assertThat(isObservedAsStale(createEventAt(9, "payment.processing"))).isFalse();
    }

    @Test
    void queuedEventsOfOneObjectRunSeriallyOldestFirstAndBlockNoOtherObject() {
        observerClient.awaitStartedRun(
                node.sendAndAssertAccepted(createEventAt(0, "payment.created").with("latch", objectId)));
        List<String> queuedIds = Stream.of(3, 1, 4, 2)
                .map(second -> node.sendAndAssertAccepted(
                        createEventAt(second, "payment.processing").id(objectId + "_" + second)))
                .toList();

        node.sendAndAwaitCommittedRun(createPaymentEvent());
        queuedIds.forEach(eventId -> assertThat(getObservedAttempts(eventId)).isEmpty());
        observerClient.releaseLatch(objectId);
        queuedIds.forEach(observerClient::awaitCommittedRun);

        List<ObserverRun> runs = observerClient.getCommittedRuns().stream()
                .filter(run -> objectId.equals(run.objectId))
                .toList();
        assertThat(runs.subList(1, 5)).extracting(run -> run.eventId).isSorted();
        assertThat(runs.stream().flatMap(run -> Stream.of(run.started, run.ended)))
                .isSorted();
    }

    private TestEvent<?> createEventAt(int offsetSeconds, String type) {
        return createEvent(type).objectId(objectId).createdAt(BASE_TIME.plusSeconds(offsetSeconds));
    }

    private boolean isObservedAsStale(TestEvent<?> event) {
        return node.sendAndAwaitCommittedRun(event).stale;
    }
}
