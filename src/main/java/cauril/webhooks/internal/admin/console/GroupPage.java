package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.GroupStatus;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.admin.http.QueryParameters;
import java.util.List;

/// One group with its counts, backfills, failures and event types.
///
/// @param groups the row of this group, for the template that the overview also uses
record GroupPage(
        String title,
        String description,
        List<Button> buttons,
        List<GroupRow> groups,
        List<BackfillRow> backfills,
        String refreshUrl,
        List<FailureRow> failures,
        List<String> types)
        implements PageModel {

    private static final int MAX_BACKFILL_COUNT = 3;

    record BackfillRow(ActionRow row, String progress, long percent) {
        static BackfillRow create(PageContext context, Action action) {
            Messages messages = context.messages();
            return new BackfillRow(
                    ActionRow.create(context, action),
                    action.finished()
                            ? messages.formatPlural("backfill_finished", action.eventCount())
                            : messages.formatMessage(
                                    "backfill_progress",
                                    messages.formatNumber(action.eventCount()),
                                    messages.formatNumber(action.expectedCount())),
                    action.finished() ? 100 : 100 * action.eventCount() / Math.max(1, action.expectedCount()));
        }
    }

    static GroupPage load(PageContext context) {
        GroupStatus group = context.getRequestedGroup();
        QueryParameters scope = QueryParameters.of("group", group.name());
        String after = group.after();
        Button button = group.liveNodeCount() == 0
                ? Button.createQuestionLink(context, Action.Kind.DELETE_GROUP, scope)
                : Button.createScopeLink(context.formatMessage("action_backfill"), Action.Kind.BACKFILL, scope);
        return new GroupPage(
                context.formatMessage("group_title", group.name()),
                after == null
                        ? context.formatMessage("group_description")
                        : context.formatMessage("group_description_after", after),
                List.of(button),
                List.of(GroupRow.create(context, group)),
                context.inbox().findActions().items().stream()
                        .filter(action -> action.kind() == Action.Kind.BACKFILL
                                && group.name().equals(action.group()))
                        .limit(MAX_BACKFILL_COUNT)
                        .map(action -> BackfillRow.create(context, action))
                        .toList(),
                GroupRow.createGroupUrl(group.name()),
                FailureRow.createRows(context, context.inbox().getFailureCauses(group.name())),
                group.types().stream()
                        .map(type -> type.equals("unknown") ? context.formatMessage("other_types") : type)
                        .toList());
    }
}
