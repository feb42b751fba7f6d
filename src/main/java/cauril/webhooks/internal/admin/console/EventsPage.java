package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.EventSummary;
import cauril.webhooks.inbox.Page;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.admin.http.QueryParameters;
import cauril.webhooks.internal.store.search.EventFinder;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The events that match the filters in the URL: a table, or a timeline if they are related to one id.
///
/// @param problems the events of `timeline` that need attention
/// @param emptyMessage null if the page has events
record EventsPage(
        String title,
        @Nullable String searchedId,
        String matchCount,
        List<Button> buttons,
        List<Chip> chips,
        FilterForm form,
        List<EventRow> events,
        List<EventRow> timeline,
        List<EventRow> problems,
        @Nullable String emptyMessage,
        Pagination pagination)
        implements PageModel {

    /// A shorter timeline shows its failures on the first screen anyway.
    private static final int MIN_TIMELINE_LENGTH_FOR_PROBLEMS = 6;

    private static final int MAX_PROBLEM_COUNT = 5;

    /// An active filter.
    record Chip(ScopeItem item, String removeUrl) {}

    static EventsPage load(PageContext context) {
        QueryParameters filters = context.query().retainFilters().without("cursor");
        EventQuery query = context.query().toEventQuery();
        Page<EventSummary> page = context.inbox().findEvents(query);
        List<EventRow> rows = EventRow.createRows(context, page.items());
        String id = query.relatedId() == null ? query.objectId() : query.relatedId();
        List<ScopeItem> scope = ScopeItem.createItems(context, filters);
        Long newerCursor = query.cursor() == null
                ? null
                : context.inbox().findNewerCursor(query).orElse(null);
        return new EventsPage(
                id == null ? context.formatMessage("events") : context.formatMessage("related_title", id),
                id,
                formatMatchCount(context, filters.toEventQuery()),
                rows.isEmpty() ? List.of() : MatchingEventsCommand.createButtons(context, filters),
                scope.stream()
                        .map(item -> new Chip(
                                item,
                                FilterForm.toFormQuery(filters)
                                        .without(item.name())
                                        .toUrl("/events")))
                        .toList(),
                FilterForm.create(context, filters, Set.of("state", "group", "account", "since", "until")),
                id == null ? rows : List.of(),
                id == null ? List.of() : EventRow.sortAsTimeline(rows.stream()),
                id == null || rows.size() < MIN_TIMELINE_LENGTH_FOR_PROBLEMS
                        ? List.of()
                        : rows.stream()
                                .filter(row -> row.status().needsAttention())
                                .limit(MAX_PROBLEM_COUNT)
                                .toList(),
                rows.isEmpty() ? formatEmptyMessage(context, id, scope) : null,
                Pagination.create("/events", filters, newerCursor, page.nextCursor()));
    }

    static String formatMatchCount(PageContext context, EventQuery query) {
        Messages messages = context.messages();
        if (query.equals(EventQuery.all())) {
            return messages.formatPlural("events", context.inbox().countAllEvents());
        }
        long count = context.inbox().countEvents(query);
        return count > EventFinder.MAX_COUNT
                ? messages.formatMessage("events_many", messages.formatNumber(EventFinder.MAX_COUNT) + "+")
                : messages.formatPlural("events", count);
    }

    @Override
    public @Nullable String getSearchText() {
        return searchedId;
    }

    private static String formatEmptyMessage(PageContext context, @Nullable String id, List<ScopeItem> scope) {
        if (scope.isEmpty()) {
            return context.formatMessage(
                    context.inbox().countAllEvents() == 0 ? "no_events" : "no_events_in_selection");
        }
        if (id != null && scope.size() == 1) {
            return context.formatMessage("no_events_for_id", id);
        }
        return context.formatMessage(
                "no_matching_events",
                scope.stream().map(item -> item.label() + ": " + item.value()).collect(Collectors.joining("; ")));
    }
}
