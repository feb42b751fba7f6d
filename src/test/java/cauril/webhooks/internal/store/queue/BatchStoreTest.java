package cauril.webhooks.internal.store.queue;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.internal.store.StoreFixture.createEvent;
import static cauril.webhooks.internal.store.StoreFixture.createPaymentEvent;
import static cauril.webhooks.internal.store.model.LockResult.ACQUIRED;
import static cauril.webhooks.internal.store.model.LockResult.OBJECT_BUSY;
import static cauril.webhooks.internal.store.model.LockResult.SUPERSEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.TestClaims;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.IncomingEvent;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/// HSQLDB has no batches.
@EnabledIfSystemProperty(named = "db", matches = "postgresql|mariadb|mysql")
class BatchStoreTest extends QueueStoreTestBase {
    @Test
    void commitCompletesExactlyTheAcquiredJobs() throws SQLException {
        setGroup(2, Group.DEFAULT_ID, "payment.created");
        node.completeJob(node.storeAndClaim(createEvent("payment.failed", "done", "t", 2)));
        StoreFixture.Attempt otherAttempt =
                node.beginAttempt(node.storeAndClaim(createEvent("payment.failed", "other", "p", 2)));
        IncomingEvent busyEvent = createPaymentEvent("busy", "p", 1);
        node.storeEvents(busyEvent);
        ClaimedJob busyJob = node.claimJobs(busyEvent).getFirst();
        ClaimedJob supersededJob = node.storeAndClaim(createEvent("payment.failed", "superseded", "q", 2));
        node.storeEvents(createEvent("payment.failed", "supersedes", "q", 1));
        IncomingEvent reclaimedEvent = createEvent("payment.failed", "reclaimed", "r", 1);
        ClaimedJob releasedJob = node.storeAndClaim(reclaimedEvent);
        node.releaseClaim(ClaimRelease.ofUnattempted(releasedJob.getClaimHandle()));
        ClaimedJob reclaimedJob = node.claimJobs(reclaimedEvent).getFirst();
        IncomingEvent freshEvent = createPaymentEvent("fresh", "s", 1);
        IncomingEvent staleEvent = createPaymentEvent("stale", "t", 1);

        StoreFixture.Attempt batch = node.beginAttempt(
                node.storeAndClaim(freshEvent), busyJob, supersededJob, releasedJob, node.storeAndClaim(staleEvent));

        assertThat(batch.lockResults).containsExactly(ACQUIRED, OBJECT_BUSY, SUPERSEDED, SUPERSEDED, ACQUIRED);
        assertThat(batch.isStale(freshEvent)).isFalse();
        assertThat(batch.isStale(staleEvent)).isTrue();
        // The batch holds no lock for the jobs that it has not acquired.
        node.completeJob(reclaimedJob);
        otherAttempt.commit();
        assertThat(node.releaseClaim(ClaimRelease.ofUnattempted(busyJob.getClaimHandle()))
                        .released())
                .hasSize(1);
        batch.commit();
        assertThat(describeJobs())
                .containsExactly(
                        "busy 1 pending due",
                        "busy 2 pending",
                        "fresh 2 pending due",
                        "stale 2 pending due",
                        "superseded 1 pending due",
                        "supersedes 1 pending due");
    }

    @Test
    void jobWithValidAndReleasedClaimIsAcquiredOnce() throws SQLException {
        IncomingEvent event = createPaymentEvent("a", "p", 1);
        ClaimedJob releasedJob = node.storeAndClaim(event);
        node.releaseClaim(ClaimRelease.ofUnattempted(releasedJob.getClaimHandle()));

        StoreFixture.Attempt batch = node.beginAttempt(node.claimJobs(event).getFirst(), releasedJob);

        assertThat(batch.lockResults).containsExactly(ACQUIRED, SUPERSEDED);
        batch.commit();
        assertThat(countJobs()).isZero();
    }

    @Test
    void largestBatchBlocksOnlyItsOwnObjects() throws SQLException {
        StoreFixture.Attempt otherAttempt = node.beginAttempt(node.storeAndClaim(createPaymentEvent("other", "p", 1)));
        node.dispatchedJobs.clear();
        node.storeEvents(TestClaims.createIncomingEvents(AttemptGuard.getMaxBatchSize(node.database))
                .toArray(IncomingEvent[]::new));
        StoreFixture.Attempt batch = node.beginAttempt(node.dispatchedJobs.toArray(ClaimedJob[]::new));
        assertThat(batch.lockResults).containsOnly(ACQUIRED);

        IncomingEvent olderEvent = createPaymentEvent("older", "pay_7", 0);
        node.storeEvents(olderEvent);
        assertThat(node.beginAttempt(node.claimJobs(olderEvent).getFirst()).lockResult)
                .isEqualTo(OBJECT_BUSY);
        batch.verifyBeforeCommit();
        node.completeJob(node.storeAndClaim(createPaymentEvent("new", "q", 1)));
        otherAttempt.commit();
        batch.connection.commit();

        assertThat(describeJobs()).containsExactly("older 1 pending due");
    }

    @Test
    void batchCannotCommitAfterRollbackOrTermination() throws SQLException {
        node.storeEvents(TestClaims.createIncomingEvents(3).toArray(IncomingEvent[]::new));
        ClaimedJob[] jobs = node.dispatchedJobs.toArray(ClaimedJob[]::new);
        StoreFixture.Attempt rolledBackBatch = node.beginAttempt(jobs);
        rolledBackBatch.connection.rollback();
        assertThatThrownBy(rolledBackBatch::commit).hasMessageContaining("rolled back the transaction");
        rolledBackBatch.rollback();

        StoreFixture.Attempt terminatedBatch = node.beginAttempt(jobs);
        terminatedBatch.verifyBeforeCommit();
        node.terminateSession(jobs[1]);

        awaitWithTimeout().until(() -> !terminatedBatch.connection.isValid(0));
        awaitWithTimeout()
                .until(() -> node.releaseClaim(ClaimRelease.ofUnattempted(jobs[0].getClaimHandle()))
                        .locked()
                        .isEmpty());
        assertThat(countJobs()).isEqualTo(3);
    }
}
