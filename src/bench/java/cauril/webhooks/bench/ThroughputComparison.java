package cauril.webhooks.bench;

import static cauril.webhooks.bench.MarkdownReport.formatDecimal;
import static cauril.webhooks.bench.MarkdownReport.formatInteger;

import cauril.webhooks.bench.load.Load;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/// Compares the throughput of receivers. Their runs are interleaved, so that a change in the machine's speed affects
/// all.
final class ThroughputComparison {
    private ThroughputComparison() {}

    static void measureWithoutDelay(BenchmarkContext context) {
        BenchmarkOptions options = context.options;
        reportResults(
                context.report,
                "Events per second, from POST to commit",
                "main.png",
                measureInterleaved(context.getComparedDeployments(), options.runCount, options.eventCount));
    }

    static void measureWithDelay(BenchmarkContext context, int workerCount) {
        BenchmarkOptions options = context.options;
        List<Deployment> deployments = new ArrayList<>();
        try {
            for (Receiver receiver : options.getReceivers()) {
                deployments.add(context.createDeployment(
                        DeploymentConfig.of(receiver, options).withProxy(workerCount)));
            }
            Duration delay = Duration.of(options.delayMicros, ChronoUnit.MICROS);
            deployments.forEach(deployment -> deployment.proxy.setLatency(delay));
            reportResults(
                    context.report,
                    "Events per second, database delay of %s µs, %d workers"
                            .formatted(formatInteger(options.delayMicros), workerCount),
                    "delay-" + workerCount + ".png",
                    measureInterleaved(deployments, options.caseRunCount, options.eventCount / 4));
            for (Deployment deployment : deployments) {
                context.report.addRow(
                        "Round trips to the database, " + workerCount + " workers",
                        List.of("", "Per event, request and worker together"),
                        List.of(
                                deployment.receiver.label,
                                formatDecimal(measureRoundTripsPerEvent(deployment, options.eventCount / 8))));
            }
        } finally {
            deployments.forEach(Deployment::close);
        }
    }

    private static double measureRoundTripsPerEvent(Deployment deployment, int eventCount) {
        Load load = deployment.createLoad(eventCount);
        long initialCount = deployment.proxy.getRoundTripCount();
        deployment.measureAndVerify(load);
        return (double) (deployment.proxy.getRoundTripCount() - initialCount)
                / load.requests().size();
    }

    private static Map<Receiver, RunSeries> measureInterleaved(
            List<Deployment> deployments, int runCount, int eventCount) {
        Map<Receiver, RunSeries> results = new EnumMap<>(Receiver.class);
        for (int runNumber = 1; runNumber <= runCount; runNumber++) {
            for (Deployment deployment : deployments) {
                RunResult result = deployment.measureAndVerify(deployment.createLoad(eventCount));
                MarkdownReport.printProgress(deployment.receiver.label + ", run " + runNumber, result);
                results.computeIfAbsent(
                                deployment.receiver, receiver -> new RunSeries(receiver.label, new ArrayList<>()))
                        .runs()
                        .add(result);
                deployment.awaitIdleCpu();
            }
        }
        return results;
    }

    private static void reportResults(
            MarkdownReport report, String title, String chartFileName, Map<Receiver, RunSeries> results) {
        results.values().forEach(series -> report.addRow(title, series));
        reportRatio(report, results, Receiver.LIBRARY, Receiver::isUnbatchedPeer);
        reportRatio(report, results, Receiver.BATCHED, Receiver::isDurablePeer);
        reportRatio(report, results, Receiver.THREE_GROUPS, Receiver.BATCHED::equals);
        reportRatio(report, results, Receiver.LIBRARY, Receiver.REFERENCE::equals);
        ThroughputChart.writePng(report.resolveFile(chartFileName), title, results);
        report.addParagraph("![" + title + "](" + chartFileName + ")");
    }

    /// Compares `receiver` with the fastest of the receivers that `isCompared` accepts, if both were measured.
    private static void reportRatio(
            MarkdownReport report,
            Map<Receiver, RunSeries> results,
            Receiver receiver,
            Predicate<Receiver> isCompared) {
        RunSeries series = results.get(receiver);
        if (series != null) {
            results.keySet().stream()
                    .filter(isCompared)
                    .map(results::get)
                    .max(Comparator.comparingDouble(RunSeries::getMedianThroughput))
                    .ifPresent(other -> report.addParagraph("The throughput of `%s` is %s times that of `%s`."
                            .formatted(
                                    series.label(),
                                    formatDecimal(series.getMedianThroughput() / other.getMedianThroughput()),
                                    other.label())));
        }
    }
}
