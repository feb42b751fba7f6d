package cauril.webhooks.demo.launch;

import cauril.webhooks.PaymentEvent;
import cauril.webhooks.testing.Reply;
import cauril.webhooks.testing.TestEvent;
import cauril.webhooks.testing.TestSender;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Runs the demo WAR on the loopback address, sends a sample payment, and prints the shop's log lines until Ctrl-C.
public final class RunCommand {
    private static final int DEFAULT_PORT = 8080;
    private static final Duration SAMPLE_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration LOG_POLL_INTERVAL = Duration.ofSeconds(1);

    /// The body is identical in every run, so only the first run pays the order.
    private static final TestEvent<PaymentEvent.Succeeded> SAMPLE_EVENT = TestEvent.of(PaymentEvent.Succeeded.class)
            .id("evt_sample")
            .createdAt(Instant.parse("2026-01-01T00:00:00Z"));

    private final int port;
    private final DataDirectory dataDirectory;
    private volatile boolean stopping;

    private RunCommand(int port, DataDirectory dataDirectory) {
        this.port = port;
        this.dataDirectory = dataDirectory;
    }

    /// `arguments` are the path of the WAR and the HTTP port.
    public static void main(String[] arguments) throws InterruptedException {
        try {
            int port = parseFreePort(arguments[1]);
            try (var dataDirectory = new DataDirectory()) {
                new RunCommand(port, dataDirectory)
                        .runServer(ApplicationServer.fromSystemProperties(), Path.of(arguments[0]));
            }
        } catch (IllegalStateException | UncheckedIOException e) {
            exitWithError(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            exitWithError(e.toString());
        }
    }

    private static void exitWithError(String message) {
        System.err.println(message);
        System.exit(1);
    }

    private static int parseFreePort(String text) {
        int port = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
        if (port < 1 || port > 65_535) {
            throw new IllegalStateException("-Dport must be a number from 1 to 65535, not \"" + text + "\".");
        }
        if (!Ports.isFree(port)) {
            throw new IllegalStateException(
                    "Port %d of %s is in use or requires privileges. Select another with -Dport=%d."
                            .formatted(port, Ports.LOOPBACK, Ports.findFreePort()));
        }
        return port;
    }

    private void runServer(ApplicationServer server, Path war) throws IOException, InterruptedException {
        var builder = new ProcessBuilder();
        RunSettings settings = RunSettings.applyDefaults(builder.environment(), dataDirectory);
        System.out.printf("Starting %s. Its log is %s.%n", server.getName(), dataDirectory.getLogFile());

        Path baseDirectory = Files.createTempDirectory("cauril-server-");
        var serverProcess = new ServerProcess(server, baseDirectory, port, List.of(), builder);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stopServer(serverProcess, baseDirectory)));
        Process process = serverProcess.getProcess();
        var log = new ServerLog(process, dataDirectory.getLogFile());
        serverProcess.submitWar(war);
        if (serverProcess.awaitDeployed()) {
            sendSampleEvent(settings, log);
            printInstructions(settings);
            while (process.isAlive()) {
                printNextShopLine(log, LOG_POLL_INTERVAL);
            }
        }
        if (!stopping) {
            String failure = process.isAlive() ? "The WAR was not deployed" : "The server process has exited";
            throw new IllegalStateException(failure + ". The cause is in " + dataDirectory.getLogFile() + ".");
        }
    }

    private void sendSampleEvent(RunSettings settings, ServerLog log) throws InterruptedException {
        URI endpoint = createUri(settings.webhookPath());
        Reply response = new TestSender(endpoint, settings.secret(), SAMPLE_TIMEOUT).send(SAMPLE_EVENT);
        System.out.printf("%nSent a sample payment.succeeded to %s: %s%n", endpoint, response);
        if (response.duplicate()) {
            System.out.println("An earlier run stored this event, so the order is not paid twice.");
        } else if (response.skippedInMode().isPresent()) {
            System.out.println("The event was skipped: its livemode is false, and CAURIL_WEBHOOK_MODE is live.");
        } else if (!response.accepted() || !printNextShopLine(log, SAMPLE_TIMEOUT)) {
            System.out.println("The shop has not processed the event. See " + dataDirectory.getLogFile() + ".");
        }
    }

    private void printInstructions(RunSettings settings) {
        boolean isDefaultUrl = port == DEFAULT_PORT && settings.webhookPath().equals(RunSettings.DEFAULT_WEBHOOK_PATH);
        System.out.printf(
                "%nSend more:  java -jar target/cauril.jar trigger refund.succeeded%s%n",
                isDefaultUrl ? "" : " --url " + createUri(settings.webhookPath()));
        System.out.printf(
                "Console:    %s (user admin, password %s)%n", createUri("/cauril/console"), settings.passwordText());
        System.out.printf("Stop:       Ctrl-C%n%n");
    }

    private URI createUri(String path) {
        return URI.create("http://" + Ports.LOOPBACK + ":" + port + path);
    }

    /// Returns false if the shop logs no line within `timeout`.
    private static boolean printNextShopLine(ServerLog log, Duration timeout) throws InterruptedException {
        Optional<String> line = log.pollShopLine(timeout);
        line.ifPresent(System.out::println);
        return line.isPresent();
    }

    private void stopServer(ServerProcess serverProcess, Path baseDirectory) {
        stopping = true;
        try {
            serverProcess.stop();
            try (Stream<Path> files = Files.walk(baseDirectory)) {
                files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            }
        } catch (IOException | InterruptedException e) {
            System.err.println("Cannot delete " + baseDirectory + ": " + e);
        }
    }
}
