package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.BulkPreview;
import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.internal.admin.http.QueryParameters;
import cauril.webhooks.internal.store.command.BulkCommand;
import java.util.List;
import java.util.stream.Stream;

/// Replays or dismisses all events that match the filters in `scope`.
record MatchingEventsCommand(PageContext context, Action.Kind kind, QueryParameters scope) implements Command {
    /// Returns the buttons of the commands that the service accepts for `filters`.
    static List<Button> createButtons(PageContext context, QueryParameters filters) {
        return Stream.of(Action.Kind.REPLAY_ALL, Action.Kind.DISMISS_ALL)
                .filter(kind -> BulkCommand.isAllowed(kind, filters.toEventQuery()))
                .map(kind -> Button.createQuestionLink(context, kind, filters))
                .toList();
    }

    /// The cursor excludes the events that are received while the question is open. Otherwise no confirmation could
    /// succeed while new events keep failing.
    @Override
    public Question createQuestion() {
        QueryParameters counted = scope.with("cursor", context.inbox().getCurrentCursor());
        BulkPreview preview = kind == Action.Kind.REPLAY_ALL
                ? context.inbox().previewReplay(counted.toEventQuery())
                : context.inbox().previewDismiss(counted.toEventQuery());
        return new Question(
                context.messages().formatPlural(getMessageKey("confirm_"), preview.count()),
                List.of(),
                preview.samples(),
                preview.count() == 0 ? null : counted.with("version", preview.version()));
    }

    @Override
    public String execute() {
        EventQuery counted = context.query().toEventQuery();
        String version = context.query().getRequired("version");
        long count = kind == Action.Kind.REPLAY_ALL
                ? context.inbox().replayEvents(counted, version)
                : context.inbox().dismissEvents(counted, version);
        return context.messages().formatPlural(getMessageKey("notice_"), count);
    }

    @Override
    public String getReturnUrl() {
        return "";
    }

    @Override
    public String getUrlAfterChange() {
        return ConfirmPage.createUrl(kind, scope);
    }
}
