package cauril.webhooks.internal.receive;

import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.telemetry.Diagnosis;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.internal.telemetry.RejectionCause;
import cauril.webhooks.internal.telemetry.RequestListener;
import cauril.webhooks.internal.time.TimeSource;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Sends webhook responses and reports them. Diagnoses and log lines are rate-limited, so a flood of rejected requests
/// is cheap.
public final class ResponseWriter {
    private static final long DIAGNOSIS_INTERVAL_NANOS = Duration.ofMillis(500).toNanos();

    private record RateLimitKey(@Nullable String accountName, RejectionCause cause) {}

    private final RateLimitedLogger log = new RateLimitedLogger(ResponseWriter.class);
    private final ConcurrentMap<RateLimitKey, Long> lastDiagnosisNanosByKey = new ConcurrentHashMap<>();
    private final RequestListener listener;
    private final TimeSource timeSource;

    public ResponseWriter(RequestListener listener, TimeSource timeSource) {
        this.listener = listener;
        this.timeSource = timeSource;
    }

    /// Sends `response`. If it is a rejection, its message is also reported as the diagnosis.
    void sendResponse(
            @Nullable Account account, WebhookResponse response, HttpServletResponse httpResponse, long startNanos)
            throws IOException {
        sendResponse(account, response, () -> new Diagnosis(response.message()), httpResponse, startNanos);
    }

    /// Sends `response`. If it is a rejection, reports `diagnoser`, which is called at most twice per second for
    /// each account and cause.
    void sendResponse(
            @Nullable Account account,
            WebhookResponse response,
            Supplier<Diagnosis> diagnoser,
            HttpServletResponse httpResponse,
            long startNanos)
            throws IOException {
        String accountName = account == null ? null : account.name();
        if (response.cause() != null) {
            var key = new RateLimitKey(accountName, response.cause());
            Diagnosis diagnosis = tryAcquireDiagnosis(key) ? diagnoser.get() : null;
            listener.onRejection(accountName, response.outcome(), response.cause(), diagnosis);
            log.warn(
                    key,
                    () -> "Rejected a webhook request" + describeAccount(accountName) + " with "
                            + response.outcome().getStatusCode() + ": "
                            + (diagnosis == null ? response.message() : diagnosis.text()));
        }
        listener.onResponse(accountName, response.outcome(), timeSource.getNanos() - startNanos);
        response.writeTo(httpResponse);
    }

    /// Returns a phrase for log lines, with a leading space. It is empty unless the account has its own name.
    static String describeAccount(@Nullable String accountName) {
        return accountName == null || accountName.equals(Account.DEFAULT_NAME) ? "" : " of the account " + accountName;
    }

    private boolean tryAcquireDiagnosis(RateLimitKey key) {
        long nowNanos = timeSource.getNanos();
        Long lastNanos = lastDiagnosisNanosByKey.get(key);
        return lastNanos == null
                ? lastDiagnosisNanosByKey.putIfAbsent(key, nowNanos) == null
                : nowNanos - lastNanos >= DIAGNOSIS_INTERVAL_NANOS
                        && lastDiagnosisNanosByKey.replace(key, lastNanos, nowNanos);
    }
}
