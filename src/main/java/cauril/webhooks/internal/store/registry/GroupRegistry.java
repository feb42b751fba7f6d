package cauril.webhooks.internal.store.registry;

import cauril.webhooks.internal.routing.ApplicationDeclaration;
import cauril.webhooks.internal.routing.ClusterRouting;
import cauril.webhooks.internal.routing.NodeRouting;
import cauril.webhooks.internal.routing.Registrar;
import cauril.webhooks.internal.routing.Registration;
import cauril.webhooks.internal.routing.RegistryState;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import cauril.webhooks.internal.store.model.NodeIdentity;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;

/// One node's registration, and its cached snapshot of the registry. It is thread-safe.
public final class GroupRegistry {
    private final long nodeId;
    private final ApplicationDeclaration declaration;
    private final AtomicReference<NodeRouting> routing;

    public GroupRegistry(NodeIdentity identity, ApplicationDeclaration declaration) {
        this.nodeId = identity.getId();
        this.declaration = declaration;
        this.routing = new AtomicReference<>(NodeRouting.createUnregistered(declaration));
    }

    /// Returns the cached snapshot. It is the same instance until the registry or the set of live nodes changes.
    public NodeRouting getRouting() {
        return Objects.requireNonNull(routing.get());
    }

    /// Registers the node's groups and observers. A node without observers only reads the registry, so that it
    /// never counts as the most recent version of an application.
    ///
    /// @param sendHeartbeat makes the node live in the same transaction
    /// @throws RuntimeException a `ConfigurationException` if the declaration conflicts with the registry
    public void registerNode(SqlSession session, SqlConsumer sendHeartbeat) throws SQLException {
        Registration registration = declaration.observers().isEmpty()
                ? getRouting().getRegistration()
                : session.callInTransaction(transaction -> writeRegistration(transaction, sendHeartbeat));
        routing.set(new NodeRouting(RegistryStore.readCluster(session), declaration, registration));
    }

    /// Updates the snapshot, removes the registrations of stopped nodes, and restores this node's registration if
    /// another node has removed it. It runs one small query if nothing has changed. Call it at each poll.
    public NodeRouting refreshRouting(SqlSession session) throws SQLException {
        RegistryStore.Status status = RegistryStore.readStatus(session);
        ClusterRouting cluster = getRouting().getCluster();
        if (status.generation() != cluster.getState().generation()
                || !status.liveNodeIds().equals(cluster.getLiveNodeIds())) {
            cluster = reloadRouting(session).getCluster();
        }
        if (reconcileState(cluster.getState(), status.memberIds()).generation()
                == cluster.getState().generation()) {
            return getRouting();
        }
        session.runInTransaction(transaction -> {
            RegistryStore.lockRegistry(transaction);
            RegistryState state = RegistryStore.readState(transaction);
            Set<Long> memberIds = RegistryStore.readStatus(transaction).memberIds();
            RegistryStore.writeState(transaction, state, reconcileState(state, memberIds));
        });
        return reloadRouting(session);
    }

    /// Reads a new snapshot, and writes nothing. Call it when a statement has found a newer generation.
    public NodeRouting reloadRouting(SqlSession session) throws SQLException {
        ClusterRouting cluster = RegistryStore.readCluster(session);
        return routing.updateAndGet(current ->
                cluster.getState().generation() < current.getRoutingTable().getGeneration()
                        ? current
                        : new NodeRouting(cluster, declaration, current.getRegistration()));
    }

    private Registration writeRegistration(SqlSession transaction, SqlConsumer sendHeartbeat) throws SQLException {
        RegistryStore.lockRegistry(transaction);
        sendHeartbeat.accept(transaction);
        RegistryState state = RegistryStore.readState(transaction);
        Set<Long> memberIds = RegistryStore.readStatus(transaction).memberIds();
        boolean hasEvents = transaction
                .queryFirstRow("SELECT seq FROM cauril_event ORDER BY seq LIMIT 1", SqlSession.LONG_COLUMN)
                .isPresent();
        RegistryState next = Registrar.registerNode(state, nodeId, declaration, memberIds, hasEvents);
        RegistryStore.writeState(transaction, state, next);
        return next.findRegistration(nodeId).orElseThrow();
    }

    private RegistryState reconcileState(RegistryState state, Set<Long> memberIds) {
        Registration registration = getRouting().getRegistration();
        boolean resumed = !registration.observers().isEmpty()
                && memberIds.contains(nodeId)
                && state.findRegistration(nodeId).isEmpty();
        return resumed ? state.restoreRegistration(registration) : state.removeStoppedNodes(memberIds);
    }
}
