package cauril.webhooks.internal.store.search;

import static cauril.webhooks.internal.store.model.Pause.ALL_TYPES;

import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.inbox.Pause;
import cauril.webhooks.internal.routing.ClusterRouting;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.RoutingTable;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.store.registry.RegistryStore;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The groups, live nodes and pauses, which determine whether a pending job can be claimed.
///
/// @param pauses ordered by type, so a pause of all types precedes the others
public record ClusterState(ClusterRouting routing, Set<JobType> runnableTypes, List<Pause> pauses) {
    public static ClusterState read(SqlSession session) throws SQLException {
        // The pauses are read first, so that the routing table has every group to which they refer.
        List<Map.Entry<Integer, String>> pauseRows = session.queryRows(
                "SELECT group_id, type FROM cauril_pause ORDER BY type, group_id",
                row -> Map.entry(row.getInt(1), TextColumnCodec.decode(row.getString(2))));
        ClusterRouting routing = RegistryStore.readCluster(session);
        List<Pause> pauses = pauseRows.stream()
                .map(row -> new Pause(
                        routing.getRoutingTable()
                                .findGroup(row.getKey())
                                .map(Group::name)
                                .orElse(null),
                        row.getValue().equals(ALL_TYPES) ? null : row.getValue()))
                .toList();
        return new ClusterState(routing, routing.getRunnableTypes(), pauses);
    }

    public RoutingTable getRoutingTable() {
        return routing.getRoutingTable();
    }

    /// Returns the group `name`, or throws an [InboxException] with `NO_SUCH_GROUP`.
    public Group getGroup(String name) {
        return getRoutingTable()
                .findGroup(name)
                .orElseThrow(() -> new InboxException(
                        Reason.NO_SUCH_GROUP,
                        name,
                        getRoutingTable().getGroups().stream()
                                .map(Group::name)
                                .sorted()
                                .collect(Collectors.joining(", "))));
    }

    /// Like [#getGroup], but returns the id, and [Group#NO_ID] if `name` is null.
    public int getGroupId(@Nullable String name) {
        return name == null ? Group.NO_ID : getGroup(name).id();
    }

    /// Also returns the name of a deleted group. A group that was registered after this state was read is named by
    /// its id.
    public String getGroupName(int groupId) {
        return getRoutingTable().findGroup(groupId).map(Group::name).orElseGet(() -> "#" + groupId);
    }

    /// Whether a live node can run the jobs of the group `groupId` that have `typeCode`.
    public boolean isRunnable(int groupId, int typeCode) {
        return runnableTypes.contains(new JobType(groupId, typeCode));
    }

    boolean isPaused(int groupId, String type) {
        Pause scope = new Pause(getGroupName(groupId), type);
        return pauses.stream().anyMatch(pause -> pause.covers(scope));
    }
}
