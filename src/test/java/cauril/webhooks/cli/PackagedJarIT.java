package cauril.webhooks.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.testing.MockReceiver;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class PackagedJarIT {
    @Test
    @Timeout(120)
    void jarRunsWithoutOtherDependencies() throws IOException, InterruptedException {
        try (MockReceiver receiver = new MockReceiver()) {
            String javaExecutable =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            ProcessBuilder command = new ProcessBuilder(
                            javaExecutable,
                            "-jar",
                            "target/cauril.jar",
                            "trigger",
                            "invoice.paid",
                            "--set=amount=7",
                            "--url=" + receiver.getUrl())
                    .redirectErrorStream(true);
            command.environment().put("CAURIL_WEBHOOK_SECRET", MockReceiver.SECRET);

            Process process = command.start();

            assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                    .contains("200 accepted");
            assertThat(process.waitFor()).isZero();
            assertThat(receiver.getRequests().get(0).getBodyText()).contains("\"amount\":7,");
        }
    }
}
