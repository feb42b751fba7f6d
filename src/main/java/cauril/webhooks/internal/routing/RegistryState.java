package cauril.webhooks.internal.routing;

import static java.util.stream.Collectors.toUnmodifiableSet;

import cauril.webhooks.internal.routing.ObserverHistory.Assignment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// The content of the registry's tables.
///
/// @param groups ordered by id, including the deleted groups
/// @param assignments ordered by generation for each method
/// @param registrations ordered by generation
public record RegistryState(
        int generation, List<Group> groups, List<Assignment> assignments, List<Registration> registrations) {

    public Optional<Registration> findRegistration(long nodeId) {
        return registrations.stream()
                .filter(registration -> registration.nodeId() == nodeId)
                .findFirst();
    }

    /// Returns the next generation with the registrations of stopped nodes removed, or this state if there is none.
    /// The most recent registration of an application stays.
    ///
    /// @param memberIds the nodes that have a row in `cauril_node`
    public RegistryState removeStoppedNodes(Set<Long> memberIds) {
        List<Registration> retained = retainRegistrations(registrations, memberIds);
        return retained.equals(registrations) ? this : createNextGeneration(groups, assignments, retained);
    }

    /// Returns the next generation with the registration of a node that was considered stopped and has resumed. It
    /// keeps its start order, and moves no observer.
    public RegistryState restoreRegistration(Registration registration) {
        List<Registration> restored = new ArrayList<>(registrations);
        restored.add(registration);
        restored.sort(Comparator.comparingInt(Registration::generation));
        return createNextGeneration(groups, assignments, restored);
    }

    /// Returns the next generation, in which the group `groupId` is deleted.
    public RegistryState deleteGroup(int groupId) {
        List<Group> updated = groups.stream()
                .map(group -> group.id() == groupId ? group.asDeleted() : group)
                .toList();
        return createNextGeneration(updated, assignments, registrations);
    }

    /// Returns the groups whose dead jobs raise a `DeadJobEvent`.
    public Set<Integer> getDeadNoticeGroupIds() {
        ObserverHistory history = new ObserverHistory(assignments);
        return registrations.stream()
                .filter(Registration::observesDeadJobs)
                .flatMap(registration -> history.getGroupIds(registration).stream())
                .collect(toUnmodifiableSet());
    }

    static List<Registration> retainRegistrations(List<Registration> registrations, Set<Long> memberIds) {
        return registrations.stream()
                .filter(registration -> memberIds.contains(registration.nodeId())
                        || registrations.stream().noneMatch(other -> other.supersedes(registration)))
                .toList();
    }

    /// Derives the types of each group from `newRegistrations`. The group of an application that has never
    /// registered keeps its types: that is the default group after the migration.
    RegistryState createNextGeneration(
            List<Group> newGroups, List<Assignment> newAssignments, List<Registration> newRegistrations) {
        ObserverHistory history = new ObserverHistory(newAssignments);
        Set<String> applications = new HashSet<>();
        Map<Integer, Set<Integer>> typeCodesByGroupId = new HashMap<>();
        for (Registration registration : newRegistrations) {
            applications.add(registration.application());
            for (Registration.Observer observer : registration.observers()) {
                for (int groupId : history.getActiveGroupIds(registration.application(), observer)) {
                    typeCodesByGroupId
                            .computeIfAbsent(groupId, _ -> new HashSet<>())
                            .addAll(observer.typeCodes());
                }
            }
        }
        List<Group> groupsWithTypes = newGroups.stream()
                .map(group -> group.deleted() || !applications.contains(group.application())
                        ? group
                        : group.withTypeCodes(typeCodesByGroupId.getOrDefault(group.id(), Set.of())))
                .toList();
        return new RegistryState(
                generation + 1, groupsWithTypes, List.copyOf(newAssignments), List.copyOf(newRegistrations));
    }
}
