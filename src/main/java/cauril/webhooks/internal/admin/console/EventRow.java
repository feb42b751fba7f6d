package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.EventSummary;
import cauril.webhooks.inbox.Job;
import cauril.webhooks.internal.admin.http.QueryParameters;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An event as lists and timelines show it. If the request has the parameter `group`, only that group's job counts.
///
/// @param status that of the job that needs the most attention
/// @param unfinishedGroups the groups whose job has `status`, or empty if that is `DONE`
/// @param occurredAt `created_at`, or the time of receipt if the event has none
/// @param current whether the open page is this event's page
record EventRow(
        EventSummary summary,
        Status status,
        String statusLabel,
        String unfinishedGroups,
        @Nullable Failure failure,
        String url,
        String relatedUrl,
        Instant occurredAt,
        boolean current) {

    static EventRow create(PageContext context, EventSummary event, boolean current) {
        Optional<String> group = context.query().findText("group");
        List<Job> jobs = event.jobs().stream()
                .filter(job -> group.map(job.group()::equals).orElse(true))
                .sorted(Status.JOB_ORDER)
                .toList();
        Status statusWithoutJob = event.state() == EventState.DONE ? Status.UNOBSERVED : Status.of(event.state());
        Status status = jobs.isEmpty() ? statusWithoutJob : Status.of(jobs.getFirst());
        return new EventRow(
                event,
                status,
                status.formatText(context.messages(), "status_"),
                jobs.stream()
                        .filter(job -> status != Status.DONE && Status.of(job) == status)
                        .map(Job::group)
                        .collect(Collectors.joining(", ")),
                jobs.isEmpty() ? null : Failure.create(context.messages(), jobs.getFirst()),
                createEventQuery(event).toUrl("/event"),
                QueryParameters.of("related", event.objectId())
                        .with("account", context.hasSeveralAccounts() ? event.account() : null)
                        .toUrl("/events"),
                Objects.requireNonNullElse(event.createdAt(), event.receivedAt()),
                current);
    }

    static List<EventRow> createRows(PageContext context, List<EventSummary> events) {
        return events.stream().map(event -> create(context, event, false)).toList();
    }

    /// Returns `rows` in the order in which their events occurred at Cauril, oldest first.
    static List<EventRow> sortAsTimeline(Stream<EventRow> rows) {
        return rows.sorted(Comparator.comparing(EventRow::occurredAt)
                        .thenComparingLong(row -> row.summary().seq()))
                .toList();
    }

    static QueryParameters createEventQuery(EventSummary event) {
        return QueryParameters.of("id", event.id()).with("account", event.account());
    }
}
