package cauril.webhooks.cli;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.testing.MockReceiver;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TriggerCommandTest extends CommandTestBase {
    @Test
    void sendsASignedTestEventThatIsADuplicateTheSecondTime() {
        CommandResult first = runAgainstReceiver("trigger", "payment.succeeded", "--id", "evt_1");
        CommandResult second = runAgainstReceiver(
                "trigger", "payment.succeeded", "--id", "evt_1", "--live", "--created-at=1800000000");

        assertThat(first)
                .isEqualTo(new CommandResult(0, "payment.succeeded evt_1: 200 accepted" + System.lineSeparator(), ""));
        assertThat(second.exitCode()).isZero();
        assertThat(second.out()).contains("200 duplicate");
        assertThat(getReceivedBodies().get(0)).contains("\"livemode\":false", "\"order_id\":\"order_1001\"");
        assertThat(getReceivedBodies().get(1)).contains("\"livemode\":true", "2027-01-15T08:00:00Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    amount=19.90                    | "amount":19.90
                    amount = 9007199254740993       | "amount":9007199254740993
                    amount="12"                     | "amount":"12"
                    order_id=1002                   | "order_id":"1002"
                    order_id=007                    | "order_id":"007"
                    order_id=null                   | "order_id":null
                    data.object.id=pay_2            | "id":"pay_2"
                    payer.name=Año                  | "payer":{"name":"A\\u00f1o"}
                    note=12 apples, a=b             | "note":"12 apples, a=b"
                    note=1,2                        | "note":"1,2"
                    tags=["a",true]                 | "tags":["a",true]
                    """)
    void setAcceptsJsonOrString(String fieldOverride, String expectedJson) {
        assertThat(runCommand("trigger", "payment.created", "--print", "--set", fieldOverride)
                        .out())
                .contains(expectedJson);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    --set=amount          | is not PATH=VALUE
                    --set=amount=19,90    | Write a number as
                    --set=payer={name:1}  | is not JSON
                    --set=amount.cents=1  | "cents" is invalid
                    --set=livemode=true   | use --live
                    --created-at=01/02/27 | time with an offset
                    --timeout=5           | such as 500ms
                    --secret=hunter2      | visible to other users
                    --secret-file=absent  | No such file: absent
                    --nonsense            | See: cauril trigger --help
                    """)
    void invalidArgumentIsReportedAndNothingIsSent(String argument, String message) {
        CommandResult result = runAgainstReceiver("trigger", "payment.created", argument);

        assertThat(result.exitCode()).isEqualTo(ExitCodes.USAGE);
        assertThat(result.err()).contains(message).doesNotContain("hunter2", "Exception");
        assertThat(getReceivedBodies()).isEmpty();
    }

    @Test
    void undocumentedTypeRequiresUnknownTypeOption() {
        assertThat(runAgainstReceiver("trigger", "payment.cancelled").err()).contains("payment.canceled");
        assertThat(getReceivedBodies()).isEmpty();
        assertThat(runAgainstReceiver("trigger", "payment.cancelled", "--unknown-type")
                        .exitCode())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    200 | <html>Sign in</html> | X-None         | -         | 4 | login page
                    200 | OK                   | X-None         | -         | 4 | --any-receiver
                    302 | ''                   | Location       | /login    | 1 | redirect, to /login
                    401 | ''                   | X-None         | -         | 1 | Cauril cannot authenticate
                    404 | <html></html>        | X-None         | -         | 1 | context path
                    503 | busy                 | Retry-After    | 5         | 1 | cannot store events now
                    200 | accepted             | Cauril-Skipped | mode=live | 0 | mode to test or any
                    200 | accepted             | Cauril-Skipped | mode=test | 0 | mode to live or any
                    """)
    void responseThatRunsNoObserverPrintsHint(
            int status, String text, String header, String value, int expectedExitCode, String expectedHint) {
        receiver.setHandler(request -> request.sendResponse(status, text, Map.of(header, value)));

        CommandResult result = runAgainstReceiver("trigger", "invoice.paid");

        assertThat(result.exitCode()).isEqualTo(expectedExitCode);
        assertThat(result.err()).contains(expectedHint);
    }

    @Test
    void anyReceiverOptionAcceptsAny2xxAndControlCharactersAreEscaped() {
        receiver.setHandler(request -> request.sendResponse(202, "OK\033[2J"));

        CommandResult result = runAgainstReceiver("trigger", "invoice.paid", "--any-receiver");

        assertThat(result.exitCode()).isZero();
        assertThat(result.out()).contains("202 OK").doesNotContain("\033");
    }

    @Test
    void lostConnectionIsReportedAsNoResponse() {
        receiver.setHandler(request -> {});

        CommandResult result = runAgainstReceiver("trigger", "invoice.paid");

        assertThat(result.exitCode()).isEqualTo(ExitCodes.NO_RESPONSE);
        assertThat(result.out()).contains("no response: connection lost");
    }

    @Test
    void secretPrecedenceIsOptionThenVariablesThenDemoFile() throws IOException {
        environment.clear();
        assertThat(runAgainstReceiver("trigger", "invoice.paid").err()).startsWith("No secret.");

        writeFile("data/webhook-secret", MockReceiver.SECRET + "\n");
        assertThat(runAgainstReceiver("trigger", "invoice.paid").exitCode()).isZero();

        environment.put("CAURIL_WEBHOOK_SECRET_FILE", writeFile("named", "hunter2"));
        assertThat(runAgainstReceiver("trigger", "invoice.paid").err())
                .contains("not the one in " + directory.resolve("named"));

        environment.put("CAURIL_WEBHOOK_SECRET", "hunter2");
        assertThat(runAgainstReceiver("trigger", "invoice.paid").err())
                .contains("not the one in CAURIL_WEBHOOK_SECRET.");

        String windowsFile = writeFile("option", "\uFEFF" + MockReceiver.SECRET + "\r\nnext\r\n");
        assertThat(runAgainstReceiver("trigger", "invoice.paid", "--secret-file", windowsFile)
                        .exitCode())
                .isZero();
    }
}
