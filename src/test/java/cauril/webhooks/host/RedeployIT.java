package cauril.webhooks.host;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.host.Commands.runCommand;
import static cauril.webhooks.host.HostWars.createWar;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.cli.simulate.SimulationConfig;
import cauril.webhooks.cli.simulate.SimulationReport;
import cauril.webhooks.fixture.BackgroundLoad;
import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.InvariantCheck;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.fixture.observer.ObserverRun;
import cauril.webhooks.host.app.ExecutorTaskServlet;
import cauril.webhooks.internal.admin.AdminClient;
import cauril.webhooks.internal.boot.WebhooksInitializer;
import cauril.webhooks.signature.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("host")
class RedeployIT {
    private static final int REDEPLOYMENT_COUNT = Integer.getInteger("redeploy.count", 4);

    /// A pooled server thread references the application that it was created for until its keep-alive time expires.
    private static final String PAYARA_KEEP_ALIVE_COMMAND =
            "set resources.managed-executor-service.concurrent/__defaultManagedExecutorService.keep-alive-seconds=3";

    private static final String WILDFLY_KEEP_ALIVE_COMMANDS = """
            /subsystem=io/worker=default:write-attribute(name=task-keepalive, value=3000)
            /subsystem=io/worker=default:write-attribute(name=task-core-threads, value=0)
            """;

    private final TestDatabase database = DatabaseType.POSTGRESQL.createDatabase();

    @Test
    void redeploymentsUnderLoadLoseNoEventAndLeakNoThreadOrClassLoader() throws IOException {
        try (TestNode node = new TestNode()) {
            startAndDeploy(node);
            assertThat(countLibraryClassLoaders(node)).isOne();
            assertThat(runJcmd(node, "Thread.print")).contains("\"cauril-committer\"");
            requestAdminPaths(node);

            SimulationReport report = redeployUnderLoad(node);

            DatabaseInspector inspector = DatabaseInspector.of(database);
            inspector.awaitAllDone();
            InvariantCheck.of(inspector, report).assertEachEventCommittedOnce();

            // The server keeps references to its latest application. A WAR without the library replaces them.
            node.deploy(new WarBuilder()
                    .withoutLibrary()
                    .addClasses(ExecutorTaskServlet.class)
                    .writeFile("control"));
            assertThat(node.sendGet("/task").body()).isEqualTo("completed");
            assertThat(runJcmd(node, "Thread.print")).doesNotContain("cauril-", "cauril.webhooks");
            awaitWithTimeout()
                    .pollInterval(Duration.ofSeconds(1))
                    .untilAsserted(
                            () -> assertThat(countLibraryClassLoaders(node)).isZero());
        }
    }

    /// Runs the admin code, so that the class loader count also detects references that its caches hold.
    private void requestAdminPaths(TestNode node) {
        String eventId = node.sendAndAssertAccepted(createPaymentEvent());
        AdminClient adminClient = new AdminClient(node);
        adminClient.awaitState(eventId, "done");
        assertThat(List.of("console/", "console/events", "console/event?id=" + eventId, "api/events", "metrics"))
                .allSatisfy(
                        path -> assertThat(adminClient.get(path).statusCode()).isEqualTo(200));
        database.executeStatements("DELETE FROM observer_run");
    }

    /// Uses a datasource of the server, because a JDBC driver in the WAR would retain the WAR's class loader.
    private void startAndDeploy(TestNode node) throws IOException {
        node.withJvmOptions("-XX:SoftRefLRUPolicyMSPerMB=0").withSetting("admin.password", AdminClient.PASSWORD);
        if (!TestNode.isWildFly()) {
            Path commandFile = Files.writeString(node.getDirectory().resolve("keep-alive"), PAYARA_KEEP_ALIVE_COMMAND);
            node.withArguments("--postdeploycommandfile", commandFile.toString());
        }
        DocumentedDataSourceSetup.startNode(node, database);
        if (TestNode.isWildFly()) {
            DocumentedDataSourceSetup.runWildFlyCli(node, WILDFLY_KEEP_ALIVE_COMMANDS);
        }
        database.executeStatements(ObserverRun.CREATE_TABLE_SQL);
        node.deploy(
                createWar().selectDataSource("jdbc/shop").addRecordingObserver().writeFile("shop"));
    }

    private static SimulationReport redeployUnderLoad(TestNode node) {
        var config = new SimulationConfig(List.of(node.getWebhookUri()), Secret.of(TestNode.SECRET))
                .events(100_000)
                .rate(40);
        try (var load = new BackgroundLoad(config)) {
            for (int i = 0; i < REDEPLOYMENT_COUNT; i++) {
                load.awaitMoreAcknowledged(11);
                node.redeploy();
            }
            return load.stopAndAwaitReport();
        }
    }

    private static long countLibraryClassLoaders(TestNode node) {
        runJcmd(node, "GC.run");
        return runJcmd(node, "VM.class_hierarchy")
                .lines()
                .filter(line -> line.contains("-" + WebhooksInitializer.class.getName() + "/"))
                .count();
    }

    private static String runJcmd(TestNode node, String command) {
        return runCommand(System.getProperty("java.home") + "/bin/jcmd", String.valueOf(node.getPid()), command);
    }
}
