package cauril.webhooks.internal.admin.http;

import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.internal.text.ExternalName;
import cauril.webhooks.internal.text.LogSanitizer;
import jakarta.servlet.http.HttpServletResponse;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Ends an admin request with an HTTP status. [Messages] has its text under the key `error_{errorCode}`.
///
/// The API returns `errorCode` as `error`, so clients depend on its spelling.
public final class HttpStatusException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int SC_TOO_MANY_REQUESTS = 429;
    private static final int MAX_LIST_LENGTH = 50;

    private final int status;
    private final String errorCode;
    private final String[] messageArguments;
    private @Nullable String apiMessage;

    public HttpStatusException(int status, String errorCode, String... messageArguments) {
        super(errorCode, null, false, false);
        this.status = status;
        this.errorCode = errorCode;
        this.messageArguments = messageArguments;
    }

    public HttpStatusException(int status, InboxException cause) {
        this(
                status,
                ExternalName.format(cause.getReason()),
                cause.getArguments().toArray(String[]::new));
        apiMessage = cause.getMessage();
    }

    public static HttpStatusException of(InboxException exception) {
        int status = switch (exception.getReason()) {
            case NO_SUCH_EVENT, NO_SUCH_GROUP -> HttpServletResponse.SC_NOT_FOUND;
            case NO_SUCH_ACCOUNT, NO_SUCH_TYPE, REPLAY_STATE, DISMISS_STATE, BACKFILL_QUERY, INVALID_ID ->
                HttpServletResponse.SC_BAD_REQUEST;
            case NO_SUCH_JOB,
                    AMBIGUOUS_ID,
                    CHANGED,
                    RUNNING,
                    NO_BODY,
                    OTHER_MODE,
                    ALREADY_DONE,
                    NOT_FAILED,
                    NOT_FINISHED,
                    PREREQUISITE,
                    ALL_PAUSED,
                    GROUP_IN_USE -> HttpServletResponse.SC_CONFLICT;
            case NO_DATABASE, BUSY -> HttpServletResponse.SC_SERVICE_UNAVAILABLE;
        };
        return new HttpStatusException(status, exception);
    }

    public static HttpStatusException badRequest(String errorCode, String... messageArguments) {
        return new HttpStatusException(HttpServletResponse.SC_BAD_REQUEST, errorCode, messageArguments);
    }

    public static HttpStatusException conflict(String errorCode) {
        return new HttpStatusException(HttpServletResponse.SC_CONFLICT, errorCode);
    }

    public static HttpStatusException serviceUnavailable(String errorCode) {
        return new HttpStatusException(HttpServletResponse.SC_SERVICE_UNAVAILABLE, errorCode);
    }

    public static HttpStatusException noSuchPath() {
        return new HttpStatusException(HttpServletResponse.SC_NOT_FOUND, "no_such_path");
    }

    static HttpStatusException tooManyRequests(String errorCode) {
        return new HttpStatusException(SC_TOO_MANY_REQUESTS, errorCode);
    }

    public int getStatus() {
        return status;
    }

    public String getErrorCode() {
        return errorCode;
    }

    /// Returns whether the same request may succeed after a short delay.
    public boolean isRetryable() {
        return status == SC_TOO_MANY_REQUESTS || status == HttpServletResponse.SC_SERVICE_UNAVAILABLE;
    }

    /// Returns the English text for programs. It names parameters where the console's text names buttons.
    public String formatApiMessage() {
        return apiMessage == null ? formatMessage(Messages.ENGLISH) : sanitizeText(apiMessage);
    }

    public String formatMessage(Messages messages) {
        return messages.formatMessage(
                "error_" + errorCode,
                Stream.of(messageArguments)
                        .map(HttpStatusException::sanitizeText)
                        .toArray());
    }

    /// `text` may contain a list of known names that is longer than the sanitizer's limit.
    private static String sanitizeText(String text) {
        return Stream.of(text.split(", ", MAX_LIST_LENGTH))
                .map(LogSanitizer::sanitize)
                .collect(Collectors.joining(", "));
    }
}
