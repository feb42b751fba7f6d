package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Job;
import cauril.webhooks.internal.admin.http.Messages;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Why an attempt failed, with the root cause first.
///
/// @param message the root cause's message, or else the description of the cause
/// @param source the description of the cause, unless `message` is that
record Failure(String message, @Nullable String source) {
    /// The first line of a formatted throwable, with a message.
    private static final Pattern THROWABLE_LINE = Pattern.compile("(?:[\\w$]++\\.)++[\\w$]++: (.+)");

    private static final String CAUSE_PREFIX = "Caused by: ";

    /// The beginnings of the causes that are not exceptions. Each has a text under `cause_` and its words.
    private static final List<String> TRANSLATED_CAUSES =
            List.of("timed out", "node lost", "node stopped", "marked for rollback", "transaction left open");

    /// Returns null if `cause` is null.
    ///
    /// @param error an attempt's error text or its first line; null if it was erased
    static @Nullable Failure create(Messages messages, @Nullable String cause, @Nullable String error) {
        if (cause == null) {
            return null;
        }
        String description = describeCause(messages, cause);
        return findRootMessage(cause, Objects.requireNonNullElse(error, ""))
                .map(message -> new Failure(message, description))
                .orElseGet(() -> new Failure(description, null));
    }

    static @Nullable Failure create(Messages messages, Job job) {
        return create(messages, job.cause(), job.errorMessage());
    }

    /// Translates `cause`, and removes its package names.
    static String describeCause(Messages messages, String cause) {
        String[] parts =
                cause.replaceAll("\\b(?:[a-z_][a-z0-9_]*+\\.)++(?=[A-Z])", "").split(" in ", 2);
        String description = TRANSLATED_CAUSES.stream()
                .filter(parts[0]::startsWith)
                .findFirst()
                .map(known -> messages.formatMessage("cause_" + known.replace(' ', '_')))
                .orElse(parts[0]);
        return parts.length == 1 ? description : messages.formatMessage("cause_location", description, parts[1]);
    }

    /// An error text starts with its root cause, except that version 0.1.0 stored the outermost throwable first.
    private static Optional<String> findRootMessage(String cause, String error) {
        String rootPrefix = CAUSE_PREFIX + cause.split(" ", 2)[0] + ":";
        return error.lines()
                .filter(line -> line.startsWith(rootPrefix))
                .reduce((_, last) -> last)
                .map(line -> line.substring(CAUSE_PREFIX.length()))
                .or(() -> error.lines().findFirst())
                .map(THROWABLE_LINE::matcher)
                .filter(Matcher::matches)
                .map(matcher -> matcher.group(1));
    }
}
