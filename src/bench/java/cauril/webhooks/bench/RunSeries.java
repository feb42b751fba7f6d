package cauril.webhooks.bench;

import static cauril.webhooks.bench.MarkdownReport.formatInteger;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/// The measured runs of one receiver or scenario.
record RunSeries(String label, List<RunResult> runs) {
    static final List<String> COLUMNS = List.of(
            "",
            "Events/s, median",
            "Range",
            "Server CPU, µs/event",
            "Database CPU",
            "Generator CPU",
            "Retried requests");

    static RunSeries measure(String label, int runCount, Supplier<RunResult> measurement) {
        return new RunSeries(label, Stream.generate(measurement).limit(runCount).toList());
    }

    static double computeMedian(double... values) {
        double[] sortedValues = Arrays.stream(values).sorted().toArray();
        return (sortedValues[(sortedValues.length - 1) / 2] + sortedValues[sortedValues.length / 2]) / 2;
    }

    double getMedianThroughput() {
        return getMedian(RunResult::eventsPerSecond);
    }

    /// Returns one text for each of [#COLUMNS].
    List<String> formatCells() {
        DoubleSummaryStatistics throughput =
                runs.stream().mapToDouble(RunResult::eventsPerSecond).summaryStatistics();
        return List.of(
                label,
                formatInteger(getMedianThroughput()),
                formatInteger(throughput.getMin()) + " to " + formatInteger(throughput.getMax()),
                formatInteger(getMedian(RunResult::serverCpuMicros)),
                formatInteger(getMedian(RunResult::databaseCpuMicros)),
                formatInteger(getMedian(RunResult::generatorCpuMicros)),
                formatInteger(runs.stream()
                        .mapToInt(run -> run.loadResult().retryCount())
                        .sum()));
    }

    private double getMedian(ToDoubleFunction<RunResult> metric) {
        return computeMedian(runs.stream().mapToDouble(metric).toArray());
    }
}
