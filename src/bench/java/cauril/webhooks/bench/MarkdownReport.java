package cauril.webhooks.bench;

import cauril.webhooks.demo.launch.ApplicationServer;
import cauril.webhooks.fixture.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;

/// The report `results.md`. Each addition is printed and saved immediately, so that a failure loses no earlier result.
final class MarkdownReport {
    private final Path outputDirectory;
    private final StringBuilder content = new StringBuilder();
    private String currentTableTitle = "";

    MarkdownReport(BenchmarkOptions options) {
        outputDirectory = Unchecked.get(() -> Files.createDirectories(options.outputDirectory));
        addParagraph("# Benchmark");
        addParagraph(String.format(
                Locale.ROOT,
                "%s, Java %s, %d cores, heap %s. Runs of %,d events over %d connections, %d workers, pool size %d."
                        + " Warm-up of %,d events or %d s.",
                ApplicationServer.fromSystemProperties().getName(),
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                options.heapSize,
                options.eventCount,
                options.connectionCount,
                options.workerCount,
                options.poolSize,
                options.warmUpEventCount,
                options.warmUpSeconds));
    }

    static String formatInteger(double value) {
        return String.format(Locale.ROOT, "%,.0f", value);
    }

    static String formatDecimal(double value) {
        return String.format(Locale.ROOT, "%,.2f", value);
    }

    static double getPercentileMillis(Histogram micros, double percentile) {
        return micros.getValueAtPercentile(percentile) / 1000.0;
    }

    static void printProgress(String label, RunResult result) {
        System.err.printf(
                Locale.ROOT,
                "  %s: %,.0f events/s, CPU us/event: server %.0f, database %.0f, generator %.0f%n",
                label,
                result.eventsPerSecond(),
                result.serverCpuMicros(),
                result.databaseCpuMicros(),
                result.generatorCpuMicros());
    }

    Path resolveFile(String fileName) {
        return outputDirectory.resolve(fileName);
    }

    void addParagraph(String text) {
        currentTableTitle = "";
        appendMarkdown("\n" + text + "\n");
    }

    /// Adds a row to the table `title`. Starts a new table unless the previous addition was a row with the same
    /// `title`.
    void addRow(String title, List<String> columns, List<String> cells) {
        if (!currentTableTitle.equals(title)) {
            currentTableTitle = title;
            appendMarkdown(
                    "\n## " + title + "\n\n" + formatRow(columns) + "|---" + "|--:".repeat(columns.size() - 1) + "|\n");
        }
        appendMarkdown(formatRow(cells));
    }

    void addRow(String title, RunSeries series) {
        addRow(title, RunSeries.COLUMNS, series.formatCells());
    }

    private static String formatRow(List<String> cells) {
        return cells.stream().map(cell -> cell.replace("|", "\\|")).collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private void appendMarkdown(String markdown) {
        System.out.print(markdown);
        content.append(markdown);
        Unchecked.run(() ->
                Files.writeString(resolveFile("results.md"), content.toString().stripLeading()));
    }
}
