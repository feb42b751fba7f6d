package cauril.webhooks.internal.routing;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/// The value of `cauril_event.routed`: the groups that have had a job for an event, in the order of the jobs' creation.
/// Its text is `,GROUP_ID@GENERATION,GROUP_ID@GENERATION,`, or `,` for an event that no group observes.
public record RoutedGroups(List<Entry> entries) {
    /// The generation of the events that were done under schema version 1. Their observers are unknown.
    public static final int DONE_BEFORE_MIGRATION = 0;

    /// The generation of the events that were not done under schema version 1. Their job runs every observer.
    public static final int UNFINISHED_AT_MIGRATION = 1;

    /// A job that the registry created at `generation`.
    public record Entry(int groupId, int generation) {}

    public static RoutedGroups parse(String text) {
        return new RoutedGroups(Stream.of(text.split(",", -1))
                .filter(entry -> !entry.isEmpty())
                .map(entry -> entry.split("@", 2))
                .map(parts -> new Entry(Integer.parseInt(parts[0]), Integer.parseInt(parts[1])))
                .toList());
    }

    /// Returns the SQL `LIKE` pattern for the values that contain the group `groupId`.
    public static String formatLikePattern(int groupId) {
        return "%," + groupId + "@%";
    }

    public boolean containsGroup(int groupId) {
        return entries.stream().anyMatch(entry -> entry.groupId() == groupId);
    }

    public RoutedGroups withEntry(Entry entry) {
        return new RoutedGroups(
                Stream.concat(entries.stream(), Stream.of(entry)).toList());
    }

    public String toText() {
        return entries.stream()
                .map(entry -> entry.groupId() + "@" + entry.generation() + ",")
                .collect(joining("", ",", ""));
    }
}
