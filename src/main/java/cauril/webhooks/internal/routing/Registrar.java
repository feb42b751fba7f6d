package cauril.webhooks.internal.routing;

import static java.util.stream.Collectors.toCollection;

import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredGroup;
import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredObserver;
import cauril.webhooks.internal.routing.ObserverHistory.Assignment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/// Computes the registry after the start of a node. No rule depends on which nodes are live, so a node that restarts
/// never conflicts with its predecessor.
public final class Registrar {
    private final RegistryState state;
    private final ApplicationDeclaration declaration;
    private final List<Group> groups;
    private final List<Assignment> assignments;
    private final List<String> errors = new ArrayList<>();

    private Registrar(RegistryState state, ApplicationDeclaration declaration) {
        this.state = state;
        this.declaration = declaration;
        this.groups = new ArrayList<>(state.groups());
        this.assignments = new ArrayList<>(state.assignments());
    }

    /// Returns the next generation, with the registration of the node `nodeId`.
    ///
    /// @param memberIds the nodes that have a row in `cauril_node`
    /// @param hasEvents whether `cauril_event` has any row
    /// @throws ConfigurationException if `declaration` conflicts with `state`
    public static RegistryState registerNode(
            RegistryState state,
            long nodeId,
            ApplicationDeclaration declaration,
            Set<Long> memberIds,
            boolean hasEvents) {
        Registrar registrar = new Registrar(state, declaration);
        registrar.adoptInitialGroup(hasEvents);
        declaration.groups().forEach(registrar::addGroupIfAbsent);
        declaration.groups().forEach(registrar::applyAttributes);
        registrar.checkCycles();
        Registration registration = registrar.createRegistration(nodeId);
        registrar.checkPackages(registration);
        ConfigurationException.throwIfAny(registrar.errors);
        registrar.recordAssignments(registration);

        List<Registration> registrations = new ArrayList<>(state.registrations());
        // The node repeats its registration after a commit with an unknown outcome.
        registrations.removeIf(other -> other.nodeId() == nodeId);
        registrations.add(registration);
        return state.createNextGeneration(
                registrar.groups, registrar.assignments, RegistryState.retainRegistrations(registrations, memberIds));
    }

    /// The schema creates the default group with all types, so that no event is missed before the first registration.
    /// If there are events, their jobs must run every observer of the default application. Otherwise the group
    /// needs no types until an observer declares them.
    private void adoptInitialGroup(boolean hasEvents) {
        Group initialGroup = groups.getFirst();
        if (initialGroup.typeCodes().isEmpty()
                || assignments.stream()
                        .anyMatch(assignment -> assignment.application().equals(Group.DEFAULT_NAME))) {
            return;
        }
        if (!hasEvents) {
            groups.set(0, initialGroup.withTypeCodes(Set.of()));
        } else if (declaration.name().equals(Group.DEFAULT_NAME)) {
            assignments.addAll(declaration.observers().stream()
                    .map(observer -> new Assignment(
                            RoutedGroups.UNFINISHED_AT_MIGRATION,
                            Group.DEFAULT_NAME,
                            observer.name(),
                            Group.DEFAULT_ID))
                    .toList());
        }
    }

    private void addGroupIfAbsent(DeclaredGroup declared) {
        if (findGroup(declared.name()).isEmpty()) {
            int id = groups.getLast().id() + 1;
            groups.add(new Group(id, declared.name(), declaration.name(), Group.NO_ID, true, 1, Set.of(), false));
        }
    }

    private void applyAttributes(DeclaredGroup declared) {
        Group group = findGroup(declared.name()).orElseThrow();
        if (!group.application().equals(declaration.name())) {
            errors.add(
                    "The group " + group.name() + " belongs to the application with cauril.webhook.default-group="
                            + group.application() + ", and this application has " + declaration.name()
                            + ". Give this application's group another name, or stop the other application and delete its group.");
        }
        int afterId = Group.NO_ID;
        if (declared.after() != null) {
            afterId = findGroup(declared.after()).map(Group::id).orElse(Group.NO_ID);
            if (afterId == Group.NO_ID) {
                errors.add("The group " + group.name() + " has after = \"" + declared.after()
                        + "\", which is not a known group. Correct the name, or first deploy the application that has"
                        + " that group. Known groups: " + String.join(", ", getGroupNames()) + ".");
            }
        }
        groups.set(
                groups.indexOf(group), group.withAttributes(afterId, declared.transactional(), declared.batchSize()));
    }

    /// Reports the first cycle. It can include the groups of other applications.
    private void checkCycles() {
        for (DeclaredGroup declared : declaration.groups()) {
            List<String> path = new ArrayList<>();
            Optional<Group> next = findGroup(declared.name());
            while (next.isPresent() && !path.contains(next.get().name())) {
                path.add(next.get().name());
                int afterId = next.get().afterId();
                next = groups.stream().filter(group -> group.id() == afterId).findFirst();
            }
            if (next.isPresent() && next.get().name().equals(declared.name())) {
                errors.add("The groups wait for each other in a cycle: " + String.join(" after ", path) + " after "
                        + declared.name() + ". Remove one of these after attributes.");
                return;
            }
        }
    }

    private Registration createRegistration(long nodeId) {
        return new Registration(
                nodeId,
                state.generation() + 1,
                declaration.name(),
                declaration.observers().stream().map(this::resolveObserver).toList(),
                declaration.runsJobs(),
                declaration.observesDeadJobs());
    }

    private Registration.Observer resolveObserver(DeclaredObserver observer) {
        return new Registration.Observer(
                observer.name(), findGroup(observer.groupName()).orElseThrow().id(), observer.typeCodes());
    }

    /// Detects a second application without `default-group`, which would consume the jobs of the first. It compares
    /// the default observers, or all observers if one side has no default observer.
    private void checkPackages(Registration registration) {
        if (declaration.nameConfigured()) {
            return;
        }
        int defaultId = findGroup(Group.DEFAULT_NAME).map(Group::id).orElse(Group.NO_ID);
        Predicate<Registration.Observer> isDefault = observer -> observer.groupId() == defaultId;
        state.registrations().stream()
                .filter(registration::supersedes)
                .filter(previous -> state.registrations().stream().noneMatch(other -> other.supersedes(previous)))
                .forEach(previous -> {
                    boolean bothHaveDefault = previous.observers().stream().anyMatch(isDefault)
                            && registration.observers().stream().anyMatch(isDefault);
                    Predicate<Registration.Observer> compared = bothHaveDefault ? isDefault : _ -> true;
                    Set<String> ownPackages = getPackageNames(registration, compared);
                    Set<String> previousPackages = getPackageNames(previous, compared);
                    if (Collections.disjoint(ownPackages, previousPackages)) {
                        errors.add("Another application uses this database: its observers are in " + previousPackages
                                + ", and this application's are in " + ownPackages
                                + ". Set cauril.webhook.default-group"
                                + " to a name for this application, such as billing. If it is the same application"
                                + " after a package rename, set cauril.webhook.default-group=default.");
                    }
                });
    }

    /// A renamed observer continues the history of its former name. That name moves with it, because older nodes may
    /// still run it.
    private void recordAssignments(Registration registration) {
        List<RenameDetector.Rename> renames = state.registrations().reversed().stream()
                .filter(registration::supersedes)
                .flatMap(previous -> RenameDetector.findRenames(previous, registration).stream())
                .toList();
        renames.forEach(rename -> assignments.addAll(new ObserverHistory(assignments)
                .copyAssignments(
                        declaration.name(), rename.from().name(), rename.to().name())));
        Map<String, Integer> groupIdsByName = new TreeMap<>();
        renames.forEach(
                rename -> groupIdsByName.put(rename.from().name(), rename.to().groupId()));
        registration.observers().forEach(observer -> groupIdsByName.put(observer.name(), observer.groupId()));
        ObserverHistory history = new ObserverHistory(assignments);
        groupIdsByName.forEach((name, groupId) -> {
            if (history.getCurrentGroupId(declaration.name(), name) != groupId) {
                assignments.add(new Assignment(registration.generation(), declaration.name(), name, groupId));
            }
        });
    }

    private static Set<String> getPackageNames(Registration registration, Predicate<Registration.Observer> filter) {
        return registration.observers().stream()
                .filter(filter)
                .map(observer -> ObserverName.parse(observer.name()).packageName())
                .collect(toCollection(TreeSet::new));
    }

    private List<String> getGroupNames() {
        return groups.stream()
                .filter(group -> !group.deleted())
                .map(Group::name)
                .toList();
    }

    private Optional<Group> findGroup(String name) {
        return groups.stream()
                .filter(group -> !group.deleted() && group.name().equals(name))
                .findFirst();
    }
}
