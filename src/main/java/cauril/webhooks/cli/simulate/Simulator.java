package cauril.webhooks.cli.simulate;

import cauril.webhooks.cli.output.ConnectionErrors;
import cauril.webhooks.testing.Reply;
import cauril.webhooks.testing.TestEvent;
import cauril.webhooks.testing.TestSender;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// One run of a [SimulationConfig]. Other threads may read its progress and stop it.
public final class Simulator {
    /// The maximum number of positions by which a delivery is moved back in the order.
    private static final int MAX_DISPLACEMENT = 100;

    private final SimulationConfig config;
    private final SplittableRandom random;
    private final EventGenerator generator;
    private final DeliveryTracker tracker;
    private final List<TestSender> senders;
    private final RequestScheduler deliveryScheduler;

    Simulator(SimulationConfig config) {
        this.config = config;
        random = new SplittableRandom(config.seed);
        generator = new EventGenerator(config, random.split());
        tracker = new DeliveryTracker(generator);
        senders = config.urls.stream()
                .map(url -> new TestSender(url, config.secret, config.timeout))
                .toList();
        deliveryScheduler =
                new RequestScheduler(config, createDeliveryOrder(config, random.split()), 1, random.split());
    }

    /// Returns when every event is acknowledged or exhausted. An interrupt ends it immediately. Call it only once.
    public SimulationReport run() throws InterruptedException {
        long startNanos = System.nanoTime();
        sendAllRequests(deliveryScheduler);
        if (config.resend) {
            sendAllRequests(new RequestScheduler(
                    config, tracker.beginResend(), CaurilRetrySchedule.MAX_ATTEMPTS, random.split()));
        }
        return tracker.createReport(Duration.ofNanos(System.nanoTime() - startNanos));
    }

    /// Cancels the deliveries that have not started. Those that have started are still retried.
    public void stop() {
        deliveryScheduler.cancelPlannedRequests();
    }

    /// Returns the number of events that have received a 2xx response.
    public int getAcknowledgedCount() {
        return tracker.getAcknowledgedCount();
    }

    public String formatProgress() {
        return tracker.formatProgress();
    }

    private static int[] createDeliveryOrder(SimulationConfig config, SplittableRandom random) {
        // Each element has the sort key in its high 32 bits and the event index in its low 32 bits.
        LongStream.Builder deliveries = LongStream.builder();
        for (int eventIndex = 0; eventIndex < config.eventCount; eventIndex++) {
            long sortKey = (long) eventIndex
                    + (random.nextInt(100) < config.disorderPercent ? random.nextInt(MAX_DISPLACEMENT) : 0);
            deliveries.add((sortKey << Integer.SIZE) | eventIndex);
            if (random.nextInt(100) < config.duplicatePercent) {
                // Half of the duplicates are sent concurrently with their original.
                long duplicateSortKey = sortKey + (random.nextBoolean() ? 0 : random.nextInt(MAX_DISPLACEMENT));
                deliveries.add((duplicateSortKey << Integer.SIZE) | eventIndex);
            }
        }
        return deliveries.build().sorted().mapToInt(delivery -> (int) delivery).toArray();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // senderTasks.take() returns the futures.
    private void sendAllRequests(RequestScheduler scheduler) throws InterruptedException {
        ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
        try {
            CompletionService<@Nullable Void> senderTasks = new ExecutorCompletionService<>(executor);
            for (int i = 0; i < config.concurrency; i++) {
                senderTasks.submit(() -> {
                    for (var request = scheduler.takeRequest(); request != null; request = scheduler.takeRequest()) {
                        scheduler.completeRequest(request, sendRequest(request));
                    }
                    return null;
                });
            }
            for (int i = 0; i < config.concurrency; i++) {
                senderTasks.take().get();
            }
        } catch (ExecutionException e) {
            throw new IllegalStateException("A sender thread failed.", e);
        } finally {
            executor.shutdownNow();
        }
    }

    /// Returns whether the response has a 2xx status.
    private boolean sendRequest(RequestScheduler.Request request) {
        TestEvent<?> event = generator.createEvent(request.eventIndex());
        long startNanos = System.nanoTime();
        try {
            Reply response = senders.get(request.urlIndex()).send(event);
            tracker.recordResponse(request.eventIndex(), response, System.nanoTime() - startNanos);
            return response.acknowledged();
        } catch (UncheckedIOException e) {
            tracker.recordFailure(request.eventIndex(), ConnectionErrors.describeError(e));
            return false;
        }
    }
}
