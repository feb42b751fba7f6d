package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.Conflict;
import cauril.webhooks.inbox.EventDetails;
import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.EventSummary;
import cauril.webhooks.inbox.EventTarget;
import cauril.webhooks.inbox.Page;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One event with its jobs, body, related events and history.
///
/// @param jobs those that need attention are first
/// @param description shown, with `buttons`, only if there is no job
/// @param timelineLinkLabel null if `timeline` has all related events
record EventPage(
        String title,
        EventRow event,
        List<JobCard> jobs,
        String description,
        List<Button> buttons,
        List<Conflict> conflicts,
        BodySection body,
        List<EventRow> timeline,
        @Nullable String timelineLinkLabel,
        List<ActionRow> actions)
        implements PageModel {

    /// A larger body is available only as a download.
    private static final int MAX_DISPLAYED_BODY_BYTES = 256 << 10;

    private static final int MAX_TIMELINE_LENGTH = 10;

    /// @param text null if the body is not stored or exceeds [#MAX_DISPLAYED_BODY_BYTES]
    record BodySection(@Nullable String text, @Nullable String downloadUrl, List<Button> buttons) {}

    static EventPage load(PageContext context) {
        EventDetails details = context.getRequestedEvent();
        EventSummary event = details.summary();
        EventRow row = EventRow.create(context, event, true);
        EventCommand.ButtonFactory buttonFactory = new EventCommand.ButtonFactory(context, details);
        String objectId = event.objectId();
        List<EventRow> timeline = List.of();
        String timelineLinkLabel = null;
        if (objectId != null) {
            EventQuery related = EventQuery.all().withRelatedId(objectId).withAccount(event.account());
            Page<EventSummary> newest = context.inbox().findEvents(related.withLimit(MAX_TIMELINE_LENGTH));
            Stream<EventRow> otherRows = EventRow.createRows(context, newest.items()).stream()
                    .filter(other -> other.summary().seq() != event.seq());
            timeline = EventRow.sortAsTimeline(Stream.concat(Stream.of(row), otherRows));
            if (newest.nextCursor() != null) {
                timelineLinkLabel =
                        context.formatMessage("show_all_events", EventsPage.formatMatchCount(context, related));
            }
        }
        return new EventPage(
                event.id(),
                row,
                event.jobs().stream()
                        .sorted(Status.JOB_ORDER)
                        .map(job -> JobCard.create(context, details, job, buttonFactory.createJobButtons(job.group())))
                        .toList(),
                row.status().formatText(context.messages(), "status_description_", ""),
                event.observed() || event.state() == EventState.DONE ? List.of() : buttonFactory.createJobButtons(null),
                details.conflicts(),
                loadBody(context, event, buttonFactory.createButtons(null, Action.Kind.ERASE)),
                timeline,
                timelineLinkLabel,
                details.actions().reversed().stream()
                        .map(action -> ActionRow.create(context, action).withoutEventLink())
                        .toList());
    }

    private static BodySection loadBody(PageContext context, EventSummary event, List<Button> buttons) {
        if (!event.hasBody()) {
            return new BodySection(null, null, List.of());
        }
        byte[] body = context.inbox().getBody(EventTarget.of(event));
        return new BodySection(
                body.length > MAX_DISPLAYED_BODY_BYTES ? null : JsonPrettyPrinter.formatBody(body),
                EventRow.createEventQuery(event).toUrl("/body"),
                buttons);
    }
}
