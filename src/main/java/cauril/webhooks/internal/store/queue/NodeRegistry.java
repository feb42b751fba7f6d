package cauril.webhooks.internal.store.queue;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.dialect.JobSql;
import cauril.webhooks.internal.store.dialect.QueueDialect;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.DueCursor;
import cauril.webhooks.internal.store.model.NodeIdentity;
import cauril.webhooks.internal.store.model.Pause;
import cauril.webhooks.internal.time.Timing;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The nodes that share the database. Each writes heartbeats in database time to `cauril_node`. There is no leader.
public final class NodeRegistry {
    /// The kinds of rows of [#POLL_QUERY], whose first column is the ordinal.
    private enum RowKind {
        LIVE_NODE,
        EXPIRED_NODE,
        PAUSE,
        GENERATION,
        FIRST_DUE
    }

    @SuppressWarnings("InlineFormatString") // The ordinals in it must be next to their enum.
    private static final String POLL_QUERY = """
            SELECT CASE WHEN heartbeat < {now} - %s THEN 1 ELSE 0 END, id, 0, 0, name FROM cauril_node
            UNION ALL SELECT 2, 0, group_id, 0, type FROM cauril_pause
            UNION ALL SELECT 3, generation, 0, 0, '' FROM cauril_registry
            UNION ALL SELECT 4, due, group_id, type_code, '' FROM (%s) first_due WHERE due <= {now}""";

    /// A node of the cluster.
    public record Member(long id, String name) {}

    /// The cluster state that each node reads once per second.
    ///
    /// @param generation the generation of the group registry
    /// @param liveNodeIds this node, and the other nodes whose heartbeat has not expired
    /// @param expiredNodes the other nodes whose last heartbeat is older than [Timing#HEARTBEAT_TIMEOUT]
    /// @param firstDueCursors the position before the first unclaimed due job of each job type that has one
    public record PollResult(
            int generation,
            Set<Long> liveNodeIds,
            List<Member> expiredNodes,
            Set<Pause> pauses,
            Map<JobType, DueCursor> firstDueCursors) {}

    private record PollRow(RowKind kind, long longValue, int groupId, int typeCode, String textValue) {}

    private final NodeIdentity identity;

    public NodeRegistry(NodeIdentity identity) {
        this.identity = identity;
    }

    /// Updates this node's heartbeat, or registers the node again if another node has removed it.
    public void sendHeartbeat(SqlSession session) throws SQLException {
        if (session.executeWithSessionSettings(
                                "UPDATE cauril_node SET heartbeat = {now} WHERE id = ?", identity.getId())
                        == 0
                && !isRegistered(session)) {
            registerNode(session);
        }
    }

    /// Inserts this node's row. This is safe at any isolation level, unlike [#sendHeartbeat]: at MariaDB's default
    /// level, the first heartbeats of two nodes would take the same gap lock and deadlock.
    public void registerNode(SqlSession session) throws SQLException {
        session.executeWithSessionSettings(
                "INSERT INTO cauril_node (id, heartbeat, name) VALUES (?, {now}, ?)",
                identity.getId(),
                TextColumnCodec.encodeTruncated(identity.getName()));
    }

    public boolean isRegistered(SqlSession session) throws SQLException {
        return !session.queryWithSessionSettings(
                        "SELECT id FROM cauril_node WHERE id = ?", SqlSession.LONG_COLUMN, identity.getId())
                .isEmpty();
    }

    /// Reads the cluster state from one snapshot.
    public PollResult pollClusterState(SqlSession session) throws SQLException {
        List<PollRow> pollRows = session.queryWithPrefix(
                QueueDialect.of(session).getDueScanSettingsSql(),
                POLL_QUERY.formatted(
                        Timing.HEARTBEAT_TIMEOUT.toMillis(),
                        QueueDialect.of(session).formatFirstDueQuery(session)),
                row -> new PollRow(
                        RowKind.values()[row.getInt(1)],
                        row.getLong(2),
                        row.getInt(3),
                        row.getInt(4),
                        TextColumnCodec.decode(row.getString(5))));
        int generation = 0;
        Set<Long> liveNodeIds = new HashSet<>(Set.of(identity.getId()));
        List<Member> expiredNodes = new ArrayList<>();
        Set<Pause> pauses = new HashSet<>();
        Map<JobType, DueCursor> firstDueCursors = new HashMap<>();
        for (PollRow row : pollRows) {
            switch (row.kind()) {
                case LIVE_NODE -> liveNodeIds.add(row.longValue());
                case EXPIRED_NODE -> expiredNodes.add(new Member(row.longValue(), row.textValue()));
                case PAUSE -> pauses.add(new Pause(row.groupId(), row.textValue()));
                case GENERATION -> generation = (int) row.longValue();
                case FIRST_DUE ->
                    firstDueCursors.put(
                            new JobType(row.groupId(), row.typeCode()), DueCursor.startingAt(row.longValue()));
            }
        }
        expiredNodes.removeIf(node -> node.id() == identity.getId());
        return new PollResult(
                generation, Set.copyOf(liveNodeIds), expiredNodes, Set.copyOf(pauses), Map.copyOf(firstDueCursors));
    }

    /// Returns the other nodes that hold claims but have no row in `cauril_node`. Such a node was removed after its
    /// heartbeat expired, resumed and claimed jobs, and then stopped before it registered again.
    public List<Member> findUnregisteredNodes(SqlSession session) throws SQLException {
        String query = """
                SELECT DISTINCT w.node FROM cauril_job w
                WHERE w.node > 0 AND w.node <> ? AND NOT EXISTS (SELECT 1 FROM cauril_node n WHERE n.id = w.node)""";
        return session.queryWithSessionSettings(query, row -> new Member(row.getLong(1), "unknown"), identity.getId());
    }

    public Member getLocalNode() {
        return new Member(identity.getId(), identity.getName());
    }

    public List<ClaimHandle> findClaims(SqlSession session, Member node) throws SQLException {
        return session.queryWithSessionSettings(
                "SELECT " + JobSql.CLAIM_HANDLE_COLUMNS + " FROM cauril_job w WHERE node = ? AND node > 0",
                JobSql.CLAIM_HANDLE_MAPPER,
                node.id());
    }

    /// Deletes the row of `node`. Call after all its claims have been released.
    public void removeNode(SqlSession session, Member node) throws SQLException {
        session.executeWithSessionSettings("DELETE FROM cauril_node WHERE id = ?", node.id());
    }
}
