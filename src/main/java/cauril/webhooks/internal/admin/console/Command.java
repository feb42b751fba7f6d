package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.EventSummary;
import cauril.webhooks.internal.admin.http.HttpStatusException;
import cauril.webhooks.internal.admin.http.QueryParameters;
import cauril.webhooks.internal.text.ExternalName;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A change that an operator requests. Its parameters are those of the request:
///
/// - The scope, which selects the events, such as `id`, `group` or `state`.
/// - The precondition, `version` and `cursor`, which binds it to the state that the operator saw. The service
///   verifies it.
/// - `seen`, the newest entry of the audit log at that time, with which [CommandRunner] explains a rejection.
sealed interface Command
        permits EventCommand, MatchingEventsCommand, PauseCommand, BackfillCommand, DeleteGroupCommand {
    /// The commands that the console offers. The path of each is its external name.
    Set<Action.Kind> KINDS = Set.copyOf(EnumSet.complementOf(EnumSet.of(Action.Kind.IMPORT)));

    /// What the command would do now.
    ///
    /// @param warnings shown after the description of the effect
    /// @param parameters the scope and the precondition; null if the command would change nothing
    record Question(
            String title,
            List<String> warnings,
            List<EventSummary> samples,
            @Nullable QueryParameters parameters) {
        Question(String title, QueryParameters parameters) {
            this(title, List.of(), List.of(), parameters);
        }
    }

    static Optional<Action.Kind> findKind(String name) {
        return KINDS.stream()
                .filter(kind -> ExternalName.format(kind).equals(name))
                .findFirst();
    }

    /// Returns the kind that the parameter `action` names, or throws.
    static Action.Kind getRequestedKind(QueryParameters query) {
        return findKind(query.getRequired("action")).orElseThrow(HttpStatusException::noSuchPath);
    }

    static Command create(PageContext context, Action.Kind kind) {
        QueryParameters scope = context.query()
                .without("action")
                .without("version")
                .without("cursor")
                .without("seen");
        return switch (kind) {
            case REPLAY, FORCE_REPLAY, DISMISS, ERASE ->
                new EventCommand(context, kind, scope.allowOnly("id", "account", "group"));
            case REPLAY_ALL, DISMISS_ALL -> new MatchingEventsCommand(context, kind, scope.allowOnlyFilters());
            case PAUSE, RESUME -> new PauseCommand(context, kind, scope.allowOnly("group", "type"));
            case BACKFILL ->
                new BackfillCommand(context, kind, scope.allowOnly("group", "type", "account", "since", "until"));
            case DELETE_GROUP -> new DeleteGroupCommand(context, kind, scope.allowOnly("group"));
            case IMPORT -> throw HttpStatusException.noSuchPath();
        };
    }

    PageContext context();

    Action.Kind kind();

    QueryParameters scope();

    Question createQuestion();

    /// Runs the command, and returns the text of its notice.
    String execute();

    /// Returns the page to open after the command, or instead of it.
    String getReturnUrl();

    /// Returns the page to open if the precondition has failed.
    default String getUrlAfterChange() {
        return getReturnUrl();
    }

    /// Returns `prefix` followed by the external name of [#kind()].
    default String getMessageKey(String prefix) {
        return prefix + ExternalName.format(kind());
    }
}
