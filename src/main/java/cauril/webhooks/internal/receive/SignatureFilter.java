package cauril.webhooks.internal.receive;

import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.config.Accounts;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.internal.telemetry.RejectionCause;
import cauril.webhooks.internal.telemetry.RequestListener;
import cauril.webhooks.internal.telemetry.RequestOutcome;
import cauril.webhooks.internal.telemetry.SecretLabel;
import cauril.webhooks.internal.telemetry.StackTraces;
import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.signature.Cause;
import cauril.webhooks.signature.Verdict;
import cauril.webhooks.signature.Verifier;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.util.Collections;
import java.util.Enumeration;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/// Passes a request on only if its raw body is within the size limit and has a valid signature of its account. It
/// runs before the host application's filters.
public final class SignatureFilter implements Filter {
    private static final WebhookResponse UNKNOWN_ACCOUNT = new WebhookResponse(
            RequestOutcome.UNKNOWN_ACCOUNT,
            RejectionCause.UNKNOWN_ACCOUNT,
            "no account has this path; check the URL and cauril.webhook.accounts");
    private static final WebhookResponse METHOD_NOT_ALLOWED =
            new WebhookResponse(RequestOutcome.WRONG_METHOD, RejectionCause.WRONG_METHOD, "only POST is allowed");
    private static final WebhookResponse BODY_INCOMPLETE = new WebhookResponse(
            RequestOutcome.BAD_BODY, RejectionCause.BODY_INCOMPLETE, "the request body is incomplete");
    private static final WebhookResponse BODY_CONSUMED = WebhookResponse.ofUnavailable(
            RejectionCause.FILTER_INTERFERENCE,
            "the body was truncated, or a filter of the application read it before the signature filter;"
                    + " order that filter after cauril-signature, or exclude this path from it");

    private final RateLimitedLogger log = new RateLimitedLogger(SignatureFilter.class);
    private final Settings.Endpoint settings;
    private final AccountPaths accountPaths;
    private final Verifier verifier;
    private final SignatureDiagnoser diagnoser;
    private final Semaphore memoryBudget;
    private final ReadTimeoutMonitor readTimeoutMonitor;
    private final ResponseWriter responseWriter;
    private final RequestListener requestListener;
    private final TimeSource timeSource;

    /// Creates a filter with its own memory budget for large bodies.
    ///
    /// @param clock the wall clock that signature timestamps are compared with
    public SignatureFilter(
            Settings.Endpoint settings,
            Accounts accounts,
            Clock clock,
            ReadTimeoutMonitor readTimeoutMonitor,
            ResponseWriter responseWriter,
            RequestListener requestListener,
            TimeSource timeSource) {
        this.settings = settings;
        this.verifier = new Verifier(settings.tolerance(), clock);
        this.accountPaths = new AccountPaths(accounts);
        this.diagnoser = new SignatureDiagnoser(verifier, accounts);
        this.memoryBudget = RequestBodyReader.createMemoryBudget(settings.maxBodyBytes());
        this.readTimeoutMonitor = readTimeoutMonitor;
        this.responseWriter = responseWriter;
        this.requestListener = requestListener;
        this.timeSource = timeSource;
    }

    @Override
    public void doFilter(ServletRequest servletRequest, ServletResponse servletResponse, FilterChain chain)
            throws IOException, ServletException {
        long startNanos = timeSource.getNanos();
        HttpServletRequest request = (HttpServletRequest) servletRequest;
        HttpServletResponse httpResponse = (HttpServletResponse) servletResponse;
        Account account = accountPaths.findAccount(request);
        try (RequestBodyReader bodyReader = new RequestBodyReader(settings.maxBodyBytes(), memoryBudget)) {
            if (account == null) {
                throw new RequestRejectedException(UNKNOWN_ACCOUNT);
            }
            if (!request.getMethod().equals("POST")) {
                throw new RequestRejectedException(METHOD_NOT_ALLOWED);
            }
            bodyReader.verifyLength(request.getContentLengthLong());
            String header = getSignatureHeader(request);
            byte[] body = readBody(request, bodyReader);
            switch (verifier.verify(header, body, account.secrets().get())) {
                case Verdict.Valid(boolean byPreviousSecret, int secretIndex) -> {
                    requestListener.onSecretMatch(account.name(), new SecretLabel(byPreviousSecret, secretIndex));
                    continueChain(
                            new VerifiedRequest(
                                    request, httpResponse, account, body, startNanos, timeSource.getNanos()),
                            httpResponse,
                            chain);
                }
                case Verdict.Refused rejection
                when rejection.cause() == Cause.WRONG && ContentEncodings.isEncoded(request) ->
                    responseWriter.sendResponse(
                            account,
                            new WebhookResponse(
                                    RequestOutcome.BAD_SIGNATURE,
                                    RejectionCause.CONTENT_ENCODING,
                                    "signature wrong: " + ContentEncodings.describeEncoding(request)),
                            httpResponse,
                            startNanos);
                case Verdict.Refused(Cause cause, String message) ->
                    responseWriter.sendResponse(
                            account,
                            new WebhookResponse(RequestOutcome.BAD_SIGNATURE, toRejectionCause(cause), message),
                            () -> diagnoser.diagnoseSignature(account, header, body),
                            httpResponse,
                            startNanos);
            }
        } catch (RequestRejectedException e) {
            // Otherwise the server would read the rest of the body in order to reuse the connection.
            httpResponse.setHeader("Connection", "close");
            responseWriter.sendResponse(account, e.getResponse(), httpResponse, startNanos);
        }
    }

    /// Runs the host application's filters and the servlet. If a filter intercepts the request, responds 503.
    private void continueChain(VerifiedRequest request, HttpServletResponse httpResponse, FilterChain chain)
            throws IOException, ServletException {
        // For a filter that bypasses the guard by unwrapping it, and commits the response without setting a status.
        httpResponse.setStatus(HttpServletResponse.SC_SERVICE_UNAVAILABLE);
        GuardedResponse guardedResponse = request.getGuardedResponse();
        String path = request.getServletPath();
        String action;
        try {
            chain.doFilter(request, guardedResponse);
            if (request.isHandledByServlet() || request.isAsyncStarted()) {
                return;
            }
            action = guardedResponse.getDiscardedAction();
        } catch (IOException | ServletException | RuntimeException e) {
            if (request.isHandledByServlet()) {
                throw e;
            }
            log.warn(() -> "A filter of the application failed: " + StackTraces.formatWithoutMessages(e));
            action = "threw " + e.getClass().getName();
        }
        if (!httpResponse.isCommitted()) {
            httpResponse.reset();
        }
        responseWriter.sendResponse(
                request.getAccount(),
                WebhookResponse.ofUnavailable(
                        RejectionCause.FILTER_INTERFERENCE,
                        "a filter of the application " + action + "; exclude " + path + " from that filter"),
                httpResponse,
                request.getStartNanos());
    }

    private byte[] readBody(HttpServletRequest request, RequestBodyReader bodyReader) throws RequestRejectedException {
        long contentLength = request.getContentLengthLong();
        try {
            byte[] body = bodyReader.readBody(request.getInputStream(), contentLength, readTimeoutMonitor);
            if (body.length < contentLength) {
                throw new RequestRejectedException(BODY_CONSUMED);
            }
            return body;
        } catch (IllegalStateException _) {
            throw new RequestRejectedException(BODY_CONSUMED);
        } catch (IOException _) {
            throw new RequestRejectedException(BODY_INCOMPLETE);
        }
    }

    private static RejectionCause toRejectionCause(Cause cause) {
        return switch (cause) {
            case MISSING -> RejectionCause.SIGNATURE_MISSING;
            case MALFORMED -> RejectionCause.SIGNATURE_MALFORMED;
            case OUT_OF_TOLERANCE -> RejectionCause.TIMESTAMP_OUT_OF_TOLERANCE;
            case WRONG -> RejectionCause.SIGNATURE_MISMATCH;
        };
    }

    /// A proxy may split the header at its commas into several header lines.
    private static @Nullable String getSignatureHeader(HttpServletRequest request) {
        Enumeration<String> values = request.getHeaders("Cauril-Signature");
        return values == null || !values.hasMoreElements() ? null : String.join(",", Collections.list(values));
    }
}
