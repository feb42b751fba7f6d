package cauril.webhooks.cli;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.cli.output.ExitCodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SimulateCommandTest extends CommandTestBase {
    @Test
    void printsTableAndWritesRecordFile() throws IOException {
        Path recordFile = directory.resolve("record.jsonl");

        CommandResult result = runAgainstReceiver(
                "simulate", "--events=30", "--objects=5", "--duplicates=100", "--seed=7", "--record=" + recordFile);

        assertThat(result.exitCode()).isZero();
        assertThat(result.out().replaceAll(" +", " "))
                .contains("Seed 7", "not Cauril's", "30 events for 5 objects", "30 200 accepted", "30 200 duplicate");
        assertThat(Files.readAllLines(recordFile))
                .hasSize(30)
                .allMatch(line -> line.contains("\"fate\":\"delivered\""));
        assertThat(receiver.getRequests())
                .noneMatch(request -> request.parseEnvelope().livemode());
    }

    @Test
    void exitCodeIdentifiesReceiverFailure() {
        String[] arguments = {"simulate", "--events=2", "--speed=2000000000"};

        receiver.setHandler(request -> request.sendResponse(500, "down"));
        assertThat(runAgainstReceiver(arguments).exitCode()).isEqualTo(ExitCodes.FAILED);
        receiver.setHandler(request -> {});
        assertThat(runAgainstReceiver(arguments).exitCode()).isEqualTo(ExitCodes.NO_RESPONSE);
        receiver.setHandler(request -> request.sendResponse(200, "<html>Sign in</html>"));
        assertThat(runAgainstReceiver(arguments).exitCode()).isEqualTo(ExitCodes.UNEXPECTED_RESPONSE);
    }

    @Test
    void skippedEventsPrintModeHint() {
        receiver.setHandler(request -> request.sendResponse(200, "accepted", Map.of("Cauril-Skipped", "mode=live")));

        assertThat(runAgainstReceiver("simulate", "--events=3").err()).contains("in live mode");
    }

    @Test
    void countOutOfRangeNamesTheOption() {
        CommandResult result = runAgainstReceiver("simulate", "--events=3", "--objects=4");

        assertThat(result.exitCode()).isEqualTo(ExitCodes.USAGE);
        assertThat(result.err()).startsWith("--objects must be from 0 to 3");
    }
}
