package cauril.webhooks.internal.store.queue;

import static cauril.webhooks.internal.store.StoreFixture.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.model.ClaimHandle;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class NodeRegistryStoreTest extends QueueStoreTestBase {
    @Test
    void reportsUnregisteredAndExpiredNodesWithTheirClaims() throws SQLException {
        ClaimHandle claimHandle =
                node.storeAndClaim(createPaymentEvent("a", "p", 1)).getClaimHandle();
        node.runWithSession(session -> node.jobQueue.markAttemptStarted(session, claimHandle));
        NodeRegistry.Member member = node.nodeRegistry.getLocalNode();

        try (StoreFixture otherNode = new StoreFixture(testDatabase)) {
            assertThat(otherNode.callWithSession(otherNode.nodeRegistry::findUnregisteredNodes))
                    .extracting(NodeRegistry.Member::id)
                    .containsExactly(node.identity.getId());

            node.runWithSession(node.nodeRegistry::sendHeartbeat);
            assertThat(otherNode.callWithSession(otherNode.nodeRegistry::findUnregisteredNodes))
                    .isEmpty();
            assertThat(otherNode.pollClusterState().expiredNodes()).isEmpty();

            testDatabase.executeStatements("UPDATE cauril_node SET heartbeat = heartbeat - 10001");
            assertThat(otherNode.pollClusterState().expiredNodes()).containsExactly(member);
            List<ClaimHandle> claims =
                    otherNode.callWithSession(session -> otherNode.nodeRegistry.findClaims(session, member));
            assertThat(claims).containsExactly(claimHandle);
            assertThat(claims.getFirst().started()).isTrue();
        }
    }
}
