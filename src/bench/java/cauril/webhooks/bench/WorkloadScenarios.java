package cauril.webhooks.bench;

import cauril.webhooks.bench.host.CommitRecorder;
import cauril.webhooks.bench.load.Load;
import cauril.webhooks.bench.load.LoadResult;
import cauril.webhooks.bench.load.PaymentRequestFactory;
import cauril.webhooks.bench.observer.ObserverMode;
import cauril.webhooks.cli.simulate.SimulationConfig;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.signature.Secret;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.HdrHistogram.Histogram;

/// Measures only the library, with different loads, observers and deployments.
///
/// A slow scenario sends `--events` divided by `eventDivisor` events per run.
final class WorkloadScenarios {
    private static final String TITLE = "Other workloads";

    private final BenchmarkContext context;
    private final BenchmarkOptions options;

    WorkloadScenarios(BenchmarkContext context) {
        this.context = context;
        this.options = context.options;
    }

    void measureConnections(String label, int connectionCount, int eventDivisor) {
        measureLoad(label, PaymentRequestFactory.DEFAULT, connectionCount, eventDivisor);
    }

    void measureRequests(String label, PaymentRequestFactory requestFactory, int eventDivisor) {
        measureLoad(label, requestFactory, options.connectionCount, eventDivisor);
    }

    void measureObserverMode(String label, ObserverMode mode, int eventDivisor) {
        runWithObserverMode(mode, () -> measureRequests(label, PaymentRequestFactory.DEFAULT, eventDivisor));
    }

    void measureBlockedObserver() {
        Deployment deployment = getDeployment();
        var sentCount = new AtomicInteger();
        runWithObserverMode(ObserverMode.BLOCK_ONE, () -> {
            deployment.sendLoad(deployment.createLoad(1));
            reportRuns(
                    "One observer blocks during the whole run",
                    () -> deployment.measureLoad(
                            deployment.createLoad(options.eventCount), sentCount.addAndGet(options.eventCount)));
        });
        deployment.awaitCommits(sentCount.get() + 1L);
        deployment.verifyAndResetShipments(sentCount.get() + 1L);
    }

    void measureDuplicates() {
        Load load = getDeployment().createLoad(options.eventCount);
        getDeployment().measureAndVerify(load);
        measureWithoutCommits("Only duplicates", load);
    }

    void measureInvalidSignatures() {
        var requestFactory = PaymentRequestFactory.DEFAULT.withSecret("another secret");
        measureWithoutCommits(
                "Invalid signatures",
                new Load(requestFactory.createRequests(options.eventCount), options.connectionCount, 0));
    }

    void measureDeployment(String label, UnaryOperator<DeploymentConfig> customizer) {
        try (Deployment deployment =
                context.createDeployment(customizer.apply(DeploymentConfig.of(options.caseReceiver, options)))) {
            context.report.addRow(TITLE, context.measureDefaultLoad(label, deployment));
        }
    }

    /// The simulator runs in this JVM, so all CPU time of this process is reported as the load generator's.
    void measureSimulator() {
        Deployment deployment = getDeployment();
        int eventCount = options.eventCount / 2;
        reportRuns("Sent by the simulator", () -> {
            var simulator = new SimulationConfig(
                            List.of(deployment.nodes.getFirst().getWebhookUri()), Secret.of(TestNode.SECRET))
                    .seed(ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE))
                    .events(eventCount)
                    .concurrency(options.connectionCount)
                    .livemode(true)
                    .duplicates(0)
                    .disorder(0)
                    .createSimulator();
            RunResult result = deployment.measureSender(eventCount, eventCount, () -> {
                long startCpuMicros = getProcessCpuMicros();
                long startMicros = CommitRecorder.getEpochMicros();
                Unchecked.run(simulator::run);
                return new LoadResult(
                        startMicros,
                        CommitRecorder.getEpochMicros(),
                        new Histogram(1),
                        0,
                        getProcessCpuMicros() - startCpuMicros);
            });
            deployment.verifyAndResetShipments(eventCount);
            return result;
        });
    }

    private Deployment getDeployment() {
        return context.getSharedDeployment(options.caseReceiver);
    }

    private void runWithObserverMode(ObserverMode mode, Runnable action) {
        getDeployment().sendControlRequest("observer-mode?" + mode);
        try {
            action.run();
        } finally {
            getDeployment().sendControlRequest("observer-mode?" + ObserverMode.DEFAULT);
        }
    }

    private void measureLoad(
            String label, PaymentRequestFactory requestFactory, int connectionCount, int eventDivisor) {
        Deployment deployment = getDeployment();
        int eventCount = options.eventCount / eventDivisor;
        reportRuns(
                label,
                () -> deployment.measureAndVerify(
                        new Load(requestFactory.createRequests(eventCount), connectionCount, 0)));
    }

    private void measureWithoutCommits(String label, Load load) {
        Deployment deployment = getDeployment();
        reportRuns(label, () -> deployment.measureLoad(load, 0));
        deployment.verifyAndResetShipments(0);
    }

    /// Discards the first run, because a scenario executes code paths that the warm-up did not.
    private void reportRuns(String label, Supplier<RunResult> measurement) {
        MarkdownReport.printProgress(label + ", warm-up", measurement.get());
        context.report.addRow(TITLE, RunSeries.measure(label, options.caseRunCount, measurement));
    }

    private static long getProcessCpuMicros() {
        return TimeUnit.MICROSECONDS.convert(
                ProcessHandle.current().info().totalCpuDuration().orElseThrow());
    }
}
