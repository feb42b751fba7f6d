package cauril.webhooks.cli.output;

import cauril.webhooks.internal.text.LogSanitizer;
import cauril.webhooks.testing.Reply;
import java.net.URI;
import java.util.Optional;

/// Messages that state the probable cause and the fix when a request does not reach an observer.
public final class Hints {
    public static final String UNEXPECTED_RESPONSE = "The response is not from cauril-webhooks. If it is a login page,"
            + " Cauril would treat the event as delivered and the event would be lost: exclude the path from"
            + " authentication. If it is from another receiver, use --any-receiver.";

    private Hints() {}

    public static String formatNoResponseHint(URI url) {
        return "Check that the receiver is running at " + url + ". `mvn -q -Prun` starts one.";
    }

    public static String formatSkippedHint(String receiverMode) {
        return receiverMode.equals("test")
                ? "Skipped: the receiver is in test mode, so no observer runs for a live event."
                        + " Send it with livemode false, or set cauril.webhook.mode to live or any."
                : "Skipped: the receiver is in live mode, so no observer runs for a test event."
                        + " Set cauril.webhook.mode to test or any.";
    }

    /// Returns a hint for a `response` whose status is not 2xx.
    ///
    /// @param secretSource the name of the file or variable that contains the signing secret
    public static Optional<String> findRejectionHint(Reply response, URI url, String secretSource) {
        if (response.status() / 100 == 3) {
            String location = response.headers().firstValue("Location").orElse("an unspecified URL");
            return Optional.of(
                    "A redirect, to " + LogSanitizer.sanitize(location)
                            + ", is not a delivery. Use that URL or, if it is a login page, exclude the path from authentication.");
        }
        if (response.text().startsWith("signature wrong")) {
            return Optional.of("The receiver's secret is not the one in " + secretSource + ".");
        }
        if (response.text().startsWith("signature out of tolerance")) {
            return Optional.of("The clocks of this machine and of the receiver differ.");
        }
        if (response.text().contains("more follows its closing brace")) {
            return Optional.of("If the file has one event per line, use --lines.");
        }
        if (response.status() == 503 && response.text().stripLeading().startsWith("<")) {
            return Optional.of("The response is an HTML page, not from cauril-webhooks. If it is a login page,"
                    + " exclude the path from authentication. Cauril would retry.");
        }
        return Optional.ofNullable(
                switch (response.status()) {
                    case 401, 403 ->
                        "The path may require authentication. Cauril cannot authenticate: exclude the path from it.";
                    case 404, 405 -> "No receiver at " + url + ". Check the context path and cauril.webhook.path.";
                    case 503 -> "The receiver cannot store events now; its log has the cause. Cauril would retry.";
                    default -> null;
                });
    }
}
