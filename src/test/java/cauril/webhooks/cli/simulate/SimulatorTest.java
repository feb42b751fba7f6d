package cauril.webhooks.cli.simulate;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.cli.simulate.SentEvent.DeliveryStatus;
import cauril.webhooks.internal.json.Envelope;
import cauril.webhooks.signature.Secret;
import cauril.webhooks.testing.MockReceiver;
import jakarta.json.JsonObject;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SimulatorTest {
    @AutoClose
    private final MockReceiver receiver = new MockReceiver();

    @AutoClose
    private final MockReceiver secondReceiver = new MockReceiver();

    @Test
    void seedDeterminesTheBytesAndTheirOrder() throws InterruptedException {
        createConfig(receiver.getUrl()).seed(5).concurrency(1).createSimulator().run();
        createConfig(secondReceiver.getUrl())
                .seed(5)
                .concurrency(1)
                .createSimulator()
                .run();

        assertThat(secondReceiver.getRequests().stream().map(MockReceiver.Request::getBodyText))
                .containsExactlyElementsOf(receiver.getRequests().stream()
                        .map(MockReceiver.Request::getBodyText)
                        .toList());
        assertThat(createConfig(receiver.getUrl())
                        .seed(6)
                        .createSimulator()
                        .run()
                        .responseCounts())
                .containsEntry("200 accepted", 200L);
    }

    @Test
    void disorderAndDuplicatesOccurOnlyWhenConfigured() throws InterruptedException {
        createConfig(receiver.getUrl())
                .concurrency(1)
                .duplicates(0)
                .disorder(0)
                .createSimulator()
                .run();
        createConfig(secondReceiver.getUrl())
                .concurrency(1)
                .duplicates(50)
                .disorder(50)
                .createSimulator()
                .run();

        List<Instant> ordered =
                parseEnvelopes(receiver).stream().map(Envelope::createdAt).toList();
        List<Instant> disordered =
                parseEnvelopes(secondReceiver).stream().map(Envelope::createdAt).toList();
        assertThat(ordered).hasSize(200).isSorted().doesNotHaveDuplicates();
        assertThat(disordered).hasSizeBetween(270, 330).hasSameElementsAs(ordered);
        assertThat(disordered.stream().distinct().toList()).isNotEqualTo(ordered);
    }

    @Test
    void refundFollowsItsPaymentAndNoEventFollowsAFinalType() {
        EventGenerator generator =
                new EventGenerator(createConfig(receiver.getUrl()).events(2000), new SplittableRandom(1));
        Map<String, String> latestTypes = new HashMap<>();

        for (int eventIndex = 0; eventIndex < generator.getEventCount(); eventIndex++) {
            JsonObject object =
                    generator.createEvent(eventIndex).build().object().json();
            assertThat(latestTypes.put(object.getString("id"), generator.getEventType(eventIndex)))
                    .isNotIn("payment.succeeded", "payment.failed", "payment.canceled", "subscription.canceled");
            if (generator.getEventType(eventIndex).startsWith("refund.")) {
                assertThat(latestTypes).containsEntry(object.getString("payment_id"), "payment.succeeded");
            }
        }
        assertThat(IntStream.range(0, generator.getEventCount())
                        .mapToObj(generator::getEventType)
                        .distinct())
                .hasSize(17);
    }

    @Test
    void everyEventReachesEveryUrlAndTheReportMatchesTheRequests() throws InterruptedException {
        SimulationReport report = createConfig(receiver.getUrl(), secondReceiver.getUrl())
                .everyUrl(true)
                .objects(8)
                .duplicates(0)
                .createSimulator()
                .run();

        List<String> recorded = report.events().stream()
                .map(event -> event.id() + event.objectId())
                .toList();
        for (MockReceiver node : List.of(receiver, secondReceiver)) {
            assertThat(parseEnvelopes(node).stream().map(envelope -> envelope.id() + envelope.objectId()))
                    .containsExactlyInAnyOrderElementsOf(recorded);
        }
        assertThat(report.events().stream()
                        .collect(groupingBy(SentEvent::objectId))
                        .values())
                .hasSize(8)
                .allMatch(events -> events.size() == 25);
    }

    @Test
    void retryGoesToTheNextUrl() throws InterruptedException {
        secondReceiver.setHandler(request -> request.sendResponse(503, "stopping"));

        SimulationReport report = createConfig(receiver.getUrl(), secondReceiver.getUrl())
                .duplicates(0)
                .createSimulator()
                .run();

        assertThat(report.responseCounts()).isEqualTo(Map.of("200 accepted", 200L, "503 stopping", 100L));
        assertThat(report.events())
                .filteredOn(event -> event.status() == DeliveryStatus.RETRIED)
                .hasSize(100);
    }

    @Test
    void tenFailuresExhaustAnEventAndItIsResentOnce() throws InterruptedException {
        Map<String, Integer> remainingFailures =
                new ConcurrentHashMap<>(Map.of("evt_1_0", 0, "evt_1_1", 9, "evt_1_2", 10, "evt_1_3", 11));
        receiver.setHandler(request -> request.sendResponse(
                remainingFailures.merge(request.parseEnvelope().id(), -1, Integer::sum) < 0 ? 200 : 500, ""));

        SimulationReport report = createConfig(receiver.getUrl())
                .events(4)
                .duplicates(0)
                .createSimulator()
                .run();

        assertThat(report.events())
                .extracting(SentEvent::status)
                .containsExactly(
                        DeliveryStatus.DELIVERED,
                        DeliveryStatus.RETRIED,
                        DeliveryStatus.RESENT,
                        DeliveryStatus.EXHAUSTED);
        assertThat(report.events()).extracting(SentEvent::requestCount).containsExactly(1, 10, 11, 11);
        assertThat(report.acknowledgedCount()).isEqualTo(3);
        assertThat(report.events().get(2).acknowledgedAt())
                .isAfter(report.events().get(1).acknowledgedAt());
        assertThat(report.events().get(3).acknowledgedAt()).isNull();
    }

    @Test
    void retriesFollowCaurilsScheduleWithJitter() {
        SplittableRandom random = new SplittableRandom(1);
        List<Integer> minutes = List.of(1, 5, 30, 120, 360, 720, 1440, 2880, 4320);
        Duration elapsed = Duration.ZERO;

        for (int attempt = 1; attempt < CaurilRetrySchedule.MAX_ATTEMPTS; attempt++) {
            elapsed = elapsed.plus(CaurilRetrySchedule.computeDelay(attempt, 60, random));
            Duration expected = Duration.ofSeconds(minutes.get(attempt - 1));
            assertThat(elapsed).isCloseTo(expected, expected.dividedBy(10)).isNotEqualTo(expected);
        }
    }

    @Test
    void retriesAndTheRateAreNeverEarly() throws InterruptedException {
        assertThat(createConfig(secondReceiver.getUrl())
                        .events(21)
                        .rate(100)
                        .duplicates(0)
                        .createSimulator()
                        .run()
                        .elapsedTime())
                .isGreaterThanOrEqualTo(Duration.ofMillis(100));

        receiver.setHandler(request -> request.sendResponse(500, ""));
        assertThat(createConfig(receiver.getUrl())
                        .events(1)
                        .speed(72 * 3600 * 2)
                        .createSimulator()
                        .run()
                        .elapsedTime())
                .isGreaterThanOrEqualTo(Duration.ofMillis(450));
    }

    @Test
    void requestsReachConfiguredConcurrencyAndStopCancelsUnsentEvents() throws InterruptedException {
        Simulator simulator =
                createConfig(receiver.getUrl()).concurrency(5).duplicates(0).createSimulator();
        CountDownLatch concurrentRequests = new CountDownLatch(5);
        receiver.setHandler(request -> {
            concurrentRequests.countDown();
            concurrentRequests.await();
            simulator.stop();
            request.sendResponse(200, "accepted");
        });

        SimulationReport report = simulator.run();

        assertThat(report.acknowledgedCount()).isEqualTo(5);
        assertThat(report.events())
                .filteredOn(event -> event.status() == DeliveryStatus.UNSENT)
                .hasSize(195);
    }

    private static SimulationConfig createConfig(URI... urls) {
        return new SimulationConfig(List.of(urls), Secret.of(MockReceiver.SECRET)).speed(100_000_000);
    }

    private static List<Envelope> parseEnvelopes(MockReceiver node) {
        return node.getRequests().stream()
                .map(MockReceiver.Request::parseEnvelope)
                .toList();
    }
}
