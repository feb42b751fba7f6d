package cauril.webhooks.internal.routing;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The group of each observer method at each generation. It decides in which job of an event a method runs, so that
/// a method that moves between groups is neither skipped nor repeated.
public final class ObserverHistory {
    /// The method `observerName` is in the group `groupId` from `generation` on.
    public record Assignment(int generation, String application, String observerName, int groupId) {}

    private record Key(String application, String observerName) {}

    private final Map<Key, List<Assignment>> assignmentsByObserver;

    /// @param assignments ordered by generation for each method
    ObserverHistory(List<Assignment> assignments) {
        this.assignmentsByObserver = assignments.stream()
                .collect(groupingBy(assignment -> new Key(assignment.application(), assignment.observerName())));
    }

    /// Returns [Group#NO_ID] for an unknown method.
    int getCurrentGroupId(String application, String observerName) {
        return getGroupId(application, observerName, Integer.MAX_VALUE);
    }

    /// Returns the groups that the method is or was in.
    Set<Integer> getGroupIds(String application, String observerName) {
        return getAssignments(application, observerName).stream()
                .map(Assignment::groupId)
                .collect(toUnmodifiableSet());
    }

    /// Returns the groups that any observer of `registration` is or was in.
    Set<Integer> getGroupIds(Registration registration) {
        return registration.observers().stream()
                .flatMap(observer -> getGroupIds(registration.application(), observer.name()).stream())
                .collect(toUnmodifiableSet());
    }

    /// Returns the declared group of `observer`, and the group that a later registration has moved it to.
    Set<Integer> getActiveGroupIds(String application, Registration.Observer observer) {
        return Set.copyOf(List.of(observer.groupId(), getCurrentGroupId(application, observer.name())));
    }

    /// Returns the group whose job runs the method for an event with `routed`, or [Group#NO_ID]. That is the first
    /// job that was created while the method was in its group. An entry from before the migration has the lowest
    /// precedence, because it is no evidence that the method ran.
    int getOwningGroupId(String application, String observerName, RoutedGroups routed) {
        return routed.entries().stream()
                .sorted(Comparator.comparing(entry -> entry.generation() == RoutedGroups.DONE_BEFORE_MIGRATION))
                .filter(entry -> entry.groupId() == getGroupId(application, observerName, entry.generation()))
                .map(RoutedGroups.Entry::groupId)
                .findFirst()
                .orElse(Group.NO_ID);
    }

    /// Returns the assignments of `sourceName` that are later than all of `targetName`, as assignments of that name.
    List<Assignment> copyAssignments(String application, String sourceName, String targetName) {
        List<Assignment> existing = getAssignments(application, targetName);
        return getAssignments(application, sourceName).stream()
                .filter(source -> existing.isEmpty()
                        || source.generation() > existing.getLast().generation())
                .map(source -> new Assignment(source.generation(), application, targetName, source.groupId()))
                .toList();
    }

    /// Before its first registration, a method counts as a member of its first group. So a new method runs in the
    /// unfinished jobs of that group.
    private int getGroupId(String application, String observerName, int generation) {
        int groupId = Group.NO_ID;
        for (Assignment assignment : getAssignments(application, observerName)) {
            if (groupId == Group.NO_ID || assignment.generation() <= generation) {
                groupId = assignment.groupId();
            }
        }
        return groupId;
    }

    private List<Assignment> getAssignments(String application, String observerName) {
        return assignmentsByObserver.getOrDefault(new Key(application, observerName), List.of());
    }
}
