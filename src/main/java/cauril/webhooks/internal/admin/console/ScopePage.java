package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.internal.admin.http.HttpStatusException;
import cauril.webhooks.internal.text.ExternalName;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The form in which an operator selects the events of a pause or a backfill. It leads to the [ConfirmPage].
///
/// @param error why the previous input was rejected
record ScopePage(String title, String effect, @Nullable String error, FilterForm form, String cancelUrl)
        implements PageModel {
    static boolean existsFor(Action.Kind kind) {
        return kind == Action.Kind.PAUSE || kind == Action.Kind.BACKFILL;
    }

    static ScopePage load(Command command, @Nullable String error) {
        if (!existsFor(command.kind())) {
            throw HttpStatusException.noSuchPath();
        }
        PageContext context = command.context();
        boolean pause = command.kind() == Action.Kind.PAUSE;
        return new ScopePage(
                pause
                        ? context.formatMessage("pause_processing")
                        : context.formatMessage(
                                "backfill_title", context.getRequestedGroup().name()),
                context.formatMessage(command.getMessageKey("effect_")),
                error,
                FilterForm.create(
                        context,
                        command.scope().with("action", ExternalName.format(command.kind())),
                        pause ? Set.of("group") : Set.of("account", "since", "until")),
                command.getReturnUrl());
    }
}
