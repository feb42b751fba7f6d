package cauril.webhooks.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.cli.option.ProcessContext;
import cauril.webhooks.testing.MockReceiver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;

/// Runs commands in this JVM, with a temporary working directory and a mock receiver for each test.
abstract class CommandTestBase {
    record CommandResult(int exitCode, String out, String err) {}

    @AutoClose
    final MockReceiver receiver = new MockReceiver();

    @TempDir
    Path directory;

    final Map<String, String> environment = new HashMap<>(Map.of("CAURIL_WEBHOOK_SECRET", MockReceiver.SECRET));
    String standardInput = "";

    CommandResult runCommand(String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = CaurilCli.createCommandLine(new ProcessContext(
                        environment, directory, new ByteArrayInputStream(standardInput.getBytes(UTF_8))))
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(args);
        return new CommandResult(exitCode, out.toString(), err.toString());
    }

    CommandResult runAgainstReceiver(String... args) {
        return runCommand(Stream.concat(Stream.of(args), Stream.of("--url=" + receiver.getUrl()))
                .toArray(String[]::new));
    }

    String writeFile(String name, String text) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text).toString();
    }

    List<String> getReceivedBodies() {
        return receiver.getRequests().stream()
                .map(MockReceiver.Request::getBodyText)
                .toList();
    }
}
