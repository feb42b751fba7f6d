package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.Page;
import cauril.webhooks.internal.admin.http.QueryParameters;
import cauril.webhooks.internal.admin.service.InboxService;
import java.util.List;

/// One page of the audit log.
record ActionsPage(String title, List<ActionRow> actions, Pagination pagination) implements PageModel {
    static ActionsPage load(PageContext context) {
        long cursor = context.query().findLong("cursor").orElse(Long.MAX_VALUE);
        Page<Action> page = context.inbox().findActions(cursor);
        // The numbers of the entries have no gaps.
        Long newerCursor = cursor > context.lastActionNumber() ? null : cursor + InboxService.ACTION_PAGE_SIZE;
        return new ActionsPage(
                context.formatMessage("actions"),
                page.items().stream()
                        .map(action -> ActionRow.create(context, action))
                        .toList(),
                Pagination.create("/actions", QueryParameters.EMPTY, newerCursor, page.nextCursor()));
    }
}
