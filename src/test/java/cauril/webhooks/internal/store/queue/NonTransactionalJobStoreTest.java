package cauril.webhooks.internal.store.queue;

import static cauril.webhooks.internal.store.StoreFixture.createPaymentEvent;
import static cauril.webhooks.internal.store.model.LockResult.ACQUIRED;
import static cauril.webhooks.internal.store.model.LockResult.OBJECT_BUSY;
import static cauril.webhooks.internal.store.model.LockResult.SUPERSEDED;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.model.LockResult;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class NonTransactionalJobStoreTest extends QueueStoreTestBase {
    @Test
    void objectHasOneStartedJobAcrossNodes() throws SQLException {
        ClaimedJob runningJob = node.storeAndClaim(createPaymentEvent("running", "p", 2));
        ClaimedJob supersededJob = node.storeAndClaim(createPaymentEvent("superseded", "q", 2));
        ClaimedJob releasedJob = node.storeAndClaim(createPaymentEvent("released", "r", 1));
        node.storeEvents(createPaymentEvent("supersedes", "q", 1));
        node.releaseClaim(ClaimRelease.ofUnattempted(releasedJob.getClaimHandle()));

        assertThat(startJobs(node, supersededJob, runningJob, releasedJob))
                .containsExactly(SUPERSEDED, ACQUIRED, SUPERSEDED);
        assertThat(testDatabase.queryRows("SELECT seq FROM cauril_job WHERE started = TRUE", row -> row.getLong(1)))
                .containsExactly(runningJob.getClaimHandle().seq());

        try (StoreFixture otherNode = new StoreFixture(testDatabase)) {
            // The other node may run the group in transactions, so it must not get a claim.
            IncomingEvent olderEvent = createPaymentEvent("older", "p", 1);
            otherNode.storeEvents(olderEvent);
            assertThat(otherNode.claimJobs(olderEvent)).isEmpty();

            node.releaseClaim(ClaimRelease.ofUnattempted(runningJob.getClaimHandle()));
            ClaimedJob olderJob = otherNode.claimJobs(olderEvent).getFirst();
            assertThat(olderJob.getEventId()).isEqualTo("older");
            assertThat(startJobs(otherNode, olderJob)).containsExactly(ACQUIRED);
        }
    }

    @Test
    void jobDoesNotStartDuringTransactionalAttemptOfItsObject() throws SQLException {
        StoreFixture.Attempt attempt = node.beginAttempt(node.storeAndClaim(createPaymentEvent("running", "p", 2)));
        IncomingEvent olderEvent = createPaymentEvent("older", "p", 1);
        node.storeEvents(olderEvent);
        ClaimedJob olderJob = node.claimJobs(olderEvent).getFirst();
        assertThat(startJobs(node, olderJob)).containsExactly(OBJECT_BUSY);

        attempt.commit();
        assertThat(startJobs(node, olderJob)).containsExactly(ACQUIRED);
    }

    @Test
    void completionDeletesOnlyValidClaimsAndPromotesTheirDependents() {
        setGroup(2, Group.DEFAULT_ID, "payment.created");
        IncomingEvent event = createPaymentEvent("a", "p", 1);
        ClaimedJob validJob = node.storeAndClaim(event);
        ClaimedJob releasedJob = node.storeAndClaim(createPaymentEvent("b", "q", 1));
        startJobs(node, validJob, releasedJob);
        node.releaseClaim(ClaimRelease.ofUnattempted(releasedJob.getClaimHandle()));
        byte[] body = node.callWithSession(session -> node.jobQueue.readBody(session, validJob));
        assertThat(body).isEqualTo(event.getBody());

        assertThat(completeJobs(validJob, releasedJob))
                .isEqualTo(new JobQueue.ReleaseResult(Set.of(validJob.getClaimHandle()), Set.of()));

        assertThat(describeJobs()).containsExactly("a 2 pending due", "b 1 pending due", "b 2 pending");
        assertThat(completeJobs(validJob).released()).isEmpty();
    }

    private static List<LockResult> startJobs(StoreFixture owner, ClaimedJob... jobs) {
        return owner.callWithSession(session -> owner.jobQueue.startJobs(session, List.of(jobs)));
    }

    private JobQueue.ReleaseResult completeJobs(ClaimedJob... jobs) {
        return node.callWithSession(session -> node.jobQueue.completeJobs(session, List.of(jobs)));
    }
}
