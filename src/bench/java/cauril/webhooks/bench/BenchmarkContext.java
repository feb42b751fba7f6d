package cauril.webhooks.bench;

import cauril.webhooks.bench.load.Load;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.Unchecked;
import java.io.IOException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/// The state that scenarios share: the options, the report, and one warmed-up deployment of each receiver.
final class BenchmarkContext implements AutoCloseable {
    final BenchmarkOptions options;
    final MarkdownReport report;

    private final Map<Receiver, Deployment> sharedDeployments = new EnumMap<>(Receiver.class);
    private final Consumer<TestDatabase> sharedDatabaseInitializer;

    BenchmarkContext(BenchmarkOptions options, boolean needsStatementStatistics) {
        this.options = options;
        this.report = new MarkdownReport(options);
        this.sharedDatabaseInitializer = needsStatementStatistics ? DatabaseStatistics::installExtension : _ -> {};
    }

    Deployment getSharedDeployment(Receiver receiver) {
        return sharedDeployments.computeIfAbsent(
                receiver, _ -> createDeployment(DeploymentConfig.of(receiver, options), sharedDatabaseInitializer));
    }

    /// Returns the shared deployment of each receiver that is compared.
    List<Deployment> getComparedDeployments() {
        return options.getReceivers().stream().map(this::getSharedDeployment).toList();
    }

    /// Returns a new, warmed-up deployment. The caller closes it.
    Deployment createDeployment(DeploymentConfig config) {
        return createDeployment(config, _ -> {});
    }

    RunSeries measureDefaultLoad(String label, Deployment deployment) {
        return RunSeries.measure(
                label,
                options.caseRunCount,
                () -> deployment.measureAndVerify(deployment.createLoad(options.eventCount)));
    }

    void closeSharedDeployments() {
        sharedDeployments.values().forEach(Deployment::close);
        sharedDeployments.clear();
    }

    @Override
    public void close() {
        closeSharedDeployments();
    }

    private Deployment createDeployment(DeploymentConfig config, Consumer<TestDatabase> databaseInitializer) {
        var deployment = new Deployment(config, options, databaseInitializer);
        try {
            warmUp(deployment);
            return deployment;
        } catch (RuntimeException e) {
            deployment.close();
            throw e;
        }
    }

    /// If the receiver processes one of these duplicates, the verification of the next run finds too many rows.
    private static void sendDuplicates(Deployment deployment) {
        Load load = deployment.createLoad(20);
        deployment.measureAndVerify(load);
        deployment.sendLoad(load);
    }

    private void warmUp(Deployment deployment) {
        if (deployment.receiver != Receiver.NO_INBOX) {
            sendDuplicates(deployment);
        }
        Instant deadline = Instant.now().plusSeconds(options.warmUpSeconds);
        for (int remainingCount = options.warmUpEventCount;
                remainingCount > 0 && Instant.now().isBefore(deadline);
                remainingCount -= options.eventCount) {
            Load load = deployment.createLoad(Math.min(remainingCount, options.eventCount));
            MarkdownReport.printProgress(deployment.receiver.label + ", warm-up", deployment.measureAndVerify(load));
        }
        deployment.awaitIdleCpu();
        if (options.waitSeconds > 0) {
            Unchecked.run(() -> waitForUser(deployment));
        }
    }

    private void waitForUser(Deployment deployment) throws IOException, InterruptedException {
        TestDatabase superuser = deployment.database.asSuperuser();
        deployment.nodes.forEach(node ->
                System.out.printf("%s: pid %d, %s%n", deployment.receiver.label, node.getPid(), node.getWebhookUri()));
        System.out.printf(
                "%s?user=%s&password=%s%nWaiting %d s. Press Enter to continue.%n",
                superuser.url(), superuser.user(), superuser.password(), options.waitSeconds);
        for (int second = 0; second < options.waitSeconds && System.in.available() == 0; second++) {
            Thread.sleep(1000);
        }
        System.in.skipNBytes(System.in.available());
    }
}
