package cauril.webhooks.internal.store.queue;

import static cauril.webhooks.internal.store.StoreFixture.createEvent;
import static cauril.webhooks.internal.store.StoreFixture.createPaymentEvent;
import static cauril.webhooks.internal.store.model.LockResult.ACQUIRED;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.telemetry.AttemptOutcome;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// The jobs of one event in several groups.
class GroupJobsStoreTest extends QueueStoreTestBase {
    @Test
    void jobsOfOneEventRunAndEndIndependently() throws SQLException {
        setGroup(2, Group.NO_ID, "payment.created");
        testDatabase.executeStatements("UPDATE cauril_group SET dead_notices = TRUE");
        node.storeEvents(createPaymentEvent("a", "p", 1));
        ClaimHandle doneClaim = node.dispatchedJobs.getFirst().getClaimHandle();
        ClaimHandle deadClaim = node.dispatchedJobs.getLast().getClaimHandle();

        StoreFixture.Attempt runningAttempt = node.beginAttempt(node.dispatchedJobs.getFirst());
        StoreFixture.Attempt failingAttempt = node.beginAttempt(node.dispatchedJobs.getLast());
        assertThat(failingAttempt.lockResult).isEqualTo(ACQUIRED);
        failingAttempt.rollback();
        node.terminateSession(node.dispatchedJobs.getLast());
        AttemptRecord failure = new AttemptRecord(deadClaim, AttemptOutcome.FAILED, "n", 0, 0, "cause", "error");
        assertThat(node.releaseClaim(new ClaimRelease(deadClaim, EventState.DEAD, null, 1, 0, failure))
                        .released())
                .containsExactly(deadClaim);
        runningAttempt.commit();
        node.runWithSession(session -> node.jobQueue.recordDoneAttempts(
                session, List.of(new AttemptRecord(doneClaim, AttemptOutcome.DONE, "n", 0, 0, null, null))));

        assertThat(describeJobs()).containsExactly("a 2 dead");
        assertThat(testDatabase.queryRows(
                        "SELECT group_id, n, outcome FROM cauril_attempt ORDER BY group_id",
                        row -> row.getInt(1) + " " + row.getInt(2) + " " + row.getString(3)))
                .containsExactly("1 1 done", "2 1 failed");
        assertThat(testDatabase.queryRows(
                        "SELECT group_id, cause FROM cauril_dead_notice",
                        row -> row.getInt(1) + " " + row.getString(2)))
                .containsExactly("2 cause");
    }

    @Test
    void dependentBecomesDueWhenPrerequisiteCommits() throws SQLException {
        setGroup(2, Group.DEFAULT_ID, "payment.created");
        setGroup(3, 2, "payment.created");
        setGroup(4, Group.NO_ID, "payment.created");
        IncomingEvent event = createPaymentEvent("a", "p", 1);
        ClaimedJob prerequisite = node.storeAndClaim(event);
        assertThat(node.dispatchedJobs).hasSize(2);
        // The promotion must not wait for this attempt's lock on a job of the same event.
        StoreFixture.Attempt unrelatedAttempt = node.beginAttempt(node.dispatchedJobs.getLast());

        StoreFixture.Attempt rolledBackAttempt = node.beginAttempt(prerequisite);
        rolledBackAttempt.verifyBeforeCommit();
        rolledBackAttempt.rollback();
        assertThat(node.claimJobs(event, 2)).isEmpty();

        node.completeJob(prerequisite);
        unrelatedAttempt.commit();
        assertThat(describeJobs()).containsExactly("a 2 pending due", "a 3 pending");

        ClaimedJob dependent = node.claimJobs(event, 2).getFirst();
        assertThat(dependent.getClaimHandle().objectKey()).isEqualTo(prerequisite.getDependentObjectKey(2));
        node.completeJob(dependent);
        assertThat(describeJobs()).containsExactly("a 3 pending due");
    }

    @Test
    void dependentsAreSkippedWithTheirPrerequisite() {
        setGroup(2, Group.DEFAULT_ID, "payment.created");
        setGroup(3, 2, "payment.created");
        setGroup(4, Group.NO_ID, "payment.created");
        ClaimedJob prerequisite = node.storeAndClaim(createPaymentEvent("a", "p", 1));

        node.releaseClaim(ClaimRelease.ofSkipped(prerequisite.getClaimHandle()));

        assertThat(describeJobs()).containsExactly("a 1 skipped", "a 2 skipped", "a 3 skipped", "a 4 pending due");
    }

    @Test
    void staleDependsOnlyOnOwnGroup() throws SQLException {
        setGroup(Group.DEFAULT_ID, Group.NO_ID, "payment.created", "payment.failed");
        setGroup(2, Group.NO_ID, "payment.created", "payment.failed", "payment.succeeded");
        List<IncomingEvent> olderEvents = Stream.of("done in 2", "observed by 2", "skipped")
                .map(objectId -> createPaymentEvent("older " + objectId, objectId, 1))
                .toList();
        node.storeEvents(createEvent("payment.failed", "a", "done in 2", 2));
        node.completeJob(node.dispatchedJobs.getLast());
        node.hasCapacity = false;
        node.storeEvents(olderEvents.toArray(IncomingEvent[]::new));
        node.storeEvents(
                createEvent("payment.succeeded", "b", "observed by 2", 2),
                toSkipped(createEvent("payment.canceled", "c", "skipped", 2)));
        testDatabase.executeStatements("UPDATE cauril_job SET attempts = 1");

        assertThat(checkStale(olderEvents, Group.DEFAULT_ID)).containsExactly(false, true, false);
        assertThat(checkStale(olderEvents, 2)).containsExactly(true, false, false);
    }

    @Test
    void eventThatBackfillHasNotReachedMakesNoJobStale() throws SQLException {
        setGroup(Group.DEFAULT_ID, Group.NO_ID, "payment.created");
        node.hasCapacity = false;
        IncomingEvent receivedFirst = createPaymentEvent("received first", "p", 1);
        IncomingEvent receivedLast = createPaymentEvent("received last", "q", 1);
        node.storeEvents(receivedFirst);
        node.storeEvents(createEvent("payment.failed", "a", "p", 2), createEvent("payment.failed", "b", "q", 2));
        node.storeEvents(receivedLast);

        setGroup(Group.DEFAULT_ID, Group.NO_ID, "payment.created", "payment.failed");
        testDatabase.executeStatements("UPDATE cauril_job SET attempts = 1");

        assertThat(checkStale(List.of(receivedFirst, receivedLast), Group.DEFAULT_ID))
                .containsExactly(false, true);
    }

    @Test
    void unobservedEventMakesFirstAttemptStaleOnlyIfReceivedBeforeIt() throws SQLException {
        setGroup(Group.DEFAULT_ID, Group.NO_ID, "payment.created");
        node.hasCapacity = false;
        IncomingEvent inOrder = createPaymentEvent("in order", "p", 1);
        IncomingEvent outOfOrder = createPaymentEvent("out of order", "q", 1);
        node.storeEvents(inOrder);
        node.storeEvents(createEvent("payment.failed", "a", "p", 2), createEvent("payment.failed", "b", "q", 2));
        node.storeEvents(outOfOrder);

        assertThat(checkStale(List.of(inOrder, outOfOrder), Group.DEFAULT_ID)).containsExactly(false, true);
    }

    /// Also verifies that a transactional and a non-transactional attempt get the same result.
    private List<Boolean> checkStale(List<IncomingEvent> events, int groupId) throws SQLException {
        List<Boolean> results = new ArrayList<>();
        for (IncomingEvent event : events) {
            ClaimedJob job = node.claimJobs(event, groupId).getFirst();
            StoreFixture.Attempt attempt = node.beginAttempt(job);
            results.add(attempt.isStale(event));
            attempt.rollback();
            boolean stale = node.callWithSession(session -> node.jobQueue.isStale(session, job, event.getEnvelope()));
            assertThat(stale).isEqualTo(results.getLast());
        }
        return results;
    }
}
