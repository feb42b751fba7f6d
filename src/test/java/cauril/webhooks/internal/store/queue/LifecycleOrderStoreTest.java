package cauril.webhooks.internal.store.queue;

import static cauril.webhooks.internal.store.StoreFixture.createEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.inbox.EventTarget;
import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.command.JobCommands;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.model.Operator;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/// Events of one object that have the same `created_at`.
class LifecycleOrderStoreTest extends QueueStoreTestBase {
    /// Each list is in life cycle order.
    private static final List<List<String>> LIFECYCLES = List.of(
            List.of("payment.created", "payment.processing", "payment.failed", "payment.succeeded"),
            List.of("payment.created", "payment.requires_action", "payment.failed", "payment.canceled"),
            List.of("refund.pending", "refund.succeeded"),
            List.of("refund.pending", "refund.failed"),
            List.of(
                    "subscription.created",
                    "subscription.updated",
                    "subscription.past_due",
                    "subscription.unpaid",
                    "subscription.canceled"),
            List.of("invoice.created", "invoice.payment_failed", "invoice.paid"));

    private int eventCount;

    @Test
    void backlogRunsInLifecycleOrderAndIsNotStale() throws SQLException {
        node.hasCapacity = false;
        for (List<String> types : LIFECYCLES) {
            List<IncomingEvent> events = createTiedEvents(types);
            events.reversed().forEach(node::storeEvents);

            for (IncomingEvent expectedEvent : events) {
                ClaimedJob job = node.claimJobs(expectedEvent).getFirst();
                assertThat(job.getEventType())
                        .isEqualTo(expectedEvent.getEnvelope().type());
                assertThat(completeAndCheckStale(job, expectedEvent))
                        .as(job.getEventType())
                        .isFalse();
            }
        }
    }

    @Test
    void insertClaimsEarliestTypeOfBatch() {
        node.storeEvents(createEvent("payment.succeeded", "a", "p", 1), createEvent("payment.processing", "b", "p", 1));

        assertThat(node.dispatchedJobs).extracting(ClaimedJob::getEventId).containsExactly("b");
    }

    @Test
    void createdAtTakesPrecedenceOverLifecycle() throws SQLException {
        IncomingEvent olderEvent = createEvent("payment.failed", "b", "p", 1);
        IncomingEvent newerEvent = createEvent("payment.processing", "a", "p", 2);
        node.storeEvents(newerEvent, olderEvent);

        assertThat(node.dispatchedJobs).extracting(ClaimedJob::getEventId).containsExactly("b");
        node.completeJob(node.dispatchedJobs.getFirst());
        assertThat(completeAndCheckStale(node.claimJobs(newerEvent).getFirst(), newerEvent))
                .isFalse();
    }

    @Test
    void eventIsStaleIfLaterTypeIsDone() throws SQLException {
        for (List<String> types : LIFECYCLES) {
            for (int i = 1; i < types.size(); i++) {
                assertThat(isStaleAfter(types.get(i), types.get(i - 1)))
                        .as("%s after %s", types.get(i - 1), types.get(i))
                        .isTrue();
            }
        }
    }

    @Test
    void typesWithoutKnownOrderAreNotStale() throws SQLException {
        for (List<String> types : List.of(
                List.of("payment.processing", "payment.requires_action"),
                List.of("payment.succeeded", "payment.canceled"),
                List.of("refund.succeeded", "refund.failed"),
                List.of("subscription.updated", "subscription.updated"),
                List.of("payment.created", "payment.undocumented"),
                List.of("payment.succeeded", "payment.undocumented"))) {
            assertThat(isStaleAfter(types.getFirst(), types.getLast()))
                    .as("%s", types)
                    .isFalse();
            assertThat(isStaleAfter(types.getLast(), types.getFirst()))
                    .as("%s reversed", types)
                    .isFalse();
        }
    }

    /// Release 0.1.0 stored `created` as the sort key of every type.
    @Test
    void jobOfEarlierReleaseRunsByArrivalAndIsStale() throws SQLException {
        node.hasCapacity = false;
        List<IncomingEvent> events = createTiedEvents(List.of("payment.succeeded", "payment.processing"));
        events.forEach(node::storeEvents);
        testDatabase.executeStatements("UPDATE cauril_job SET place = 1000000000");

        node.completeJob(node.claimJobs(events.getFirst()).getFirst());

        assertThat(completeAndCheckStale(node.claimJobs(events.getLast()).getFirst(), events.getLast()))
                .isTrue();
    }

    @Test
    void forcedReplayKeepsLifecycleOrder() throws SQLException {
        List<IncomingEvent> events = createTiedEvents(List.of("payment.succeeded", "payment.processing"));
        JobCommands commands = new JobCommands(_ -> Mode.ANY, new Operator("test", false));
        List<ClaimedJob> jobs = new ArrayList<>();
        for (IncomingEvent event : events) {
            ClaimedJob job = node.storeAndClaim(event);
            node.completeJob(job);
            jobs.add(job);
        }

        jobs.forEach(job -> node.runWithSession(session ->
                commands.replayEvent(session, job.getClaimHandle().seq(), EventTarget.of(job.getEventId()), true)));

        assertThat(node.claimJobs(events.getFirst()))
                .extracting(ClaimedJob::getEventType)
                .containsExactly("payment.processing");
    }

    private boolean isStaleAfter(String doneType, String type) throws SQLException {
        List<IncomingEvent> events = createTiedEvents(List.of(doneType, type));
        node.completeJob(node.storeAndClaim(events.getFirst()));
        return completeAndCheckStale(node.storeAndClaim(events.getLast()), events.getLast());
    }

    private boolean completeAndCheckStale(ClaimedJob job, IncomingEvent event) throws SQLException {
        StoreFixture.Attempt attempt = node.beginAttempt(job);
        boolean stale = attempt.isStale(event);
        attempt.commit();
        return stale;
    }

    /// Creates one event of each of `types`, for a new object.
    private List<IncomingEvent> createTiedEvents(List<String> types) {
        String objectId = "object_" + eventCount;
        return types.stream()
                .map(type -> createEvent(type, "event_" + eventCount++, objectId, 1))
                .toList();
    }
}
