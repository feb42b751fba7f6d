package cauril.webhooks.internal.routing;

import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredGroup;
import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredObserver;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A registry in memory, which starts with the content of a new schema.
public final class TestRegistry {
    public static final Set<Integer> ALL_TYPE_CODES =
            IntStream.range(0, TypeCodes.COUNT).boxed().collect(Collectors.toUnmodifiableSet());

    /// Whether `cauril_event` has rows, as after a migration.
    boolean hasEvents;

    RegistryState state = new RegistryState(
            1,
            List.of(new Group(Group.DEFAULT_ID, "default", "default", Group.NO_ID, true, 1, ALL_TYPE_CODES, false)),
            List.of(),
            List.of());

    private final Set<Long> liveNodeIds = new HashSet<>();
    private final Map<Long, ApplicationDeclaration> declarations = new HashMap<>();
    private final Map<Long, Registration> registrations = new HashMap<>();

    /// Creates the observer `method`, such as `shop.Orders.markPaid`. Without `types`, it observes all types.
    public static DeclaredObserver createObserver(String method, String groupName, String... types) {
        Set<Integer> typeCodes = Stream.of(types).map(TypeCodes::toCode).collect(Collectors.toUnmodifiableSet());
        return new DeclaredObserver(
                method + "(CaurilEvent)", groupName, types.length == 0 ? ALL_TYPE_CODES : typeCodes);
    }

    /// Declares an application without `default-group`, whose groups have the default attributes.
    public static ApplicationDeclaration createApplication(DeclaredObserver... observers) {
        return createApplication(null, List.of(), observers);
    }

    /// Declares an application. A group that is not in `groups` has the default attributes.
    ///
    /// @param defaultGroup the setting `default-group`, or null
    public static ApplicationDeclaration createApplication(
            String defaultGroup, List<DeclaredGroup> groups, DeclaredObserver... observers) {
        List<DeclaredGroup> allGroups = Stream.of(observers)
                .map(DeclaredObserver::groupName)
                .distinct()
                .map(name -> groups.stream()
                        .filter(group -> group.name().equals(name))
                        .findFirst()
                        .orElse(new DeclaredGroup(name, null, true, 1)))
                .toList();
        return new ApplicationDeclaration(
                defaultGroup == null ? "default" : defaultGroup,
                defaultGroup != null,
                allGroups,
                List.of(observers),
                true,
                false);
    }

    /// Registers a live node, and returns its id.
    public long startNode(ApplicationDeclaration declaration) {
        long nodeId = declarations.size() + 1L;
        state = Registrar.registerNode(state, nodeId, declaration, liveNodeIds, hasEvents);
        liveNodeIds.add(nodeId);
        declarations.put(nodeId, declaration);
        registrations.put(nodeId, state.findRegistration(nodeId).orElseThrow());
        return nodeId;
    }

    public void stopNode(long nodeId) {
        liveNodeIds.remove(nodeId);
        state = state.removeStoppedNodes(liveNodeIds);
    }

    /// Makes a node live again that was considered stopped.
    void resumeNode(long nodeId) {
        liveNodeIds.add(nodeId);
        if (state.findRegistration(nodeId).isEmpty()) {
            state = state.restoreRegistration(registrations.get(nodeId));
        }
    }

    public ClusterRouting getCluster() {
        return new ClusterRouting(state, liveNodeIds);
    }

    public NodeRouting getRouting(long nodeId) {
        return new NodeRouting(getCluster(), declarations.get(nodeId), registrations.get(nodeId));
    }

    public Group getGroup(String name) {
        return getCluster().getRoutingTable().findGroup(name).orElseThrow();
    }

    /// Returns the `routed` value of an event with `typeCode` that is stored now.
    public RoutedGroups routeEvent(int typeCode) {
        return new RoutedGroups(getCluster().getRoutingTable().getRoutes(typeCode).stream()
                .map(route -> new RoutedGroups.Entry(route.groupId(), state.generation()))
                .toList());
    }
}
