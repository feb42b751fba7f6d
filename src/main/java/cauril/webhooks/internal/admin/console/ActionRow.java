package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.admin.http.QueryParameters;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An entry of the audit log as the console shows it.
///
/// @param eventCount null unless the command applies to many events
/// @param eventUrl null unless the command applies to a single event
record ActionRow(
        Action action,
        String label,
        String userName,
        @Nullable String eventCount,
        @Nullable String eventUrl,
        List<ScopeItem> scope) {

    static ActionRow create(PageContext context, Action action) {
        Messages messages = context.messages();
        QueryParameters scope = getScope(action);
        List<ScopeItem> items = new ArrayList<>(ScopeItem.createItems(context, scope.without("id")));
        String eventCount = null;
        switch (action.kind()) {
            case REPLAY_ALL, DISMISS_ALL, BACKFILL, IMPORT ->
                eventCount = action.finished()
                        ? messages.formatPlural("events", action.eventCount())
                        : messages.formatPlural("events_so_far", action.eventCount());
            case PAUSE, RESUME -> {
                if (action.target().isEmpty()) {
                    items.add(new ScopeItem(
                            "type", messages.formatMessage("filter_type"), messages.formatMessage("all_types")));
                }
            }
            default -> {}
        }
        return new ActionRow(
                action,
                Button.formatLabel(messages, action.kind()),
                formatUserName(messages, action.user()),
                eventCount,
                scope.findExact("id").isPresent() ? scope.without("group").toUrl("/event") : null,
                items);
    }

    static String formatUserName(Messages messages, String name) {
        return name.isBlank() ? messages.formatMessage("unnamed_user") : name;
    }

    /// Returns the parameters that selected the events of `action`, as [Command#scope()] has them.
    static QueryParameters getScope(Action action) {
        String target = action.target();
        QueryParameters scope = switch (action.kind()) {
            case REPLAY, FORCE_REPLAY, DISMISS, ERASE ->
                QueryParameters.of("id", target).with("account", action.account());
            // A long query string was truncated when it was stored, possibly inside a percent-encoded byte.
            case REPLAY_ALL, DISMISS_ALL, BACKFILL -> QueryParameters.parse(target.replaceFirst("%.?$", ""));
            case PAUSE, RESUME -> QueryParameters.of("type", target.isEmpty() ? null : target);
            case DELETE_GROUP -> QueryParameters.of("group", target);
            case IMPORT -> QueryParameters.of("account", target);
        };
        return action.group() == null ? scope : scope.with("group", action.group());
    }

    /// Returns a copy for the page of the event itself.
    ActionRow withoutEventLink() {
        return new ActionRow(action, label, userName, eventCount, null, scope);
    }
}
