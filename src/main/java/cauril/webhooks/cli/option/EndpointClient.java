package cauril.webhooks.cli.option;

import cauril.webhooks.cli.output.ConnectionErrors;
import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.cli.output.Hints;
import cauril.webhooks.cli.output.SendResult;
import cauril.webhooks.testing.Reply;
import cauril.webhooks.testing.TestSender;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/// Signs and sends bodies to one endpoint, and classifies the responses. Thread-safe.
public final class EndpointClient {
    private final URI url;
    private final TestSender sender;
    private final String secretSource;
    private final boolean anyReceiver;

    EndpointClient(URI url, SecretOptions.ResolvedSecrets secrets, Duration timeout, boolean anyReceiver) {
        this.url = url;
        this.sender = new TestSender(url, secrets.getSigningSecret(), timeout);
        this.secretSource = secrets.source();
        this.anyReceiver = anyReceiver;
    }

    public SendResult sendBody(byte[] body) {
        try {
            return classifyResponse(sender.send(body));
        } catch (UncheckedIOException e) {
            return new SendResult(
                    ExitCodes.NO_RESPONSE,
                    ConnectionErrors.describeError(e),
                    Optional.of(Hints.formatNoResponseHint(url)));
        }
    }

    private SendResult classifyResponse(Reply response) {
        String summary = response.toString();
        if (response.accepted() || response.duplicate() || (anyReceiver && response.acknowledged())) {
            Optional<String> skippedInMode = response.skippedInMode();
            return new SendResult(
                    ExitCodes.OK,
                    skippedInMode.isPresent() ? summary + ", skipped" : summary,
                    skippedInMode.map(Hints::formatSkippedHint));
        }
        if (response.acknowledged()) {
            return new SendResult(ExitCodes.UNEXPECTED_RESPONSE, summary, Optional.of(Hints.UNEXPECTED_RESPONSE));
        }
        return new SendResult(ExitCodes.FAILED, summary, Hints.findRejectionHint(response, url, secretSource));
    }
}
