package cauril.webhooks.server;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createEvent;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.fixture.TestEvents.createUniqueId;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.observer.ObserverRun;
import cauril.webhooks.server.recorder.ObservedAttempt;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObserversIT extends DefaultSettingsTestBase {
    @ParameterizedTest
    @CsvSource(textBlock = """
                    payment.created,           PaymentEvent$Created
                    payment.processing,        PaymentEvent$Processing
                    payment.requires_action,   PaymentEvent$RequiresAction
                    payment.succeeded,         PaymentEvent$Succeeded
                    payment.failed,            PaymentEvent$Failed
                    payment.canceled,          PaymentEvent$Canceled
                    refund.pending,            RefundEvent$Pending
                    refund.succeeded,          RefundEvent$Succeeded
                    refund.failed,             RefundEvent$Failed
                    subscription.created,      SubscriptionEvent$Created
                    subscription.updated,      SubscriptionEvent$Updated
                    subscription.canceled,     SubscriptionEvent$Canceled
                    subscription.past_due,     SubscriptionEvent$PastDue
                    subscription.unpaid,       SubscriptionEvent$Unpaid
                    invoice.created,           InvoiceEvent$Created
                    invoice.paid,              InvoiceEvent$Paid
                    invoice.payment_failed,    InvoiceEvent$PaymentFailed
                    provider_connection.error, ProviderConnectionEvent$Errored
                    payment.disputed,          UnknownEvent
                    """)
    void eachTypeInvokesOnlyObserversOfItsClassAndSupertypes(String type, String eventClass) {
        ObservedAttempt attempt = sendAndAwaitCommit(createEvent(type));

        String topLevelClass = eventClass.replaceFirst("\\$.*", "");
        assertThat(attempt.eventClass).isEqualTo("cauril.webhooks." + eventClass);
        assertThat(attempt.observedTypes)
                .isEqualTo(
                        type.equals("payment.succeeded")
                                ? List.of("CaurilEvent", "PaymentEvent.Succeeded", topLevelClass)
                                : List.of("CaurilEvent", topLevelClass));
    }

    @Test
    void observersOfOneEventShareExclusiveTransactionAndRequestContext() {
        List<String> eventIds = Stream.generate(() -> node.sendAndAssertAccepted(createPaymentEvent()))
                .limit(40)
                .toList();

        List<ObservedAttempt> attempts =
                eventIds.stream().map(this::awaitCommit).toList();

        assertThat(attempts).allSatisfy(attempt -> {
            assertThat(attempt.observedTypes).hasSize(3);
            assertThat(Set.copyOf(attempt.transactionIds)).hasSize(1);
            assertThat(Set.copyOf(attempt.requestContextIds)).hasSize(1);
        });
        assertThat(attempts)
                .extracting(attempt -> attempt.transactionIds.getFirst())
                .doesNotHaveDuplicates();
        assertThat(attempts)
                .extracting(attempt -> attempt.requestContextIds.getFirst())
                .doesNotHaveDuplicates();
    }

    @Test
    void failureOfLaterObserverRollsBackWriteOfEarlierObserver() {
        String rowKey = createUniqueId("row");

        sendAndAwaitCommit(createPaymentEvent()
                .with("first_observer_row", rowKey)
                .with("then", "throw")
                .with("times", 1));

        assertThat(observerClient.getCommittedRuns(rowKey))
                .extracting(run -> run.attempt)
                .containsExactly(2);
    }

    @Test
    void afterSuccessObserverRunsOnceAndOnlyForCommittedAttempt() {
        var event = createPaymentEvent().with("then", "throw").with("times", 2);

        sendAndAwaitCommit(event);
        assertThat(sender.send(event)).hasToString("200 duplicate");

        assertThat(getObservedAttempts(event.id()))
                .extracting(attempt -> attempt.afterSuccessCount)
                .containsExactly(0, 0, 1);
    }

    @Test
    void concurrentAttemptCountEqualsWorkerCount() {
        List<String> eventIds = Stream.generate(
                        () -> node.sendAndAssertAccepted(createPaymentEvent().with("latch", "workers")))
                .limit(WORKER_COUNT + 3)
                .toList();

        try {
            awaitWithTimeout()
                    .until(() -> retainEventIds(observerClient.getStartedRuns(), eventIds)
                                    .size()
                            >= WORKER_COUNT);
            assertThat(retainEventIds(observerClient.getStartedRuns(), eventIds))
                    .hasSize(WORKER_COUNT);
            assertThat(retainEventIds(observerClient.getCommittedRuns(), eventIds))
                    .isEmpty();
        } finally {
            observerClient.releaseLatch("workers");
        }

        awaitWithTimeout()
                .untilAsserted(() -> assertThat(retainEventIds(observerClient.getCommittedRuns(), eventIds))
                        .containsExactlyInAnyOrderElementsOf(eventIds));
    }

    /// Returns the event id of each of `runs` that is in `eventIds`.
    private static List<String> retainEventIds(List<ObserverRun> runs, List<String> eventIds) {
        return runs.stream().map(run -> run.eventId).filter(eventIds::contains).toList();
    }
}
