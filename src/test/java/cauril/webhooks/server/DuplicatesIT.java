package cauril.webhooks.server;

import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.fixture.TestEvents.createUniqueId;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.testing.Reply;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class DuplicatesIT extends DefaultSettingsTestBase {
    @Test
    void eventIdsAreComparedExactly() {
        String prefix = createUniqueId("evt");
        List<String> eventIds = List.of(prefix + "_aB", prefix + "_Ab", prefix + "_aB ", prefix + "_áB");

        eventIds.forEach(
                eventId -> node.sendAndAssertAccepted(createPaymentEvent().id(eventId)));

        eventIds.forEach(observerClient::awaitCommittedRun);
    }

    @Test
    void unsignedEventIdHeaderDoesNotAffectDeduplication() {
        var event = createPaymentEvent();
        String signature = signBody(event.body());

        Reply firstResponse =
                sender.post(event.body(), Map.of("Cauril-Signature", signature, "Cauril-Event-Id", event.id()));
        Reply secondResponse =
                sender.post(event.body(), Map.of("Cauril-Signature", signature, "Cauril-Event-Id", "evt_other"));

        assertAccepted(firstResponse);
        assertThat(secondResponse).hasToString("200 duplicate");
        observerClient.awaitCommittedRun(event.id());
    }

    @Test
    void duplicateIdWithDifferentBodyKeepsFirstBody() {
        var event = createPaymentEvent()
                .with("amount", 1)
                .with("latch", "different-body")
                .with("then", "throw")
                .with("times", 1);
        observerClient.awaitStartedRun(node.sendAndAssertAccepted(event));

        assertThat(sender.send(event.with("amount", 2))).hasToString("200 duplicate");
        observerClient.releaseLatch("different-body");

        assertThat(awaitCommit(event.id()).rawBody).isEqualTo(event.body());
    }

    @Test
    void duplicateOfRunningEventIsAcknowledgedBeforeAttemptEnds() {
        var event = createPaymentEvent().with("latch", "running");
        observerClient.awaitStartedRun(node.sendAndAssertAccepted(event));

        assertThat(sender.send(event)).hasToString("200 duplicate");
        assertThat(observerClient.getCommittedRuns(event.id())).isEmpty();
        observerClient.releaseLatch("running");

        observerClient.awaitCommittedRun(event.id());
        assertThat(getObservedAttempts(event.id())).hasSize(1);
    }

    @Test
    void fiftyConcurrentCopiesRunOnceAndLogNoError() throws InterruptedException {
        var event = createPaymentEvent();
        int logOffset = node.readLog().length();
        var startBarrier = new CyclicBarrier(50);
        Callable<String> sendCopy = () -> {
            startBarrier.await();
            return sender.send(event).toString();
        };

        List<Future<String>> responses;
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            responses = executor.invokeAll(Collections.nCopies(startBarrier.getParties(), sendCopy));
        }

        assertThat(responses)
                .map(response -> Unchecked.get(response::get))
                .containsOnly("200 accepted", "200 duplicate")
                .containsOnlyOnce("200 accepted");
        observerClient.awaitCommittedRun(event.id());
        assertThat(getObservedAttempts(event.id())).hasSize(1);
        assertThat(node.readLog().substring(logOffset)).doesNotContainPattern("SEVERE|ERROR|WARN|Exception");
    }
}
