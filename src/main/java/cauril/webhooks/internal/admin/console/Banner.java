package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Pause;
import cauril.webhooks.internal.store.report.GroupAvailability;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A condition that stops processing. Every page shows it for as long as it lasts.
///
/// @param url the page with the details, if any
record Banner(Status status, String text, @Nullable String url, List<Button> buttons) {
    static List<Banner> createBanners(PageContext context) {
        return Stream.concat(
                        context.groups().stream().flatMap(group -> createNoNodeBanner(context, group).stream()),
                        context.pauses().stream()
                                .filter(pause -> !PauseCommand.isCoveredByWiderPause(context, pause))
                                .map(pause -> createPauseBanner(context, pause)))
                .toList();
    }

    private static Optional<Banner> createNoNodeBanner(PageContext context, GroupAvailability group) {
        boolean named = context.hasSeveralGroups();
        if (group.unrunnableCount() == 0 && (group.liveNodeCount() > 0 || !named)) {
            return Optional.empty();
        }
        String text = group.liveNodeCount() == 0 && named
                ? context.formatMessage("group_without_node", group.name())
                : (named ? context.formatMessage("group_title", group.name()) + ": " : "")
                        + context.messages().formatPlural("unrunnable", group.unrunnableCount());
        String url = named ? GroupRow.createGroupUrl(group.name()) : "/events?state=pending";
        return Optional.of(new Banner(Status.NO_NODE, text, url, List.of()));
    }

    private static Banner createPauseBanner(PageContext context, Pause pause) {
        String group = pause.group();
        String type = pause.type();
        String key = group == null
                ? (type == null ? "paused_all" : "paused_type")
                : (type == null ? "paused_group" : "paused_group_type");
        return new Banner(
                Status.PAUSED,
                context.formatMessage(key, String.valueOf(type), String.valueOf(group)),
                null,
                List.of(PauseCommand.createResumeButton(context, pause)));
    }
}
