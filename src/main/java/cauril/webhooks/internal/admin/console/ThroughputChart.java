package cauril.webhooks.internal.admin.console;

import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.store.report.ThroughputCounts;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/// The overview's chart of received events, done events and failed attempts.
///
/// @param seriesJson uPlot's data: four arrays with the epoch seconds and the three counts of each interval
/// @param blank whether all counts are zero
/// @param description the totals, for screen readers
record ThroughputChart(
        String seriesJson, boolean blank, String intervalLabel, String description, List<RangeOption> rangeOptions) {
    private record Range(String name, Duration interval, int intervalCount) {}

    private static final Range DEFAULT_RANGE = new Range("day", Duration.ofMinutes(15), 96);
    private static final List<Range> RANGES = List.of(
            new Range("hour", Duration.ofMinutes(1), 60), DEFAULT_RANGE, new Range("week", Duration.ofHours(2), 84));

    record RangeOption(String value, String label, boolean selected) {}

    static ThroughputChart load(PageContext context) {
        Messages messages = context.messages();
        String rangeName = context.query().findText("range").orElse("");
        Range selectedRange = RANGES.stream()
                .filter(range -> range.name().equals(rangeName))
                .findFirst()
                .orElse(DEFAULT_RANGE);
        Map<Instant, ThroughputCounts> intervals =
                context.inbox().getThroughput(selectedRange.interval(), selectedRange.intervalCount());
        List<List<Long>> series = List.of(
                intervals.keySet().stream().map(Instant::getEpochSecond).toList(),
                intervals.values().stream().map(ThroughputCounts::received).toList(),
                intervals.values().stream().map(ThroughputCounts::done).toList(),
                intervals.values().stream().map(ThroughputCounts::failed).toList());
        Object[] totals = series.stream()
                .skip(1)
                .map(counts -> messages.formatNumber(
                        counts.stream().mapToLong(Long::longValue).sum()))
                .toArray();
        return new ThroughputChart(
                // The string form of nested lists of numbers is valid JSON.
                series.toString(),
                intervals.values().stream().allMatch(ThroughputCounts::isZero),
                messages.formatMessage("interval_" + selectedRange.name()),
                messages.formatMessage("chart_description", totals),
                RANGES.stream()
                        .map(range -> new RangeOption(
                                range.name(),
                                messages.formatMessage("range_" + range.name()),
                                range.equals(selectedRange)))
                        .toList());
    }
}
