package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.GroupStatus;
import cauril.webhooks.inbox.Pause;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.admin.http.QueryParameters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A group with the numbers of its unfinished jobs.
///
/// @param oldestPendingAge null if no job is pending
record GroupRow(
        GroupStatus group,
        String url,
        boolean paused,
        List<CountLink> counts,
        @Nullable String oldestPendingAge,
        List<Button> buttons) {

    static GroupRow create(PageContext context, GroupStatus group) {
        Messages messages = context.messages();
        QueryParameters filter = QueryParameters.of("group", group.name());
        Pause pause = Pause.ofGroup(group.name());
        boolean paused = context.pauses().stream().anyMatch(active -> active.covers(pause));
        List<Button> buttons = List.of();
        if (!PauseCommand.isCoveredByWiderPause(context, pause)) {
            buttons = List.of(
                    paused
                            ? PauseCommand.createResumeButton(context, pause)
                            : Button.createQuestionLink(context, Action.Kind.PAUSE, filter));
        }
        return new GroupRow(
                group,
                createGroupUrl(group.name()),
                paused,
                List.of(
                        CountLink.create(messages, Status.PENDING, group.pendingCount() - group.failingCount(), filter),
                        CountLink.create(messages, Status.FAILING, group.failingCount(), filter),
                        CountLink.create(messages, Status.DEAD, group.deadCount(), filter)),
                group.pendingCount() == 0 ? null : TimeFormats.formatDuration(group.oldestPendingAge()),
                buttons);
    }

    static String createGroupUrl(String name) {
        return QueryParameters.of("group", name).toUrl("/group");
    }
}
