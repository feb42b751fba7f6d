package cauril.webhooks.internal.admin.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.TempDirectories;
import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.internal.admin.AdminClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Runs Prometheus's `promtool` on the alert rules in `monitoring/alerts.yml`.
final class Promtool {
    static final String RULES = readFile("monitoring/alerts.yml");

    private final Path directory = TempDirectories.createDirectory("promtool");

    Promtool() {
        writeFile("rules.yml", RULES);
    }

    void assertRulesAreValid() {
        assertCommandSucceeds("", "check", "rules", "rules.yml");
    }

    static String readFile(String path) {
        return Unchecked.get(() -> Files.readString(Path.of(path)));
    }

    /// Asserts that each of `expressions` is valid PromQL, and has a result if two nodes report `scrape`.
    void assertExpressionsHaveResults(String scrape, List<String> expressions) {
        String tests = expressions.stream()
                .map("{expr: 'count(%s) > bool 0', eval_time: 10m, exp_samples: [{value: 1}]}"::formatted)
                .collect(Collectors.joining(", "));
        runRuleTests(scrape, scrape, tests);
    }

    void assertMetricsAreValid(String scrape) {
        assertCommandSucceeds(scrape, "check", "metrics");
    }

    /// Asserts that exactly `expectedAlerts` fire, each once for the cluster, if two nodes report `initialScrape`
    /// for 10 minutes and then `finalScrape` for two hours, which is longer than every rule's `for`.
    void assertFiringAlerts(String initialScrape, String finalScrape, List<String> expectedAlerts) {
        String expectedSamples = expectedAlerts.stream()
                .map(alert -> "{labels: '{alertname=\"%s\"}', value: 1}".formatted(alert))
                .collect(Collectors.joining(", "));
        runRuleTests(
                initialScrape,
                finalScrape,
                "{expr: ALERTS, eval_time: 10m, exp_samples: []},"
                        + " {expr: 'count by (alertname) (last_over_time(ALERTS{alertstate=\"firing\"}[3h]))', eval_time: 130m,"
                        + " exp_samples: [" + expectedSamples + "]}");
    }

    private void runRuleTests(String initialScrape, String finalScrape, String expressionTests) {
        Map<String, Double> initialValues = AdminClient.parseMetrics(initialScrape);
        Map<String, Double> finalValues = AdminClient.parseMetrics(finalScrape);
        Set<String> allSeries = new TreeSet<>(initialValues.keySet());
        allSeries.addAll(finalValues.keySet());
        List<String> inputSeries = new ArrayList<>();
        for (String series : allSeries) {
            String values = (initialValues.containsKey(series) ? initialValues.get(series) + "x10 " : "_x11 ")
                    + (finalValues.containsKey(series) ? finalValues.get(series) + "x120" : "stale");
            for (String instance : List.of("a", "b")) {
                String labels = "job=\"shop\",instance=\"" + instance + "\"";
                String labeledSeries =
                        series.contains("{") ? series.replace("{", "{" + labels + ",") : series + "{" + labels + "}";
                inputSeries.add("{series: '%s', values: '%s'}".formatted(labeledSeries, values));
            }
        }
        writeFile("test.yml", """
                rule_files: [rules.yml]
                tests:
                  - interval: 1m
                    input_series: [%s]
                    promql_expr_test: [%s]
                """.formatted(String.join(", ", inputSeries), expressionTests));
        assertCommandSucceeds("", "test", "rules", "test.yml");
    }

    private Path writeFile(String name, String text) {
        return Unchecked.get(() -> Files.writeString(directory.resolve(name), text));
    }

    private void assertCommandSucceeds(String standardInput, String... arguments) {
        Unchecked.run(() -> {
            Process process = new ProcessBuilder(Stream.concat(Stream.of("promtool"), Stream.of(arguments))
                            .toList())
                    .directory(directory.toFile())
                    .redirectInput(writeFile("input", standardInput).toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor()).as(output).isZero();
        });
    }
}
