package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.GroupStatus;
import cauril.webhooks.internal.admin.http.QueryParameters;
import java.util.List;

/// Deletes a group that no live node has.
record DeleteGroupCommand(PageContext context, Action.Kind kind, QueryParameters scope) implements Command {
    @Override
    public Question createQuestion() {
        GroupStatus group = context.getRequestedGroup();
        String unfinishedCount = context.messages().formatNumber(group.pendingCount() + group.deadCount());
        return new Question(
                context.formatMessage("confirm_delete_group", group.name()),
                List.of(context.formatMessage("abandoned_jobs", unfinishedCount)),
                List.of(),
                scope);
    }

    @Override
    public String execute() {
        context.inbox().deleteGroup(scope.getRequired("group"));
        return context.formatMessage("notice_delete_group", scope.getRequired("group"));
    }

    @Override
    public String getReturnUrl() {
        return "";
    }
}
