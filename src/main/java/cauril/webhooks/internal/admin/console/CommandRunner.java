package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.internal.admin.http.AdminExchange;
import cauril.webhooks.internal.admin.http.HttpStatusException;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.admin.http.QueryParameters;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Optional;

/// Runs a [Command], and redirects to a page that shows its true outcome.
final class CommandRunner {
    private CommandRunner() {}

    static void runCommand(AdminExchange exchange, Command command) {
        String url = command.getReturnUrl();
        Notice notice;
        try {
            notice = new Notice(Notice.Style.SUCCESS, command.execute());
        } catch (InboxException exception) {
            notice = explainRejection(command, exception);
            if (notice.style() == Notice.Style.WARNING && exception.getReason() == InboxException.Reason.CHANGED) {
                url = command.getUrlAfterChange();
            }
        }
        notice.storeInCookie(exchange);
        exchange.sendRedirect(url);
    }

    /// After a double click or another operator's confirmation, the notice names the command that succeeded.
    ///
    /// @throws InboxException `exception`, unless the current state caused it
    static Notice explainRejection(Command command, InboxException exception) {
        Messages messages = command.context().messages();
        HttpStatusException error = HttpStatusException.of(exception);
        if (error.isRetryable()) {
            throw exception;
        }
        Optional<Action> duplicate = findDuplicate(command);
        if (duplicate.isPresent()) {
            return new Notice(Notice.Style.INFO, describeDuplicate(command.context(), duplicate.get()));
        }
        if (error.getStatus() != HttpServletResponse.SC_CONFLICT) {
            throw exception;
        }
        return new Notice(Notice.Style.WARNING, error.formatMessage(messages));
    }

    /// Finds an equal command among those that were recorded after the operator's page was rendered.
    private static Optional<Action> findDuplicate(Command command) {
        long seenNumber = command.context().query().findLong("seen").orElse(Long.MAX_VALUE);
        return command.context().inbox().findActions().items().stream()
                .filter(action -> action.number() > seenNumber && action.kind() == command.kind())
                .filter(action -> isSameScope(ActionRow.getScope(action), command.scope()))
                .findFirst();
    }

    private static boolean isSameScope(QueryParameters first, QueryParameters second) {
        return first.findExact("id").equals(second.findExact("id"))
                && first.toEventQuery().equals(second.toEventQuery());
    }

    private static String describeDuplicate(PageContext context, Action action) {
        ActionRow row = ActionRow.create(context, action);
        return context.formatMessage(
                "notice_duplicate",
                row.eventCount() == null ? row.label() : row.label() + ": " + row.eventCount(),
                row.userName(),
                TimeFormats.formatTime(action.createdAt()));
    }
}
