package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.BackfillResult;
import cauril.webhooks.internal.admin.http.QueryParameters;
import java.util.ArrayList;
import java.util.List;

/// Starts a backfill. The [GroupPage] shows its progress.
record BackfillCommand(PageContext context, Action.Kind kind, QueryParameters scope) implements Command {
    /// A backfill is idempotent, so the cursor is a sufficient precondition: it excludes the events received later.
    @Override
    public Question createQuestion() {
        QueryParameters counted = scope.with("cursor", context.inbox().getCurrentCursor());
        BackfillResult preview = context.inbox()
                .previewBackfill(
                        scope.getRequired("group"), counted.without("group").toEventQuery());
        List<String> warnings = new ArrayList<>();
        if (preview.missingBodyCount() > 0) {
            warnings.add(context.messages().formatPlural("missing_body", preview.missingBodyCount()));
        }
        if (preview.unknownHistoryCount() > 0) {
            warnings.add(context.messages().formatPlural("unknown_history", preview.unknownHistoryCount()));
        }
        return new Question(
                context.messages().formatPlural("confirm_backfill", preview.count()),
                warnings,
                List.of(),
                preview.count() == 0 ? null : counted);
    }

    @Override
    public String execute() {
        context.inbox()
                .startBackfill(
                        scope.getRequired("group"),
                        context.query().without("group").toEventQuery());
        return context.formatMessage("notice_backfill");
    }

    @Override
    public String getReturnUrl() {
        return GroupRow.createGroupUrl(scope.getRequired("group"));
    }
}
