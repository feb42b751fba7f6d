package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.internal.admin.http.QueryParameters;
import cauril.webhooks.internal.text.ExternalName;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Asks for confirmation of a [Command] that affects many events or cannot be undone.
///
/// @param button null if the command would change nothing
record ConfirmPage(
        String title,
        List<ScopeItem> scope,
        List<String> paragraphs,
        List<EventRow> samples,
        @Nullable Button button,
        String cancelUrl)
        implements PageModel {

    private static final Set<Action.Kind> IRREVERSIBLE_KINDS =
            Set.of(Action.Kind.FORCE_REPLAY, Action.Kind.ERASE, Action.Kind.DELETE_GROUP);

    static ConfirmPage load(Command command) {
        PageContext context = command.context();
        Command.Question question;
        try {
            question = command.createQuestion();
        } catch (InboxException exception) {
            return createWithoutButton(
                    command, CommandRunner.explainRejection(command, exception).text(), List.of());
        }
        QueryParameters parameters = question.parameters();
        if (parameters == null) {
            return createWithoutButton(command, context.formatMessage("effect_nothing"), question.warnings());
        }
        String style = IRREVERSIBLE_KINDS.contains(command.kind()) ? "danger" : "primary";
        return new ConfirmPage(
                question.title(),
                ScopeItem.createItems(context, command.scope()),
                joinParagraphs(context.formatMessage(command.getMessageKey("effect_")), question.warnings()),
                EventRow.createRows(context, question.samples()),
                Button.createSubmit(context, command.kind(), parameters, style),
                command.getReturnUrl());
    }

    static String createUrl(Action.Kind kind, QueryParameters parameters) {
        return parameters.with("action", ExternalName.format(kind)).toUrl("/confirm");
    }

    private static ConfirmPage createWithoutButton(Command command, String reason, List<String> warnings) {
        return new ConfirmPage(
                command.context().formatMessage("confirm_nothing"),
                ScopeItem.createItems(command.context(), command.scope()),
                joinParagraphs(reason, warnings),
                List.of(),
                null,
                command.getReturnUrl());
    }

    private static List<String> joinParagraphs(String first, List<String> others) {
        return Stream.concat(Stream.of(first), others.stream()).toList();
    }
}
