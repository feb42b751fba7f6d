package cauril.webhooks.internal.routing;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// The registered groups at one generation of the registry.
public final class RoutingTable {
    private final int generation;
    private final List<Group> groups;
    private final List<List<Route>> routesByTypeCode;

    /// Computes the routes of each type.
    ///
    /// @param groups ordered by id, including the deleted groups
    public RoutingTable(int generation, List<Group> groups) {
        this.generation = generation;
        this.groups = List.copyOf(groups);
        this.routesByTypeCode = IntStream.range(0, TypeCodes.COUNT)
                .mapToObj(this::computeRoutes)
                .toList();
    }

    public int getGeneration() {
        return generation;
    }

    /// Returns the groups that are not deleted.
    public List<Group> getGroups() {
        return groups.stream().filter(group -> !group.deleted()).toList();
    }

    public List<Group> getGroupsIncludingDeleted() {
        return groups;
    }

    /// Does not return a deleted group.
    public Optional<Group> findGroup(String name) {
        return getGroups().stream().filter(group -> group.name().equals(name)).findFirst();
    }

    /// Also returns a deleted group.
    public Optional<Group> findGroup(int id) {
        return groups.stream().filter(group -> group.id() == id).findFirst();
    }

    /// Returns the jobs of a new event with `typeCode`.
    public List<Route> getRoutes(int typeCode) {
        return routesByTypeCode.get(typeCode);
    }

    private List<Route> computeRoutes(int typeCode) {
        List<Group> observing = getGroups().stream()
                .filter(group -> group.typeCodes().contains(typeCode))
                .toList();
        return observing.stream()
                .map(group -> new Route(
                        group.id(),
                        observing.stream().anyMatch(other -> other.id() == group.afterId())
                                ? group.afterId()
                                : Group.NO_ID,
                        observing.stream().anyMatch(other -> other.afterId() == group.id())))
                .toList();
    }
}
