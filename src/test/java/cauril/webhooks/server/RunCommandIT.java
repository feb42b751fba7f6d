package cauril.webhooks.server;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.demo.launch.Ports;
import cauril.webhooks.demo.launch.RunCommand;
import cauril.webhooks.fixture.TempDirectories;
import cauril.webhooks.fixture.WarBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Runs the main class of `mvn -Prun` in a temporary directory.
class RunCommandIT {
    private static final String JAVA_EXECUTABLE =
            Path.of(System.getProperty("java.home"), "bin/java").toString();

    private final Path directory = TempDirectories.createDirectory("run");
    private final int port = Ports.findFreePort();
    private final List<Process> processes = new ArrayList<>();

    @AfterEach
    void stopProcesses() throws InterruptedException {
        for (Process process : processes) {
            process.destroy();
            process.waitFor();
        }
    }

    @Test
    void firstRunPaysSampleOrderAndSecondRunReportsDuplicate() throws Exception {
        Process firstRun = startRunCommand("first", port, Map.of());

        assertThat(awaitOutput("first", "Ctrl-C"))
                .contains("200 accepted", "order_1001 is paid (4990 USD)", "/cauril/console")
                .contains(Files.readString(directory.resolve("data/admin-password"))
                        .strip())
                .doesNotContain(Files.readString(directory.resolve("data/webhook-secret"))
                        .strip());
        for (String secretFile : List.of("data/webhook-secret", "data/admin-password")) {
            assertThat(Files.getPosixFilePermissions(directory.resolve(secretFile)))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }

        String webhookUrl = "http://" + Ports.LOOPBACK + ":" + port + "/webhooks/cauril";
        String cliJar = WarBuilder.DEMO_WAR.resolveSibling("cauril.jar").toString();
        Process trigger =
                startJava("trigger", Map.of(), "-jar", cliJar, "trigger", "refund.succeeded", "--url", webhookUrl);
        assertThat(trigger.waitFor()).isZero();
        awaitOutput("first", "order_1001 is refunded");

        assertThat(startRunCommand("concurrent", Ports.findFreePort(), Map.of()).waitFor())
                .isEqualTo(1);
        awaitOutput("concurrent", "Another run is using ./data");

        firstRun.destroy();
        firstRun.waitFor();
        assertThat(Ports.isFree(port)).isTrue();

        String secretWithLineEnding = Files.readString(directory.resolve("data/webhook-secret")) + "\r\n";
        startRunCommand("second", port, Map.of("CAURIL_WEBHOOK_SECRET", secretWithLineEnding));
        assertThat(awaitOutput("second", "Ctrl-C")).contains("200 duplicate").doesNotContain("Shop: ");
    }

    @Test
    void portInUseIsReportedWithFix() throws Exception {
        try (var _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            assertThat(startRunCommand("port-in-use", port, Map.of()).waitFor()).isEqualTo(1);
        }

        assertThat(awaitOutput("port-in-use", "is in use")).contains("Port " + port, "-Dport=");
    }

    private Process startRunCommand(String outputFile, int httpPort, Map<String, String> environment)
            throws IOException {
        return startJava(
                outputFile,
                environment,
                "-Dserver.home=" + System.getProperty("server.home"),
                "-cp",
                System.getProperty("java.class.path"),
                RunCommand.class.getName(),
                WarBuilder.DEMO_WAR.toString(),
                String.valueOf(httpPort));
    }

    private Process startJava(String outputFile, Map<String, String> environment, String... arguments)
            throws IOException {
        var processBuilder = new ProcessBuilder(JAVA_EXECUTABLE)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve(outputFile).toFile());
        processBuilder.command().addAll(List.of(arguments));
        processBuilder.environment().keySet().removeIf(name -> name.startsWith("CAURIL_"));
        processBuilder.environment().put("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
        processBuilder.environment().putAll(environment);
        Process process = processBuilder.start();
        processes.add(process);
        return process;
    }

    /// Waits until `outputFile` contains `expectedText`, and returns its content.
    private String awaitOutput(String outputFile, String expectedText) {
        return awaitWithTimeout("'" + expectedText + "' in the output")
                .until(
                        () -> Files.readString(directory.resolve(outputFile), ISO_8859_1),
                        output -> output.contains(expectedText));
    }
}
