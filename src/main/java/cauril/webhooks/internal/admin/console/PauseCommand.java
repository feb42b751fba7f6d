package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.Pause;
import cauril.webhooks.internal.admin.http.HttpStatusException;
import cauril.webhooks.internal.admin.http.QueryParameters;
import cauril.webhooks.internal.admin.service.InboxService;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Pauses or resumes a group, a type, both, or all processing.
record PauseCommand(PageContext context, Action.Kind kind, QueryParameters scope) implements Command {
    /// Returns the button that ends `pause`. Its label names the narrower pauses that would end too.
    static Button createResumeButton(PageContext context, Pause pause) {
        Button button = Button.createSubmit(
                context,
                Action.Kind.RESUME,
                QueryParameters.of("group", pause.group())
                        .with("type", pause.type())
                        .with("version", InboxService.computePauseVersion(context.pauses())),
                "");
        String coveredPauses =
                formatPauses(context.pauses().stream().filter(other -> !other.equals(pause) && pause.covers(other)));
        return coveredPauses.isEmpty()
                ? button
                : button.withLabel(context.formatMessage("resume_covered", coveredPauses));
    }

    /// Returns whether an active pause other than `pause` includes all its jobs.
    static boolean isCoveredByWiderPause(PageContext context, Pause pause) {
        return context.pauses().stream().anyMatch(other -> !other.equals(pause) && other.covers(pause));
    }

    @Override
    public Question createQuestion() {
        if (kind == Action.Kind.RESUME) {
            throw HttpStatusException.noSuchPath();
        }
        Pause requested = scope.toPause();
        List<Pause> resolved = context.inbox().resolvePause(requested);
        return new Question(
                context.formatMessage(requested.equals(Pause.ALL) ? "confirm_pause_all" : "confirm_pause"),
                resolved.equals(List.of(requested))
                        ? List.of()
                        : List.of(context.formatMessage("resolved_pauses", formatPauses(resolved.stream()))),
                List.of(),
                context.pauses().containsAll(resolved) ? null : scope);
    }

    @Override
    public String execute() {
        if (kind == Action.Kind.PAUSE) {
            context.inbox().pauseProcessing(scope.toPause());
        } else {
            context.inbox()
                    .resumeProcessing(
                            scope.toPause(), context.query().findText("version").orElse(null));
        }
        return context.formatMessage(getMessageKey("notice_"));
    }

    @Override
    public String getReturnUrl() {
        return "";
    }

    private static String formatPauses(Stream<Pause> pauses) {
        return pauses.map(pause -> Stream.of(pause.group(), pause.type())
                        .filter(Objects::nonNull)
                        .collect(Collectors.joining(" / ")))
                .collect(Collectors.joining(", "));
    }
}
