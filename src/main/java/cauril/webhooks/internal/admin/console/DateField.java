package cauril.webhooks.internal.admin.console;

import cauril.webhooks.internal.admin.http.HttpStatusException;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.admin.http.QueryParameters;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The inputs of the filter `since` or `until`: a date and an optional time, in UTC. Without a time, the range
/// includes the whole day.
record DateField(
        String name,
        String label,
        @Nullable LocalDate date,
        @Nullable LocalTime time) {
    static final List<String> NAMES = List.of("since", "until");

    static DateField create(Messages messages, String name, @Nullable Instant value) {
        String label = messages.formatMessage("field_" + name);
        if (value == null) {
            return new DateField(name, label, null, null);
        }
        LocalDateTime dateTime = LocalDateTime.ofInstant(value.truncatedTo(ChronoUnit.MILLIS), ZoneOffset.UTC);
        return dateTime.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? new DateField(name, label, dateTime.toLocalDate().minusDays(getDayOffset(name)), null)
                : new DateField(name, label, dateTime.toLocalDate(), dateTime.toLocalTime());
    }

    /// Replaces the parameters `{name}_date` and `{name}_time` with `name`. A time without a date is on `today`.
    static QueryParameters mergeInputs(QueryParameters query, String name, LocalDate today) {
        Optional<String> dateText = query.findText(name + "_date");
        Optional<String> timeText = query.findText(name + "_time");
        if (dateText.isEmpty() && timeText.isEmpty()) {
            return query;
        }
        try {
            LocalDate date = dateText.map(LocalDate::parse).orElse(today);
            LocalDateTime dateTime = timeText.map(text -> date.atTime(LocalTime.parse(text)))
                    .orElseGet(() -> date.plusDays(getDayOffset(name)).atStartOfDay());
            return query.without(name + "_date").without(name + "_time").with(name, dateTime.toInstant(ZoneOffset.UTC));
        } catch (DateTimeException _) {
            throw HttpStatusException.badRequest(
                    "bad_time", name, (dateText.orElse("") + " " + timeText.orElse("")).strip());
        }
    }

    /// `until` is exclusive, so a whole day ends at the start of the next one.
    private static int getDayOffset(String name) {
        return name.equals("until") ? 1 : 0;
    }
}
