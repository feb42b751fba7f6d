package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.FailureCause;
import cauril.webhooks.inbox.Job;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.admin.http.QueryParameters;
import java.util.List;
import java.util.Objects;

/// The dead or failing events that have the same cause, with the message of the newest one.
record FailureRow(
        FailureCause cause,
        String eventCount,
        Status status,
        String statusLabel,
        Failure failure,
        String url,
        String newestEventUrl,
        List<Button> buttons) {

    static List<FailureRow> createRows(PageContext context, List<FailureCause> causes) {
        return causes.stream().map(cause -> create(context, cause)).toList();
    }

    private static FailureRow create(PageContext context, FailureCause cause) {
        Messages messages = context.messages();
        Status status = cause.state() == EventState.DEAD ? Status.DEAD : Status.FAILING;
        QueryParameters filters = CountLink.addStatusFilter(QueryParameters.EMPTY, status)
                .with("group", cause.group())
                .with("cause", cause.cause());
        String error = cause.newestEvent().jobs().stream()
                .filter(job -> job.group().equals(cause.group()))
                .findFirst()
                .map(Job::errorMessage)
                .orElse(null);
        return new FailureRow(
                cause,
                messages.formatPlural("events", cause.eventCount()),
                status,
                status.formatText(messages, "status_"),
                Objects.requireNonNull(Failure.create(messages, cause.cause(), error)),
                filters.toUrl("/events"),
                EventRow.createEventQuery(cause.newestEvent()).toUrl("/event"),
                MatchingEventsCommand.createButtons(context, filters));
    }
}
