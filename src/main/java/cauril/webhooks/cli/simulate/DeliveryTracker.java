package cauril.webhooks.cli.simulate;

import cauril.webhooks.cli.simulate.SentEvent.DeliveryStatus;
import cauril.webhooks.testing.Reply;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/// Tracks the delivery status of each event, in arrays to limit memory use, and counts the responses. Thread-safe.
final class DeliveryTracker {
    /// A receiver may send a different body in each response. Above this limit, responses are grouped by status code.
    private static final int MAX_DISTINCT_RESPONSES = 12;

    private final EventGenerator generator;
    private final DeliveryStatus[] statuses;
    private final short[] requestCounts;
    private final int[] responseMicros;
    private final long[] acknowledgedAtEpochMicros;
    private final Map<String, Long> responseCounts = new TreeMap<>();
    private Optional<String> skippedInMode = Optional.empty();
    private int acknowledgedCount;
    private long failureCount;
    private String lastFailure = "";
    private boolean resending;

    DeliveryTracker(EventGenerator generator) {
        this.generator = generator;
        statuses = new DeliveryStatus[generator.getEventCount()];
        Arrays.fill(statuses, DeliveryStatus.UNSENT);
        requestCounts = new short[statuses.length];
        responseMicros = new int[statuses.length];
        acknowledgedAtEpochMicros = new long[statuses.length];
    }

    void recordResponse(int eventIndex, Reply response, long responseNanos) {
        Optional<String> receiverMode = response.skippedInMode();
        String summary = receiverMode.isPresent() ? response + ", skipped" : response.toString();
        synchronized (this) {
            skippedInMode = skippedInMode.or(() -> receiverMode);
            String category = responseCounts.size() < MAX_DISTINCT_RESPONSES || responseCounts.containsKey(summary)
                    ? summary
                    : response.status() + " (other bodies)";
            if (!response.acknowledged()) {
                recordFailure(eventIndex, category);
                return;
            }
            countRequest(eventIndex, category);
            if (!statuses[eventIndex].isAcknowledged()) {
                statuses[eventIndex] = statuses[eventIndex] == DeliveryStatus.UNSENT
                        ? DeliveryStatus.DELIVERED
                        : resending ? DeliveryStatus.RESENT : DeliveryStatus.RETRIED;
                responseMicros[eventIndex] = Math.clamp(responseNanos / 1000, 0, Integer.MAX_VALUE);
                acknowledgedAtEpochMicros[eventIndex] = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
                acknowledgedCount++;
            }
        }
    }

    synchronized void recordFailure(int eventIndex, String category) {
        countRequest(eventIndex, category);
        failureCount++;
        lastFailure = category;
        if (statuses[eventIndex] == DeliveryStatus.UNSENT) {
            statuses[eventIndex] = DeliveryStatus.EXHAUSTED;
        }
    }

    private void countRequest(int eventIndex, String category) {
        requestCounts[eventIndex]++;
        responseCounts.merge(category, 1L, Long::sum);
    }

    /// Returns the indexes of the exhausted events. After this call, an acknowledgement sets the status `RESENT`.
    synchronized int[] beginResend() {
        resending = true;
        return IntStream.range(0, statuses.length)
                .filter(eventIndex -> statuses[eventIndex] == DeliveryStatus.EXHAUSTED)
                .toArray();
    }

    synchronized int getAcknowledgedCount() {
        return acknowledgedCount;
    }

    synchronized String formatProgress() {
        return acknowledgedCount + " of " + statuses.length + " acknowledged"
                + (failureCount == 0 ? "" : "; " + failureCount + " requests failed, the last with " + lastFailure);
    }

    /// Must be called after the last request has completed, because the report is a view of this tracker's arrays.
    synchronized SimulationReport createReport(Duration elapsedTime) {
        int[] sortedMicros = IntStream.range(0, statuses.length)
                .filter(eventIndex -> statuses[eventIndex].isAcknowledged())
                .map(eventIndex -> responseMicros[eventIndex])
                .sorted()
                .toArray();
        var responseTimes = new SimulationReport.ResponseTimes(
                getQuantile(sortedMicros, 0.5), getQuantile(sortedMicros, 0.99), getQuantile(sortedMicros, 1));
        return new SimulationReport(
                createEventView(),
                generator.getObjectCount(),
                acknowledgedCount,
                responseCounts,
                skippedInMode,
                responseTimes,
                elapsedTime);
    }

    private static Duration getQuantile(int[] sortedMicros, double quantile) {
        int rank = (int) Math.ceil(quantile * sortedMicros.length);
        return rank == 0 ? Duration.ZERO : Duration.ofNanos(1000L * sortedMicros[rank - 1]);
    }

    private List<SentEvent> createEventView() {
        return new AbstractList<>() {
            @Override
            public SentEvent get(int eventIndex) {
                return new SentEvent(
                        generator.getEventId(eventIndex),
                        generator.getEventType(eventIndex),
                        generator.getObjectId(eventIndex),
                        generator.getCreatedAt(eventIndex),
                        statuses[eventIndex],
                        requestCounts[eventIndex],
                        statuses[eventIndex].isAcknowledged()
                                ? Instant.EPOCH.plus(acknowledgedAtEpochMicros[eventIndex], ChronoUnit.MICROS)
                                : null);
            }

            @Override
            public int size() {
                return statuses.length;
            }
        };
    }
}
