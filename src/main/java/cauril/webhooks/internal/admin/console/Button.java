package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.admin.http.QueryParameters;
import cauril.webhooks.internal.text.ExternalName;

/// A control that starts a [Command]. The templates omit all buttons for a read-only user.
///
/// @param submit whether it runs the command, instead of opening a page that leads to it
/// @param style a CSS class, or empty
record Button(String label, String url, boolean submit, String style) {
    /// Opens the [ConfirmPage] of the command.
    static Button createQuestionLink(PageContext context, Action.Kind kind, QueryParameters parameters) {
        return new Button(formatLabel(context.messages(), kind), ConfirmPage.createUrl(kind, parameters), false, "");
    }

    /// Opens the [ScopePage] of the command.
    static Button createScopeLink(String label, Action.Kind kind, QueryParameters parameters) {
        return new Button(
                label, parameters.with("action", ExternalName.format(kind)).toUrl("/scope"), false, "");
    }

    /// Runs the command. `parameters` must include its precondition.
    static Button createSubmit(PageContext context, Action.Kind kind, QueryParameters parameters, String style) {
        return new Button(
                formatLabel(context.messages(), kind),
                parameters.with("seen", context.lastActionNumber()).toUrl("/" + ExternalName.format(kind)),
                true,
                style);
    }

    static String formatLabel(Messages messages, Action.Kind kind) {
        return messages.formatMessage("action_" + ExternalName.format(kind));
    }

    Button withLabel(String newLabel) {
        return new Button(newLabel, url, submit, style);
    }
}
