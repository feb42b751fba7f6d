package cauril.webhooks.bench;

import static cauril.webhooks.bench.MarkdownReport.formatInteger;

import cauril.webhooks.bench.host.Shipment;
import cauril.webhooks.fixture.DatabaseServer;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/// Measures the deployment time with and without the library, on a newly started server and an existing schema.
final class DeploymentTime {
    private static final Pattern PAYARA_DEPLOYMENT_TIME =
            Pattern.compile("successfully deployed in (\\d[\\d,]*) milliseconds");

    private DeploymentTime() {}

    static void measureDeployments(BenchmarkContext context) {
        BenchmarkOptions options = context.options;
        try (DatabaseServer server = DatabaseType.POSTGRESQL.startDedicatedServer()) {
            TestDatabase database = server.createDatabase();
            database.executeStatements(Shipment.CREATE_TABLE_SQL);
            // The first deployment creates the schema, so its time is discarded.
            measureMillis(Receiver.LIBRARY, database, options);
            double[] millisWithLibrary = new double[options.caseRunCount];
            double[] millisWithoutLibrary = new double[options.caseRunCount];
            for (int i = 0; i < options.caseRunCount; i++) {
                millisWithLibrary[i] = measureMillis(Receiver.LIBRARY, database, options);
                millisWithoutLibrary[i] = measureMillis(Receiver.NO_INBOX, database, options);
            }
            context.report.addRow(
                    "Deployment",
                    List.of("", "With the library", "Without"),
                    List.of(
                            "Milliseconds, median",
                            formatInteger(RunSeries.computeMedian(millisWithLibrary)),
                            formatInteger(RunSeries.computeMedian(millisWithoutLibrary))));
        }
    }

    /// Payara scans for new WARs only once per second, so on Payara this returns the time that the server logs.
    private static double measureMillis(Receiver receiver, TestDatabase database, BenchmarkOptions options) {
        var config = DeploymentConfig.of(receiver, options);
        Path war = HostWar.writeFile(config, database, options);
        try (TestNode node = config.createNode(war, database, options)) {
            long startNanos = System.nanoTime();
            node.start();
            if (TestNode.isWildFly()) {
                return (System.nanoTime() - startNanos) / 1e6;
            }
            String loggedMillis = PAYARA_DEPLOYMENT_TIME
                    .matcher(node.readLog())
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group(1);
            return Double.parseDouble(loggedMillis.replace(",", ""));
        }
    }
}
