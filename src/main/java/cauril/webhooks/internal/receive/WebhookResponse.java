package cauril.webhooks.internal.receive;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.internal.telemetry.RejectionCause;
import cauril.webhooks.internal.telemetry.RequestOutcome;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// A response of the webhook endpoint: a status and one line of plain text.
///
/// @param cause null if the status is 200
record WebhookResponse(RequestOutcome outcome, @Nullable RejectionCause cause, String message) {
    /// Creates a successful response.
    WebhookResponse(RequestOutcome outcome, String message) {
        this(outcome, null, message);
    }

    static WebhookResponse ofUnavailable(String reason) {
        return ofUnavailable(RejectionCause.NOT_STORED, reason);
    }

    static WebhookResponse ofUnavailable(RejectionCause cause, String reason) {
        return new WebhookResponse(RequestOutcome.UNAVAILABLE, cause, "not stored: " + reason + "; retry the request");
    }

    boolean isSuccessful() {
        return outcome.getStatusCode() == HttpServletResponse.SC_OK;
    }

    // It does not call sendError, which would render the host application's error page.
    void writeTo(HttpServletResponse httpResponse) throws IOException {
        if (httpResponse.isCommitted()) {
            return;
        }
        byte[] body = (message + "\n").getBytes(UTF_8);
        httpResponse.setStatus(outcome.getStatusCode());
        switch (outcome) {
            case WRONG_METHOD -> httpResponse.setHeader("Allow", "POST");
            case UNAVAILABLE -> httpResponse.setHeader("Retry-After", "5");
            default -> {}
        }
        httpResponse.setContentType("text/plain;charset=UTF-8");
        httpResponse.setContentLength(body.length);
        httpResponse.getOutputStream().write(body);
    }
}
