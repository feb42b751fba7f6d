package cauril.webhooks.internal.worker;

import cauril.webhooks.DoNotRetryException;
import cauril.webhooks.internal.telemetry.StackTraces;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Describes why an attempt did not commit.
///
/// @param cause groups similar failures, and contains no event data
/// @param detail is stored for operators, who are authorized to see payer data; its first line is a summary
/// @param logDetail is `detail` without exception messages, which may quote the event body
public record AttemptFailure(Kind kind, String cause, String detail, String logDetail) {
    public enum Kind {
        RETRYABLE,
        /// An observer threw [DoNotRetryException].
        NON_RETRYABLE,
        /// An observer timed out waiting for a second connection.
        POOL_EXHAUSTED
    }

    // The servers have no specific exception type or error code for these two errors.
    private static final Pattern SECOND_DATASOURCE_MESSAGE =
            Pattern.compile("already has 1 non-XA Resource|IJ000461|ARJUNA012140");
    private static final Pattern POOL_TIMEOUT_MESSAGE =
            Pattern.compile("In-use connections equal max-pool-size|IJ000655");

    /// `cause` names the first stack frame whose class name has none of these prefixes.
    private static final List<String> FRAMEWORK_PREFIXES = List.of(
            "java.",
            "jdk.",
            "sun.",
            "jakarta.",
            "com.sun.",
            "com.arjuna.",
            "org.eclipse.",
            "org.hibernate.",
            "org.jboss.",
            "org.wildfly.",
            "org.glassfish.",
            "fish.payara.",
            "org.postgresql.",
            "org.mariadb.",
            "com.mysql.",
            "org.hsqldb.",
            "cauril.webhooks.internal.",
            "cauril.webhooks.DataObject");

    /// Creates a retryable failure. `detail` is logged, so it must contain no payer data.
    static AttemptFailure of(String cause, String detail) {
        return new AttemptFailure(Kind.RETRYABLE, cause, detail, detail);
    }

    static AttemptFailure of(Throwable thrown) {
        String detail = StackTraces.formatWithMessages(thrown);
        String hint = "";
        Kind kind = Kind.RETRYABLE;
        if (StackTraces.getCauseChain(thrown).stream().anyMatch(DoNotRetryException.class::isInstance)) {
            kind = Kind.NON_RETRYABLE;
        } else if (SECOND_DATASOURCE_MESSAGE.matcher(detail).find()) {
            hint = "An observer used a second datasource, and two non-XA datasources cannot share a transaction."
                    + " Set cauril.webhook.datasource to the datasource of your entities.\n";
        } else if (POOL_TIMEOUT_MESSAGE.matcher(detail).find()) {
            kind = Kind.POOL_EXHAUSTED;
            hint = "The connection pool is too small for observers that use a second connection, as REQUIRES_NEW does."
                    + " Increase max-pool-size, or decrease cauril.webhook.workers.\n";
        }
        String summary = StackTraces.formatSummary(StackTraces.getRootCause(thrown));
        return new AttemptFailure(
                        kind, formatCause(thrown), summary + "\n" + detail, StackTraces.formatWithoutMessages(thrown))
                .withExplanation(hint);
    }

    /// Returns the class name of the root cause, or a constant if there is no exception.
    String getErrorType() {
        return cause.split(" in ", 2)[0];
    }

    /// Returns a copy whose details have the lines of `text` after the summary. `text` must contain no payer data.
    AttemptFailure withExplanation(String text) {
        String[] parts = detail.split("\n", 2);
        String explainedDetail = parts[0] + "\n" + text + (parts.length == 2 ? parts[1] : "");
        return new AttemptFailure(kind, cause, explainedDetail.strip(), text + logDetail);
    }

    /// Returns a copy whose details end with those of `other`.
    AttemptFailure withAdditionalFailure(@Nullable AttemptFailure other) {
        return other == null
                ? this
                : new AttemptFailure(kind, cause, detail + "\n" + other.detail, logDetail + "\n" + other.logDetail);
    }

    private static String formatCause(Throwable thrown) {
        Throwable rootCause = StackTraces.getRootCause(thrown);
        return rootCause.getClass().getName()
                + Arrays.stream(rootCause.getStackTrace())
                        .filter(frame -> FRAMEWORK_PREFIXES.stream().noneMatch(frame.getClassName()::startsWith))
                        .findFirst()
                        .map(frame -> " in " + frame.getClassName() + "." + frame.getMethodName())
                        .orElse("");
    }
}
