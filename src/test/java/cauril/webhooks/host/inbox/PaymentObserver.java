package cauril.webhooks.host.inbox;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.DoNotRetryException;
import cauril.webhooks.inbox.EventTarget;
import cauril.webhooks.inbox.WebhookInbox;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/// Calls the inbox from the attempts of events that have the field `concurrent`, once all workers have such an
/// attempt.
@ApplicationScoped
public class PaymentObserver {
    public static final int WORKER_COUNT = 3;

    private final CountDownLatch startedAttempts = new CountDownLatch(WORKER_COUNT);
    private final CountDownLatch finishedCalls = new CountDownLatch(WORKER_COUNT);

    @Inject
    WebhookInbox inbox;

    @Inject
    CallLog log;

    void onEvent(@Observes CaurilEvent event) throws InterruptedException {
        if (event.object().json().containsKey("fail")) {
            throw new DoNotRetryException("As scripted");
        }
        if (event.object().json().containsKey("concurrent")) {
            awaitAllWorkers(startedAttempts);
            EventTarget ownEvent = EventTarget.of(event.id()).withAccount(event.account());
            log.recordCall(
                    event.id() + " state",
                    () -> inbox.findEvent(event.id()).orElseThrow().state());
            log.recordCall(event.id() + " replay", () -> inbox.replayEvent(ownEvent.withGroup("default")));
            log.recordCall(event.id() + " erase", () -> inbox.eraseBody(ownEvent));
            log.recordCall(
                    event.id() + " import",
                    () -> inbox.importProcessedIds("mx", Stream.of("old_" + event.id()))
                            .importedCount());
            // No attempt returns its connection before all calls have finished.
            awaitAllWorkers(finishedCalls);
        }
    }

    private static void awaitAllWorkers(CountDownLatch latch) throws InterruptedException {
        latch.countDown();
        if (!latch.await(40, TimeUnit.SECONDS)) {
            throw new DoNotRetryException("Timeout: " + latch.getCount() + " workers have not arrived");
        }
    }
}
