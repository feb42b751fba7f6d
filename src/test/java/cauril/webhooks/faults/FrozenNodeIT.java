package cauril.webhooks.faults;

import static cauril.webhooks.faults.FaultNode.createShipOrderSql;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// A node gets SIGSTOP while its observer holds the row lock of an order.
@Tag("faults")
class FrozenNodeIT {
    private static final String FROZEN_NODE_NAME = "frozen";

    @ParameterizedTest
    @MethodSource("cauril.webhooks.fixture.DatabaseType#getServerTypes")
    void anotherNodeCommitsOnceBeforeTheFrozenNodeResumes(DatabaseType databaseType) {
        String eventId = "terminable";
        int orderId = 1;
        SharedNodes.runWithNode(databaseType, otherNode -> {
            try (FaultNode frozenNode = new FaultNode(otherNode.database).withScaledTimeouts()) {
                otherNode.observer.releaseLatch(eventId);
                suspendWhileLockingOrder(frozenNode, eventId, orderId);

                otherNode.inspector.awaitCommittedOnce(eventId);

                resumeNode(frozenNode, eventId);
                frozenNode.server.sendUntilAcknowledged(createPaymentEvent("after_resume"));
                otherNode.inspector.awaitCommittedOnce("after_resume");
                // A clean stop waits for the resumed attempt.
                frozenNode.server.stop();
                assertThat(otherNode.inspector.queryColumn(
                                "SELECT node FROM observer_run WHERE event_id = '" + eventId + "'"))
                        .hasSize(1)
                        .doesNotContain(FROZEN_NODE_NAME);
                assertThat(otherNode.getShippedCount(orderId)).isEqualTo(1);
            }
        });
    }

    @ParameterizedTest
    @MethodSource("cauril.webhooks.fixture.DatabaseType#getServerTypes")
    void onlyTheLockedObjectWaitsIfTheFrozenSessionCannotBeTerminated(DatabaseType databaseType) {
        String eventId = "protected";
        int orderId = 2;
        SharedNodes.runWithNode(databaseType, otherNode -> {
            // An ordinary user cannot terminate a session of the superuser.
            try (FaultNode frozenNode = new FaultNode(otherNode.database.asSuperuser()).withScaledTimeouts()) {
                otherNode.observer.releaseLatch(eventId);
                suspendWhileLockingOrder(frozenNode, eventId, orderId);
                otherNode.server.sendUntilAcknowledged(
                        createPaymentEvent("same_object").objectId("pay_" + eventId));

                otherNode.server.awaitLog("Could not end the database session");
                otherNode.server.sendUntilAcknowledged(createPaymentEvent("other_object"));
                otherNode.inspector.awaitCommittedOnce("other_object");
                assertThat(otherNode.inspector.getEventState(eventId)).isEqualTo("pending");
                assertThat(otherNode.inspector.getEventState("same_object")).isEqualTo("pending");

                resumeNode(frozenNode, eventId);
                otherNode.inspector.awaitCommittedOnce(eventId);
                otherNode.inspector.awaitCommittedOnce("same_object");
                assertThat(otherNode.getShippedCount(orderId)).isEqualTo(1);
            }
        });
    }

    /// Starts `node`, and suspends it while its attempt holds the order's lock and waits for the latch `eventId`.
    private static void suspendWhileLockingOrder(FaultNode node, String eventId, int orderId) {
        node.server.withName(FROZEN_NODE_NAME).start();
        node.insertOrder(orderId);
        node.server.sendUntilAcknowledged(createPaymentEvent(eventId)
                .with("sql", createShipOrderSql(orderId))
                .with("latch", eventId));
        node.observer.awaitStartedRun(eventId);
        node.awaitOrderLocked(orderId);
        node.server.suspendProcess();
    }

    private static void resumeNode(FaultNode node, String latchName) {
        node.server.resumeProcess();
        node.observer.releaseLatch(latchName);
    }
}
