package cauril.webhooks.internal.receive;

import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.json.Envelope;
import cauril.webhooks.internal.json.EventBody;
import cauril.webhooks.internal.json.MalformedEventException;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.internal.telemetry.RejectionCause;
import cauril.webhooks.internal.telemetry.RequestOutcome;
import cauril.webhooks.internal.text.LogSanitizer;
import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.tracing.ReceiveSpan;
import cauril.webhooks.internal.tracing.Tracing;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;

/// Parses the envelope of a verified request, waits for the commit of its event, and responds.
public final class WebhookServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;
    private static final WebhookResponse NOT_VERIFIED = new WebhookResponse(
            RequestOutcome.BAD_SIGNATURE,
            RejectionCause.FILTER_INTERFERENCE,
            "the request did not pass through the signature filter");

    private final transient RateLimitedLogger log = new RateLimitedLogger(WebhookServlet.class);
    private final transient Supplier<Optional<GroupCommitWriter>> commitWriter;
    private final transient ResponseWriter responseWriter;
    private final transient TimeSource timeSource;
    private final transient Supplier<Tracing> tracing;

    /// Creates a servlet that responds 503 until there is a writer.
    ///
    /// @param commitWriter supplies an empty value until the application has started
    public WebhookServlet(
            Supplier<Optional<GroupCommitWriter>> commitWriter,
            Supplier<Tracing> tracing,
            ResponseWriter responseWriter,
            TimeSource timeSource) {
        this.commitWriter = commitWriter;
        this.tracing = tracing;
        this.responseWriter = responseWriter;
        this.timeSource = timeSource;
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse httpResponse) throws IOException {
        VerifiedRequest verified = VerifiedRequest.findIn(request);
        if (verified == null) {
            responseWriter.sendResponse(null, NOT_VERIFIED, httpResponse, timeSource.getNanos());
        } else {
            verified.markHandledByServlet();
            responseWriter.sendResponse(
                    verified.getAccount(), storeEvent(verified, httpResponse), httpResponse, verified.getStartNanos());
        }
    }

    private WebhookResponse storeEvent(VerifiedRequest request, HttpServletResponse httpResponse) {
        Envelope envelope;
        try {
            envelope = new EventBody(request.getBody()).parseEnvelope();
        } catch (MalformedEventException e) {
            return ContentEncodings.isEncoded(request)
                    ? new WebhookResponse(
                            RequestOutcome.BAD_BODY,
                            RejectionCause.CONTENT_ENCODING,
                            e.getMessage() + "; " + ContentEncodings.describeEncoding(request))
                    : new WebhookResponse(
                            RequestOutcome.BAD_BODY, RejectionCause.INVALID_EVENT, String.valueOf(e.getMessage()));
        }
        String unsignedId = request.getHeader("Cauril-Event-Id");
        if (unsignedId != null && !unsignedId.equals(envelope.id())) {
            log.warn(() ->
                    "Cauril-Event-Id is " + LogSanitizer.sanitize(unsignedId) + ", but the signed body has the id "
                            + LogSanitizer.sanitize(envelope.id()) + ". The id of the body is used.");
        }
        Account account = request.getAccount();
        Mode mode = account.mode();
        boolean skipped = !mode.matchesLivemode(envelope.livemode());
        WebhookResponse response = commitEvent(request, envelope, skipped);
        if (skipped && response.isSuccessful()) {
            httpResponse.setHeader("Cauril-Skipped", "mode=" + mode.toExternalName());
        }
        if (response.outcome() == RequestOutcome.SKIPPED) {
            log.warn(() -> "Stored " + LogSanitizer.sanitize(envelope.id())
                    + ResponseWriter.describeAccount(account.name()) + " as skipped: livemode is "
                    + envelope.livemode() + ", and " + account.getSettingName("mode") + " is " + mode.toExternalName()
                    + ". No observer will be called.");
        } else if (response.outcome() == RequestOutcome.CONFLICT) {
            log.warn(() -> "Received the duplicate id " + LogSanitizer.sanitize(envelope.id())
                    + ResponseWriter.describeAccount(account.name())
                    + " with a different body. The first body is kept.");
        }
        return response;
    }

    private WebhookResponse commitEvent(VerifiedRequest request, Envelope envelope, boolean skipped) {
        String accountName = request.getAccount().name();
        ReceiveSpan span = tracing.get().startReceiveSpan(accountName, envelope, request::getHeader);
        IncomingEvent event =
                new IncomingEvent(envelope, request.getBody(), skipped, accountName, span.getTraceParent());
        WebhookResponse response = commitWriter
                .get()
                .map(writer -> writer.commitEvent(event, request.getVerifiedNanos()))
                .orElse(GroupCommitWriter.NOT_INITIALIZED);
        span.endWithOutcome(response.outcome());
        return response;
    }
}
