package cauril.webhooks.cli;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.testing.MockReceiver;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class CheckCommandTest extends CommandTestBase {
    private final MockReceiver.RequestHandler conformingHandler =
            MockReceiver.createConformingHandler(Duration.ofMinutes(5));

    @Test
    void conformingReceiverPassesAndReceivesOnlyTestEvents() {
        CommandResult result = runCommand("check", receiver.getUrl().toString(), "--fast=1m");

        assertThat(result.exitCode()).isZero();
        assertThat(result.out().lines()).hasSize(10).allMatch(line -> line.startsWith("ok"));
        assertThat(receiver.getRequests())
                .noneMatch(request -> request.parseEnvelope().livemode());
    }

    @Test
    void receiverThatVerifiesNothingFailsEveryRejectionRule() {
        receiver.setHandler(request -> request.sendResponse(200, "OK"));

        assertThat(findFailedRules("1m")).hasSize(6).allMatch(rule -> rule.startsWith("rejects"));
    }

    @Test
    void receiverThatIgnoresTimestampFailsOnlyTimestampRules() {
        receiver.setHandler(MockReceiver.createConformingHandler(Duration.ofDays(1)));

        assertThat(findFailedRules("1m"))
                .containsExactly("rejects a timestamp 6 minutes old", "rejects a timestamp 6 minutes ahead");
    }

    @Test
    void receiverThatRejectsDuplicatesFailsOnlyDuplicateRule() {
        Set<String> receivedIds = ConcurrentHashMap.newKeySet();
        receiver.setHandler(request -> {
            if (receivedIds.add(request.parseEnvelope().id())) {
                conformingHandler.handle(request);
            } else {
                request.sendResponse(409, "conflict");
            }
        });

        assertThat(findFailedRules("1m")).containsExactly("accepts a duplicate");
    }

    @Test
    void serverErrorIsNotARejectionAndReserializationIsDetected() {
        receiver.setHandler(request -> {
            if (!request.getHeaders().containsKey("Cauril-Signature")) {
                request.sendResponse(500, "NullPointerException");
            } else if (request.getBodyText().contains("\n")) {
                request.sendResponse(400, "bad signature");
            } else {
                conformingHandler.handle(request);
            }
        });

        assertThat(findFailedRules("1m")).containsExactly("verifies the raw bytes", "rejects a missing signature");
    }

    @Test
    void slowReceiverFailsOnlyResponseTimeRule() {
        receiver.setHandler(request -> {
            Thread.sleep(15);
            conformingHandler.handle(request);
        });

        assertThat(findFailedRules("10ms")).containsExactly("responds within 10 ms");
    }

    @Test
    void receiverThatRejectsEverythingPassesNoRejectionRule() {
        environment.put("CAURIL_WEBHOOK_SECRET", "other");

        assertThat(runCommand("check", receiver.getUrl().toString()).out())
                .contains("FAIL  accepts a valid")
                .doesNotContain("rejects");
    }

    private List<String> findFailedRules(String responseTimeLimit) {
        CommandResult result = runCommand("check", receiver.getUrl().toString(), "--fast", responseTimeLimit);
        assertThat(result.exitCode()).isEqualTo(ExitCodes.FAILED);
        return result.out()
                .lines()
                .filter(line -> line.startsWith("FAIL"))
                .map(line -> line.split(" {2,}", -1)[1])
                .toList();
    }
}
