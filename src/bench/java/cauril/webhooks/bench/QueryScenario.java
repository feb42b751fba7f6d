package cauril.webhooks.bench;

import static cauril.webhooks.bench.MarkdownReport.formatDecimal;
import static cauril.webhooks.bench.MarkdownReport.formatInteger;

import cauril.webhooks.fixture.Await;
import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.TempDirectories;
import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.command.RelatedIdIndexer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/// Times the Java API, the HTTP API, the console and the import, with many stored events in five groups.
final class QueryScenario {
    private static final int WARM_UP_COUNT = 10;
    private static final int SAMPLE_COUNT = 20;
    private static final int MAX_UNCOUNTED_EVENTS = 4096;
    private static final int DEAD_EVENT_DIVISOR = 1000;
    private static final List<String> COLUMNS = List.of("", "Median, ms", "Maximum");

    private final BenchmarkContext context;
    private final Deployment deployment;
    private final DatabaseInspector inspector;
    private final int eventCount;

    private QueryScenario(BenchmarkContext context, Deployment deployment) {
        this.context = context;
        this.deployment = deployment;
        this.inspector = DatabaseInspector.of(deployment.database);
        this.eventCount = context.options.storedEventCount;
    }

    static void measureQueries(BenchmarkContext context) {
        try (Deployment deployment =
                context.createDeployment(DeploymentConfig.of(Receiver.FIVE_GROUPS, context.options))) {
            var scenario = new QueryScenario(context, deployment);
            scenario.insertEvents();
            scenario.measureRequests();
            scenario.measureImport();
        }
    }

    private void insertEvents() {
        deployment
                .database
                .asSuperuser()
                .executeStatements(
                        StoredEventSql.createInsertEventsSql(eventCount, StoredEventSql.ALL_GROUPS),
                        StoredEventSql.INSERT_ATTEMPTS_SQL,
                        StoredEventSql.createInsertJobsSql("'dead'", "NULL", String.valueOf(DEAD_EVENT_DIVISOR)));
        long startNanos = System.nanoTime();
        // The node's own indexing uses only a quarter of the time.
        Unchecked.run(() -> {
            try (var store = new StoreFixture(deployment.database)) {
                store.database.runWithSession(session -> {
                    boolean hasNextBatch = true;
                    while (hasNextBatch) {
                        hasNextBatch = RelatedIdIndexer.indexBatch(session);
                    }
                });
            }
        });
        Await.awaitWithTimeout("the counts of the events")
                .until(() -> inspector.countRows(
                                "cauril_bookmark WHERE name = 'segmented' AND seq < (SELECT max(seq) FROM cauril_event) - "
                                        + MAX_UNCOUNTED_EVENTS)
                        == 0);
        context.report.addParagraph("The related ids were indexed %s s after the events were inserted."
                .formatted(formatInteger((System.nanoTime() - startNanos) / 1e9)));
        deployment.database.asSuperuser().executeStatements("VACUUM ANALYZE", "CHECKPOINT");
    }

    /// Each request that names an event uses another one.
    private void measureRequests() {
        List<String> ids = sampleColumn("id");
        List<String> objectIds = sampleColumn("object_id");
        List<String> orderIds = sampleColumn("convert_from(body, 'UTF8')::JSON #>> '{data,object,order_id}'");
        measureCall("`findEvent`", index -> deployment.sendControlRequest("inbox/findEvent?" + ids.get(index)));
        measureCall(
                "`findEvents` by related id",
                index -> deployment.sendControlRequest("inbox/findEvents?" + orderIds.get(index)));
        measureCall("`getStats`", _ -> deployment.sendControlRequest("inbox/getStats"));
        measurePath("api/events/", ids);
        measurePath("api/events?object=", objectIds);
        measurePath("api/events?related=", orderIds);
        measurePath("console/event?id=", ids);
        measurePath("console/events?related=", orderIds);
        Stream.of(
                        "console/",
                        "console/events",
                        "console/events?state=dead",
                        "console/events?state=dismissed",
                        "console/events?group=ledger",
                        "console/events?type=refund.failed",
                        "api/events?observed=false",
                        "console/group?group=ledger",
                        "api/groups",
                        "metrics")
                .forEach(path -> measurePath(path, List.of("")));
    }

    private void measureImport() {
        Path file = TempDirectories.createDirectory("import").resolve("ids.txt");
        Unchecked.run(() -> Files.write(
                file,
                Stream.generate(() -> "evt_" + UUID.randomUUID())
                        .limit(eventCount)
                        .toList()));
        var command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-jar",
                        "target/cauril.jar",
                        "import",
                        file.toString(),
                        "--url",
                        deployment.nodes.getFirst().resolveUri("").toString())
                .inheritIO();
        command.environment().put("CAURIL_WEBHOOK_ADMIN_PASSWORD", Deployment.ADMIN_PASSWORD);
        long startNanos = System.nanoTime();
        int exitCode = Unchecked.get(() -> command.start().waitFor());
        context.report.addParagraph("`cauril import` exited with %d after %s s, and %s ids are stored."
                .formatted(exitCode, formatDecimal((System.nanoTime() - startNanos) / 1e9), formatInteger((double)
                        inspector.countRows("cauril_imported"))));
    }

    private List<String> sampleColumn(String expression) {
        return inspector.queryColumn("SELECT %s FROM cauril_event TABLESAMPLE SYSTEM (5) ORDER BY random() LIMIT %d"
                .formatted(expression, WARM_UP_COUNT + SAMPLE_COUNT));
    }

    private void measurePath(String pathPrefix, List<String> suffixes) {
        measureCall("`/cauril/" + pathPrefix + "`", index -> {
            String path = pathPrefix + suffixes.get(index % suffixes.size());
            int status = deployment
                    .nodes
                    .getFirst()
                    .sendRequest(deployment.createAdminRequest(path))
                    .statusCode();
            if (status != 200) {
                throw new IllegalStateException("%s responded with %d, expected 200".formatted(path, status));
            }
        });
    }

    private void measureCall(String label, IntConsumer call) {
        double[] millis = new double[WARM_UP_COUNT + SAMPLE_COUNT];
        for (int index = 0; index < millis.length; index++) {
            long startNanos = System.nanoTime();
            call.accept(index);
            millis[index] = (System.nanoTime() - startNanos) / 1e6;
        }
        double[] samples = Arrays.stream(millis).skip(WARM_UP_COUNT).sorted().toArray();
        context.report.addRow(
                "Response times with %s stored events in five groups".formatted(formatInteger(eventCount)),
                COLUMNS,
                List.of(
                        label,
                        formatDecimal(RunSeries.computeMedian(samples)),
                        formatDecimal(samples[samples.length - 1])));
    }
}
