package cauril.webhooks.faults;

import static cauril.webhooks.fixture.Await.AWAIT_TIMEOUT;
import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.testing.TestEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// One observer keeps running while 200 MB of other events arrive.
@Tag("faults")
class SlowObserverIT {
    /// The default is longer than the heartbeat timeout, after which the claims of a node are released.
    private static final Duration MIN_OBSERVER_DURATION = Duration.ofSeconds(Long.getLong(
            "faults.slow-seconds",
            ScaledTimeouts.scaleDuration(Duration.ofSeconds(15)).toSeconds()));

    private static final int SENDER_COUNT = 4;
    private static final int EVENTS_PER_SENDER = 250;
    private static final int BYTES_PER_EVENT = 200_000;

    @ParameterizedTest
    @MethodSource("cauril.webhooks.fixture.DatabaseType#getAllTypes")
    void slowObserverRunsOnceAndDelaysNoResponse(DatabaseType databaseType) {
        String padding = createPadding();
        SharedNodes.runWithNode(databaseType, node -> {
            TestEvent<?> slowEvent = createPaymentEvent("slow").with("latch", "slow");
            node.server.sendUntilAcknowledged(slowEvent);
            node.observer.awaitStartedRun("slow");
            Instant releaseTime = Instant.now().plus(MIN_OBSERVER_DURATION);

            // A response that waited for the observer would never arrive: the latch is released after the last one.
            new ConcurrentClients<>(SENDER_COUNT, senderIndex -> {
                        for (int index = 0; index < EVENTS_PER_SENDER; index++) {
                            node.server.sendUntilAcknowledged(createPaymentEvent("large_" + senderIndex + "_" + index)
                                    .with("padding", padding));
                        }
                        return senderIndex;
                    })
                    .awaitResults();
            awaitWithTimeout("a response to the duplicate")
                    .untilAsserted(() ->
                            assertThat(node.server.getSender().send(slowEvent)).hasToString("200 duplicate"));
            awaitWithTimeout("the commits of the large events")
                    .until(() -> node.inspector.countRows("observer_run WHERE event_id LIKE 'large%'")
                            == SENDER_COUNT * EVENTS_PER_SENDER);
            awaitWithTimeout("the minimum duration of the observer")
                    .atMost(MIN_OBSERVER_DURATION.plus(AWAIT_TIMEOUT))
                    .until(() -> Instant.now().isAfter(releaseTime));
            node.observer.releaseLatch("slow");

            node.inspector.awaitCommittedOnce("slow");
            assertThat(node.observer.getStartedRuns("slow")).hasSize(1);
        });
    }

    /// Returns random text, which a database cannot compress.
    private static String createPadding() {
        byte[] bytes = new byte[BYTES_PER_EVENT * 3 / 4];
        new Random(1).nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }
}
