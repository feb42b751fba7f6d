package cauril.webhooks.bench;

import static cauril.webhooks.bench.MarkdownReport.formatDecimal;
import static cauril.webhooks.bench.RunSeries.computeMedian;

import cauril.webhooks.bench.load.Load;
import cauril.webhooks.bench.load.LoadResult;
import cauril.webhooks.bench.load.PaymentRequestFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;

/// Measures the latency of responses and commits at a constant request rate, from the scheduled time of each request.
final class LatencyComparison {
    private static final List<String> COLUMNS =
            List.of("", "Response, p50", "Response, p99", "POST to commit, p50", "POST to commit, p99");

    private record Latencies(Histogram responseMicros, Histogram commitMicros) {}

    private LatencyComparison() {}

    /// Reports medians of interleaved runs, because one GC pause or disk stall determines the p99 of a single run.
    static void measureReceivers(BenchmarkContext context) {
        BenchmarkOptions options = context.options;
        Map<Deployment, List<Latencies>> results = new LinkedHashMap<>();
        for (Deployment deployment : context.getComparedDeployments()) {
            // The first run is discarded, because a low rate executes code paths that the warm-up did not.
            deployment.measureAndVerify(createConstantRateLoad(options));
            deployment.awaitIdleCpu();
            results.put(deployment, new ArrayList<>());
        }
        for (int i = 0; i < options.latencyRunCount; i++) {
            results.forEach(
                    (deployment, runs) -> runs.add(measureLatencies(deployment, createConstantRateLoad(options))));
        }
        results.forEach((deployment, runs) -> context.report.addRow(
                "Milliseconds at " + MarkdownReport.formatInteger(options.eventsPerSecond) + " events per second",
                COLUMNS,
                List.of(
                        deployment.receiver.label,
                        formatDecimal(computeMedian(getSortedMillis(runs, Latencies::responseMicros, 50))),
                        formatMedianAndRange(getSortedMillis(runs, Latencies::responseMicros, 99)),
                        formatDecimal(computeMedian(getSortedMillis(runs, Latencies::commitMicros, 50))),
                        formatMedianAndRange(getSortedMillis(runs, Latencies::commitMicros, 99)))));
    }

    private static Latencies measureLatencies(Deployment deployment, Load load) {
        deployment.sendControlRequest("start-recording");
        LoadResult result = deployment.measureAndVerify(load).loadResult();
        Histogram commitMicros = computeCommitLatencies(load, result, deployment.sendControlRequest("stop-recording"));
        deployment.awaitIdleCpu();
        return new Latencies(result.responseMicros(), commitMicros);
    }

    private static double[] getSortedMillis(
            List<Latencies> runs, Function<Latencies, Histogram> selector, double percentile) {
        return runs.stream()
                .map(selector)
                .mapToDouble(histogram -> MarkdownReport.getPercentileMillis(histogram, percentile))
                .sorted()
                .toArray();
    }

    private static String formatMedianAndRange(double[] sortedValues) {
        return "%s (%s to %s)"
                .formatted(
                        formatDecimal(computeMedian(sortedValues)),
                        formatDecimal(sortedValues[0]),
                        formatDecimal(sortedValues[sortedValues.length - 1]));
    }

    private static Load createConstantRateLoad(BenchmarkOptions options) {
        return new Load(
                PaymentRequestFactory.DEFAULT.createRequests(options.eventsPerSecond * options.latencyRunSeconds),
                options.connectionCount,
                options.eventsPerSecond);
    }

    /// Each line of `recording` has an event id and its commit time in epoch microseconds. The result has no
    /// value for an event without a line.
    static Histogram computeCommitLatencies(Load load, LoadResult result, String recording) {
        Map<String, Long> commitMicrosByEventId = recording
                .lines()
                .map(line -> line.split(" "))
                .collect(Collectors.toMap(fields -> fields[0], fields -> Long.parseLong(fields[1])));
        var histogram = new Histogram(3);
        for (int i = 0; i < load.requests().size(); i++) {
            long scheduledMicros = result.startMicros() + load.getScheduledOffsetMicros(i);
            Long commitMicros = commitMicrosByEventId.get(load.requests().get(i).eventId());
            if (commitMicros != null) {
                histogram.recordValue(commitMicros - scheduledMicros);
            }
        }
        return histogram;
    }
}
