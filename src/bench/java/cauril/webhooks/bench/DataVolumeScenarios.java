package cauril.webhooks.bench;

import static cauril.webhooks.bench.MarkdownReport.formatDecimal;
import static cauril.webhooks.bench.MarkdownReport.formatInteger;
import static cauril.webhooks.bench.MarkdownReport.getPercentileMillis;

import cauril.webhooks.bench.host.CommitRecorder;
import cauril.webhooks.bench.load.Load;
import cauril.webhooks.bench.load.LoadResult;
import cauril.webhooks.bench.load.PaymentRequestFactory;
import cauril.webhooks.fixture.Unchecked;
import java.net.http.HttpClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.HdrHistogram.Histogram;

/// Measures the library with large tables, which are filled with SQL statements.
final class DataVolumeScenarios {
    private static final int INTERVAL_SECONDS = 5;
    /// The time after an interval's last request at which its new events are expected to have committed.
    private static final Duration COMMIT_WAIT = Duration.ofSeconds(1);

    private static final int MAX_INTERVAL_COUNT = 120;
    private static final int NEW_EVENTS_PER_SECOND = 200;
    private static final List<String> BACKLOG_COLUMNS = List.of(
            "Second",
            "Events/s",
            "Response, p50 in ms",
            "Response, p99",
            "POST to commit, maximum",
            "Not committed",
            "Retried requests");

    private DataVolumeScenarios() {}

    static void measureWithStoredEvents(BenchmarkContext context) {
        Deployment deployment = context.getSharedDeployment(Receiver.LIBRARY);
        int storedEventCount = context.options.storedEventCount;
        String title = "With stored done events";
        deployment.database.executeStatements("TRUNCATE cauril_event, cauril_attempt, cauril_conflict, cauril_related");
        RunSeries emptyTableRuns = context.measureDefaultLoad("None", deployment);
        context.report.addRow(title, emptyTableRuns);
        deployment
                .database
                .asSuperuser()
                .executeStatements(
                        StoredEventSql.createInsertEventsSql(storedEventCount, StoredEventSql.ALL_GROUPS),
                        StoredEventSql.INSERT_ATTEMPTS_SQL,
                        "VACUUM ANALYZE cauril_event, cauril_attempt",
                        "CHECKPOINT");
        RunSeries fullTableRuns = context.measureDefaultLoad(formatInteger(storedEventCount), deployment);
        context.report.addRow(title, fullTableRuns);
        double percentage = 100 * fullTableRuns.getMedianThroughput() / emptyTableRuns.getMedianThroughput();
        context.report.addParagraph("That is " + formatInteger(percentage) + "% of the throughput with empty tables.");
    }

    static void measureBacklog(BenchmarkContext context) {
        try (Deployment deployment = createSmallHeapDeployment(context)) {
            // The planner has the statistics of an empty table. That is the worst case, and also the most common one.
            deployment
                    .database
                    .asSuperuser()
                    .executeStatements(
                            "VACUUM ANALYZE cauril_job",
                            StoredEventSql.createInsertEventsSql(
                                    context.options.backlogEventCount, StoredEventSql.ALL_GROUPS),
                            StoredEventSql.createInsertJobsSql("'pending'", "received", "1"));
            measureDrain(context, deployment, "A backlog");
        }
    }

    /// The new events are in the same group as the backfilled ones.
    static void measureBackfill(BenchmarkContext context) {
        try (Deployment deployment = createSmallHeapDeployment(context);
                HttpClient client = HttpClient.newHttpClient()) {
            deployment
                    .database
                    .asSuperuser()
                    .executeStatements(
                            StoredEventSql.createInsertEventsSql(
                                    context.options.backlogEventCount, StoredEventSql.NO_GROUP),
                            "VACUUM ANALYZE");
            long startMicros = CommitRecorder.getEpochMicros();
            CompletableFuture<String> summary = client.sendAsync(
                            deployment
                                    .createAdminRequest("api/groups/default/backfill?since=2000-01-01")
                                    .header("Content-Type", "application/json")
                                    .POST(BodyPublishers.noBody())
                                    .build(),
                            BodyHandlers.ofString())
                    .thenApply(response -> "The backfill request responded with `%s` after %s s."
                            .formatted(
                                    response.body().strip(),
                                    formatDecimal((CommitRecorder.getEpochMicros() - startMicros) / 1e6)));
            measureDrain(context, deployment, "A backfill");
            context.report.addParagraph(summary.join());
        }
    }

    private static Deployment createSmallHeapDeployment(BenchmarkContext context) {
        return context.createDeployment(DeploymentConfig.of(context.options.caseReceiver, context.options)
                .withHeapSize("256m"));
    }

    /// Sends new events at a constant rate until the `--backlog` earlier events have committed.
    private static void measureDrain(BenchmarkContext context, Deployment deployment, String description) {
        BenchmarkOptions options = context.options;
        String title = "%s of %s events with a heap of 256 MB, while %d new events per second arrive"
                .formatted(description, formatInteger(options.backlogEventCount), NEW_EVENTS_PER_SECOND);
        long startMicros = CommitRecorder.getEpochMicros();
        long totalCount = options.backlogEventCount;
        long previousCommitCount = 0;
        long previousMicros = startMicros;
        // Ends when at most one second of new events is pending, or after MAX_INTERVAL_COUNT intervals.
        for (int i = 0; i < MAX_INTERVAL_COUNT && totalCount - previousCommitCount > NEW_EVENTS_PER_SECOND; i++) {
            var load = new Load(
                    PaymentRequestFactory.DEFAULT.createRequests(NEW_EVENTS_PER_SECOND * INTERVAL_SECONDS),
                    options.connectionCount,
                    NEW_EVENTS_PER_SECOND);
            deployment.sendControlRequest("start-recording");
            LoadResult result = deployment.sendLoad(load);
            Unchecked.run(() -> Thread.sleep(COMMIT_WAIT));
            Histogram commitMicros = LatencyComparison.computeCommitLatencies(
                    load, result, deployment.sendControlRequest("stop-recording"));
            totalCount += load.requests().size();
            long commitCount = deployment.fetchCommitCount();
            long nowMicros = CommitRecorder.getEpochMicros();
            context.report.addRow(
                    title,
                    BACKLOG_COLUMNS,
                    List.of(
                            formatInteger((nowMicros - startMicros) / 1e6),
                            formatInteger((commitCount - previousCommitCount) * 1e6 / (nowMicros - previousMicros)),
                            formatDecimal(getPercentileMillis(result.responseMicros(), 50)),
                            formatDecimal(getPercentileMillis(result.responseMicros(), 99)),
                            formatDecimal(getPercentileMillis(commitMicros, 100)),
                            String.valueOf(load.requests().size() - commitMicros.getTotalCount()),
                            formatInteger(result.retryCount())));
            previousCommitCount = commitCount;
            previousMicros = nowMicros;
        }
        deployment.awaitCommits(totalCount);
        deployment.verifyAndResetShipments(totalCount);
        context.report.addParagraph("The backlog became empty during the last interval.");
    }
}
