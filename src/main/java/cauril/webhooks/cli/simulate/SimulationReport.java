package cauril.webhooks.cli.simulate;

import cauril.webhooks.cli.simulate.SentEvent.DeliveryStatus;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/// The result of a simulation.
///
/// @param events all events in order of creation; each element is created on access
/// @param acknowledgedCount the number of events that received a 2xx response
/// @param responseCounts the number of requests per result, such as `200 accepted` or `no response: timed out`
/// @param skippedInMode the receiver's mode, if it skipped an event because `livemode` did not match
public record SimulationReport(
        List<SentEvent> events,
        int objectCount,
        int acknowledgedCount,
        Map<String, Long> responseCounts,
        Optional<String> skippedInMode,
        ResponseTimes responseTimes,
        Duration elapsedTime) {

    /// Measured on the first 2xx response of each event.
    public record ResponseTimes(Duration median, Duration p99, Duration max) {}

    public String formatTable() {
        Map<DeliveryStatus, Long> statusCounts = new EnumMap<>(DeliveryStatus.class);
        events.forEach(event -> statusCounts.merge(event.status(), 1L, Long::sum));
        StringBuilder table = new StringBuilder();
        appendRow(table, events.size(), "events for " + objectCount + " objects");
        for (DeliveryStatus status : List.of(
                DeliveryStatus.DELIVERED,
                DeliveryStatus.RETRIED,
                DeliveryStatus.RESENT,
                DeliveryStatus.EXHAUSTED,
                DeliveryStatus.UNSENT)) {
            if (status != DeliveryStatus.UNSENT || statusCounts.containsKey(status)) {
                appendRow(table, statusCounts.getOrDefault(status, 0L), "  " + describeStatus(status));
            }
        }
        appendRow(
                table,
                responseCounts.values().stream().mapToLong(Long::longValue).sum(),
                "requests");
        responseCounts.forEach((response, count) -> appendRow(table, count, "  " + response));
        table.append(String.format(Locale.ROOT, "%.1f s", toMillis(elapsedTime) / 1000));
        if (acknowledgedCount > 0) {
            table.append(String.format(
                    Locale.ROOT,
                    ", %.0f events/s. Response time of 2xx: median %.1f ms, p99 %.1f ms, maximum %.1f ms",
                    acknowledgedCount * 1000.0 / toMillis(elapsedTime),
                    toMillis(responseTimes.median()),
                    toMillis(responseTimes.p99()),
                    toMillis(responseTimes.max())));
        }
        return table.append('.').append(System.lineSeparator()).toString();
    }

    private static String describeStatus(DeliveryStatus status) {
        return switch (status) {
            case DELIVERED -> "delivered by the first request";
            case RETRIED -> "delivered by a retry";
            case RESENT -> "exhausted, then delivered by a resend";
            case EXHAUSTED -> "exhausted, never delivered";
            case UNSENT -> "not sent";
        };
    }

    private static void appendRow(StringBuilder table, long count, String label) {
        table.append(String.format(Locale.ROOT, "%9d  %s%n", count, label));
    }

    private static double toMillis(Duration duration) {
        return duration.toNanos() / 1e6;
    }

    /// Returns [#formatTable()], because the generated method would print every event.
    @Override
    public String toString() {
        return formatTable();
    }
}
