package cauril.webhooks.internal.routing;

import static java.util.stream.Collectors.toUnmodifiableSet;

import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredGroup;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// What a [ClusterRouting] means for one node. It is immutable and thread-safe.
public final class NodeRouting {
    /// A backlog has one `routed` value for each generation and type, so the cache is rarely full.
    private static final int MAX_CACHED_SELECTIONS = 10_000;

    private record SelectionKey(JobType jobType, RoutedGroups routed) {}

    private final ClusterRouting cluster;
    private final ApplicationDeclaration declaration;
    private final Registration registration;
    private final Set<JobType> claimableTypes;
    private final List<Group> localGroups;
    private final Map<SelectionKey, Optional<ObserverSelection>> selections = new ConcurrentHashMap<>();

    /// Evaluates the claim rules for the node.
    ///
    /// @param registration the node's registration of `declaration`
    public NodeRouting(ClusterRouting cluster, ApplicationDeclaration declaration, Registration registration) {
        this.cluster = cluster;
        this.declaration = declaration;
        this.registration = registration;
        this.claimableTypes = cluster.getClaimableTypes(registration);
        Set<Integer> groupIds = getLocalGroupIds();
        this.localGroups = cluster.getRoutingTable().getGroups().stream()
                .filter(group -> groupIds.contains(group.id()))
                .map(this::applyLocalAttributes)
                .toList();
    }

    /// Returns the routing of a node that has not registered yet. It has generation 0, and claims nothing.
    public static NodeRouting createUnregistered(ApplicationDeclaration declaration) {
        return new NodeRouting(
                new ClusterRouting(new RegistryState(0, List.of(), List.of(), List.of()), Set.of()),
                declaration,
                new Registration(0, 0, declaration.name(), List.of(), false, false));
    }

    public ClusterRouting getCluster() {
        return cluster;
    }

    public RoutingTable getRoutingTable() {
        return cluster.getRoutingTable();
    }

    public Registration getRegistration() {
        return registration;
    }

    /// Returns the groups that this node's observers are or were in, with the `transactional` and `batchSize` that
    /// apply on this node. A later snapshot can have more groups.
    public List<Group> getLocalGroups() {
        return localGroups;
    }

    /// Returns the ids of [#getLocalGroups()], and those of such groups that are deleted.
    public Set<Integer> getLocalGroupIds() {
        return cluster.getHistory().getGroupIds(registration);
    }

    /// Returns the job types that this node may claim.
    public Set<JobType> getClaimableTypes() {
        return claimableTypes;
    }

    /// Returns the observers that a claimed job runs. Returns empty if the job must be released without an attempt:
    /// this node may no longer claim `jobType`, or the job is newer than this snapshot.
    public Optional<ObserverSelection> selectObservers(JobType jobType, RoutedGroups routed) {
        SelectionKey key = new SelectionKey(jobType, routed);
        Optional<ObserverSelection> cached = selections.get(key);
        if (cached != null) {
            return cached;
        }
        Optional<ObserverSelection> selection = computeSelection(jobType, routed);
        if (selections.size() < MAX_CACHED_SELECTIONS) {
            selections.put(key, selection);
        }
        return selection;
    }

    private Optional<ObserverSelection> computeSelection(JobType jobType, RoutedGroups routed) {
        int generation = getRoutingTable().getGeneration();
        if (!claimableTypes.contains(jobType)
                || routed.entries().stream().anyMatch(entry -> entry.generation() > generation)) {
            return Optional.empty();
        }
        return Optional.of(new ObserverSelection(registration.observers().stream()
                .filter(observer -> observer.typeCodes().contains(jobType.typeCode()))
                .map(Registration.Observer::name)
                .filter(name -> cluster.getHistory().getOwningGroupId(registration.application(), name, routed)
                        == jobType.groupId())
                .collect(toUnmodifiableSet())));
    }

    /// A group that this node declares has the declared attributes, because its code is written for them. Any other
    /// group runs without batches, and in a transaction if one of its local observers expects one.
    private Group applyLocalAttributes(Group group) {
        Optional<DeclaredGroup> declared = declaration.findGroup(group.name());
        if (declared.isPresent()) {
            return group.withAttributes(
                    group.afterId(),
                    declared.get().transactional(),
                    declared.get().batchSize());
        }
        boolean expectsTransaction = declaration.observers().stream()
                .filter(observer -> cluster.getHistory()
                        .getGroupIds(declaration.name(), observer.name())
                        .contains(group.id()))
                .flatMap(observer -> declaration.findGroup(observer.groupName()).stream())
                .anyMatch(DeclaredGroup::transactional);
        return group.withAttributes(group.afterId(), group.transactional() || expectsTransaction, 1);
    }
}
