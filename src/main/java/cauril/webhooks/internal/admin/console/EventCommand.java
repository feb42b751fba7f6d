package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.EventDetails;
import cauril.webhooks.inbox.EventTarget;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.internal.admin.http.QueryParameters;
import cauril.webhooks.internal.store.command.JobCommands.AllowedCommand;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Replays, dismisses or erases one event, or its job in one group.
record EventCommand(PageContext context, Action.Kind kind, QueryParameters scope) implements Command {
    /// Creates the buttons of the commands that the service allows for `event` now.
    record ButtonFactory(PageContext context, EventDetails event, Set<AllowedCommand> allowedCommands) {
        ButtonFactory(PageContext context, EventDetails event) {
            this(context, event, context.inbox().findAllowedCommands(event.summary()));
        }

        /// @param group null for an event without a job
        List<Button> createJobButtons(@Nullable String group) {
            return createButtons(group, Action.Kind.REPLAY, Action.Kind.DISMISS, Action.Kind.FORCE_REPLAY);
        }

        List<Button> createButtons(@Nullable String group, Action.Kind... kinds) {
            QueryParameters parameters = EventRow.createEventQuery(event.summary())
                    .with("group", group)
                    .with("version", event.version())
                    .with("seen", context.lastActionNumber());
            return Stream.of(kinds)
                    .filter(kind -> allowedCommands.contains(new AllowedCommand(kind, group)))
                    .map(kind -> switch (kind) {
                        case REPLAY -> Button.createSubmit(context, kind, parameters, "primary");
                        case DISMISS -> Button.createSubmit(context, kind, parameters, "");
                        default -> Button.createQuestionLink(context, kind, parameters);
                    })
                    .toList();
        }
    }

    /// The link to the question has the event's version too. Otherwise Back would reload the question with the new
    /// version, and a second confirmation would succeed.
    @Override
    public Question createQuestion() {
        String version = context.getRequestedEvent().version();
        if (!context.query().findText("version").orElse(version).equals(version)) {
            throw new InboxException(InboxException.Reason.CHANGED);
        }
        return new Question(context.formatMessage(getMessageKey("confirm_")), scope.with("version", version));
    }

    @Override
    public String execute() {
        EventTarget target = scope.toEventTarget(scope.getRequired("id"))
                .withVersion(context.query().getRequired("version"));
        switch (kind) {
            case REPLAY -> context.inbox().replayEvent(target);
            case FORCE_REPLAY -> context.inbox().forceReplayEvent(target);
            case DISMISS -> context.inbox().dismissEvent(target);
            default -> context.inbox().eraseBody(target);
        }
        return context.formatMessage(getMessageKey("notice_"));
    }

    @Override
    public String getReturnUrl() {
        return scope.without("group").toUrl("/event");
    }
}
