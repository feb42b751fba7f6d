package cauril.webhooks.internal.routing;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// A snapshot of the registry and of the live nodes. It decides which node may run which jobs.
public final class ClusterRouting {
    private final RegistryState state;
    private final Set<Long> liveNodeIds;
    private final RoutingTable routingTable;
    private final ObserverHistory history;
    private final Map<Long, Map<JobType, Set<String>>> observerNamesByNodeId = new HashMap<>();
    private final Set<JobType> runnableTypes;

    /// Evaluates the claim rules for each live node.
    ///
    /// @param liveNodeIds the nodes whose heartbeat has not expired
    public ClusterRouting(RegistryState state, Set<Long> liveNodeIds) {
        this.state = state;
        this.liveNodeIds = Set.copyOf(liveNodeIds);
        this.routingTable = new RoutingTable(state.generation(), state.groups());
        this.history = new ObserverHistory(state.assignments());
        for (Registration registration : state.registrations()) {
            observerNamesByNodeId.put(registration.nodeId(), indexObserverNames(registration));
        }
        this.runnableTypes = getLiveRegistrations().stream()
                .flatMap(registration -> getClaimableTypes(registration).stream())
                .collect(toUnmodifiableSet());
    }

    public RegistryState getState() {
        return state;
    }

    public Set<Long> getLiveNodeIds() {
        return liveNodeIds;
    }

    public RoutingTable getRoutingTable() {
        return routingTable;
    }

    /// Returns the job types that at least one live node may claim.
    public Set<JobType> getRunnableTypes() {
        return runnableTypes;
    }

    /// Whether a registered node, live or not, has an observer for `jobType` that is or was in its group.
    public boolean hasObserver(JobType jobType) {
        return observerNamesByNodeId.values().stream().anyMatch(namesByJobType -> namesByJobType.containsKey(jobType));
    }

    /// Counts the live nodes that have an observer in the group `groupId`.
    public int countLiveNodes(int groupId) {
        return (int) getLiveRegistrations().stream()
                .filter(registration -> registration.observers().stream()
                        .anyMatch(observer -> history.getActiveGroupIds(registration.application(), observer)
                                .contains(groupId)))
                .count();
    }

    /// Returns the groups whose `after` names the group `groupId`.
    public List<Group> findDependentGroups(int groupId) {
        return routingTable.getGroups().stream()
                .filter(group -> group.afterId() == groupId)
                .toList();
    }

    ObserverHistory getHistory() {
        return history;
    }

    /// Returns the job types for which the node has an observer, except those that it must leave to a newer node.
    Set<JobType> getClaimableTypes(Registration registration) {
        if (!registration.runsJobs()) {
            return Set.of();
        }
        Map<JobType, Set<String>> ownNames = indexObserverNames(registration);
        return ownNames.keySet().stream()
                .filter(jobType -> routingTable
                        .findGroup(jobType.groupId())
                        .filter(group -> !group.deleted())
                        .isPresent())
                .filter(jobType -> state.registrations().stream()
                        .filter(other -> other.generation() > registration.generation())
                        .noneMatch(newer -> isReserved(newer, jobType, ownNames.getOrDefault(jobType, Set.of()))))
                .collect(toUnmodifiableSet());
    }

    /// Whether `newer` has an observer for `jobType` that a node with `olderNames` would skip. If `newer` has stopped
    /// and has no more observers than that node, the difference is taken as a rename, which must not stall jobs.
    private boolean isReserved(Registration newer, JobType jobType, Set<String> olderNames) {
        Set<String> newerNames =
                observerNamesByNodeId.getOrDefault(newer.nodeId(), Map.of()).getOrDefault(jobType, Set.of());
        return !olderNames.containsAll(newerNames)
                && (liveNodeIds.contains(newer.nodeId()) || newerNames.size() > olderNames.size());
    }

    /// Lists each observer under each of its types, in each group that it is or was in.
    private Map<JobType, Set<String>> indexObserverNames(Registration registration) {
        Map<JobType, Set<String>> namesByJobType = new HashMap<>();
        for (Registration.Observer observer : registration.observers()) {
            for (int groupId : history.getGroupIds(registration.application(), observer.name())) {
                for (int typeCode : observer.typeCodes()) {
                    namesByJobType
                            .computeIfAbsent(new JobType(groupId, typeCode), _ -> new HashSet<>())
                            .add(observer.name());
                }
            }
        }
        return namesByJobType;
    }

    private List<Registration> getLiveRegistrations() {
        return state.registrations().stream()
                .filter(registration -> liveNodeIds.contains(registration.nodeId()))
                .toList();
    }
}
