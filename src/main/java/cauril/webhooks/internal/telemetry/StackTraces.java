package cauril.webhooks.internal.telemetry;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/// Formats throwables as text of a bounded size.
public final class StackTraces {
    private static final int MAX_CHAIN_LENGTH = 10;
    private static final int MAX_FRAME_COUNT = 25;
    private static final int MAX_MESSAGE_LENGTH = 2000;

    private StackTraces() {}

    /// Returns `thrown` and its causes, outermost first, up to [#MAX_CHAIN_LENGTH] in total.
    public static List<Throwable> getCauseChain(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CHAIN_LENGTH)
                .toList();
    }

    public static Throwable getRootCause(Throwable thrown) {
        return getCauseChain(thrown).getLast();
    }

    /// For operators, who are authorized to see payer data.
    public static String formatWithMessages(Throwable thrown) {
        return formatChain(thrown, StackTraces::formatHeading);
    }

    /// Returns the class name and the first line of the message, which may contain payer data.
    public static String formatSummary(Throwable thrown) {
        return formatHeading(thrown).lines().findFirst().orElseThrow();
    }

    /// For the log, because an exception message may quote the event body.
    public static String formatWithoutMessages(Throwable thrown) {
        return formatChain(thrown, cause -> cause.getClass().getName());
    }

    /// Returns an empty string if `thrown` has no message.
    public static String getTruncatedMessage(Throwable thrown) {
        String message;
        try {
            message = thrown.getMessage();
        } catch (RuntimeException e) {
            return "(getMessage threw " + e.getClass().getName() + ")";
        }
        if (message == null) {
            return "";
        }
        return message.length() > MAX_MESSAGE_LENGTH ? message.substring(0, MAX_MESSAGE_LENGTH) + "..." : message;
    }

    private static String formatHeading(Throwable thrown) {
        String message = getTruncatedMessage(thrown);
        return thrown.getClass().getName() + (message.isEmpty() ? "" : ": " + message);
    }

    private static String formatChain(Throwable thrown, Function<Throwable, String> formatHeading) {
        StringBuilder text = new StringBuilder();
        for (Throwable cause : getCauseChain(thrown)) {
            text.append(text.isEmpty() ? "" : "\nCaused by: ").append(formatHeading.apply(cause));
            StackTraceElement[] frames = cause.getStackTrace();
            for (int i = 0; i < Math.min(frames.length, MAX_FRAME_COUNT); i++) {
                text.append("\n\tat ").append(frames[i]);
            }
            if (frames.length > MAX_FRAME_COUNT) {
                text.append("\n\t... ").append(frames.length - MAX_FRAME_COUNT).append(" more");
            }
        }
        return text.toString();
    }
}
