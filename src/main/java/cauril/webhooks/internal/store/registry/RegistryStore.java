package cauril.webhooks.internal.store.registry;

import cauril.webhooks.internal.routing.ClusterRouting;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.RegistryState;
import cauril.webhooks.internal.routing.RoutingTable;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.time.Timing;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Reads, locks and writes the registry as a whole.
public final class RegistryStore {
    private static final String STATUS_QUERY = """
            SELECT r.generation, n.id, CASE WHEN n.heartbeat >= {now} - %s THEN 1 ELSE 0 END
            FROM cauril_registry r LEFT JOIN cauril_node n ON 1 = 1""".formatted(Timing.HEARTBEAT_TIMEOUT.toMillis());

    /// The result of [#deleteGroup].
    public sealed interface DeleteResult {
        record Deleted() implements DeleteResult {}

        record HasLiveNodes(int nodeCount) implements DeleteResult {}

        /// The `after` of the groups `groupNames` names the group.
        record HasDependents(List<String> groupNames) implements DeleteResult {}
    }

    /// @param memberIds the nodes that have a row in `cauril_node`. Unlike a heartbeat, a row outlasts an outage.
    /// @param liveNodeIds the members whose heartbeat has not expired
    record Status(int generation, Set<Long> memberIds, Set<Long> liveNodeIds) {}

    private record StatusRow(int generation, long nodeId, boolean live) {}

    private RegistryStore() {}

    /// Reads a consistent snapshot, without a lock.
    public static ClusterRouting readCluster(SqlSession session) throws SQLException {
        while (true) {
            RegistryState state = readState(session);
            Status status = readStatus(session);
            if (status.generation() == state.generation()) {
                return new ClusterRouting(state, status.liveNodeIds());
            }
        }
    }

    /// Blocks changes of the registry until the current transaction ends. It does not change the generation.
    public static void lockRegistry(SqlSession session) throws SQLException {
        session.executeUpdate("UPDATE cauril_registry SET generation = generation");
    }

    /// Locks the registry and marks the group `groupId` as deleted, unless it is in use. Call it in a transaction. It
    /// does not change the group's jobs.
    public static DeleteResult deleteGroup(SqlSession session, int groupId) throws SQLException {
        lockRegistry(session);
        ClusterRouting cluster = readCluster(session);
        int liveNodeCount = cluster.countLiveNodes(groupId);
        if (liveNodeCount > 0) {
            return new DeleteResult.HasLiveNodes(liveNodeCount);
        }
        List<Group> dependents = cluster.findDependentGroups(groupId);
        if (!dependents.isEmpty()) {
            return new DeleteResult.HasDependents(
                    dependents.stream().map(Group::name).toList());
        }
        writeState(session, cluster.getState(), cluster.getState().deleteGroup(groupId));
        return new DeleteResult.Deleted();
    }

    static Status readStatus(SqlSession session) throws SQLException {
        List<StatusRow> rows = session.queryRows(
                STATUS_QUERY, row -> new StatusRow(row.getInt(1), row.getLong(2), row.getInt(3) == 1));
        Set<Long> memberIds = new HashSet<>();
        Set<Long> liveNodeIds = new HashSet<>();
        for (StatusRow row : rows) {
            // With no node, the one row has the id NULL, which is read as 0 and matches no registration.
            memberIds.add(row.nodeId());
            if (row.live()) {
                liveNodeIds.add(row.nodeId());
            }
        }
        return new Status(rows.getFirst().generation(), memberIds, liveNodeIds);
    }

    /// The result is consistent only if the registry is locked, or if the generation is unchanged afterwards.
    static RegistryState readState(SqlSession session) throws SQLException {
        RoutingTable table = GroupStore.readRoutingTable(session);
        return new RegistryState(
                table.getGeneration(),
                table.getGroupsIncludingDeleted(),
                ObserverStore.readAssignments(session),
                ObserverStore.readRegistrations(session));
    }

    /// The registry must have been locked before `previous` was read.
    static void writeState(SqlSession session, RegistryState previous, RegistryState next) throws SQLException {
        if (next.generation() == previous.generation()) {
            return;
        }
        session.executeUpdate("UPDATE cauril_registry SET generation = ?", next.generation());
        GroupStore.writeGroups(session, previous, next);
        ObserverStore.writeAssignments(session, previous.assignments(), next.assignments());
        ObserverStore.writeRegistrations(session, previous.registrations(), next.registrations());
    }
}
