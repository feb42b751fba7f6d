package cauril.webhooks.cli;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.cli.output.ExitCodes;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ImportCommandTest extends CommandTestBase {
    private static final List<String> IDS =
            IntStream.range(0, 20_001).mapToObj(index -> "evt_" + index).toList();

    @BeforeEach
    void acceptImports() {
        environment.put("CAURIL_WEBHOOK_ADMIN_PASSWORD", "password");
        receiver.setHandler(request -> request.sendResponse(
                200, "{\"imported\":" + (request.getBodyText().lines().count() - 1) + ",\"known\":0}"));
    }

    @Test
    void sendsEveryIdOnceInBatches() {
        standardInput = String.join("\r\n", IDS);

        CommandResult result = runAgainstReceiver("import", "-", "--account=mx");

        assertThat(result.out()).contains("20001 new and 0 already known");
        assertThat(getReceivedBodies())
                .hasSize(2)
                .flatExtracting(body -> body.lines().skip(1).toList())
                .isEqualTo(IDS);
        assertThat(receiver.getRequests())
                .allMatch(
                        request -> request.exchange().getRequestURI().getQuery().contains("account=mx"));
    }

    @Test
    void invalidLineReportsItsNumberAndTheProgress() {
        standardInput = String.join("\n", IDS) + "\nnot an id";

        CommandResult result = runAgainstReceiver("import", "-");

        assertThat(result.exitCode()).isEqualTo(ExitCodes.USAGE);
        assertThat(result.err()).contains("stopped after 20000 new", "Line 20002");
    }

    @Test
    void dryRunPrintsIdsAndSendsNothing() {
        standardInput = "n,reference\n1,a1\n";

        assertThat(runAgainstReceiver("import", "-", "--dry-run").err()).contains("Specify --column");
        assertThat(runAgainstReceiver("import", "-", "--dry-run", "--column=reference")
                        .out()
                        .lines())
                .containsExactly("a1");
        assertThat(receiver.getRequests()).isEmpty();
    }
}
