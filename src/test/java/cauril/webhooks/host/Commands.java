package cauril.webhooks.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.Unchecked;

/// Runs external tools, such as Maven and `jcmd`.
final class Commands {
    /// The tools run for a few seconds, which is too short for the optimizing compiler to pay off.
    private static final String JVM_OPTIONS = "-XX:TieredStopAtLevel=1";

    private Commands() {}

    /// Asserts that `command` exits with code 0, and returns its standard output and standard error.
    static String runCommand(String... command) {
        return Unchecked.get(() -> {
            var processBuilder = new ProcessBuilder(command).redirectErrorStream(true);
            processBuilder
                    .environment()
                    .merge("JDK_JAVA_OPTIONS", JVM_OPTIONS, (inherited, added) -> inherited + " " + added);
            Process process = processBuilder.start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor()).as(output).isZero();
            return output;
        });
    }
}
