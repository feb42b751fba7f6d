package cauril.webhooks.internal.store.queue;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.internal.store.StoreFixture.createEvent;
import static cauril.webhooks.internal.store.StoreFixture.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.inbox.EventState;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.model.LockResult;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class AttemptGuardStoreTest extends QueueStoreTestBase {
    @Test
    void jobIsDoneOnlyIfTransactionCommits() throws SQLException {
        ClaimedJob job = node.storeAndClaim(createPaymentEvent("a", "p", 1));

        node.beginAttempt(job).rollback();
        assertThat(countJobs()).isEqualTo(1);

        node.completeJob(job);
        assertThat(countJobs()).isZero();
        assertThat(node.beginAttempt(job).lockResult).isEqualTo(LockResult.SUPERSEDED);
    }

    @Test
    void releasedClaimCannotAcquireLock() throws SQLException {
        IncomingEvent event = createPaymentEvent("a", "p", 1);
        ClaimedJob releasedJob = node.storeAndClaim(event);
        node.releaseClaim(ClaimRelease.ofUnattempted(releasedJob.getClaimHandle()));
        ClaimedJob currentJob = node.claimJobs(event).getFirst();

        assertThat(node.beginAttempt(releasedJob).lockResult).isEqualTo(LockResult.SUPERSEDED);
        assertThat(node.beginAttempt(currentJob).lockResult).isEqualTo(LockResult.ACQUIRED);
    }

    @Test
    void olderEventStoredBeforeAttemptSupersedesClaim() throws SQLException {
        ClaimedJob laterJob = node.storeAndClaim(createPaymentEvent("later", "p", 2));
        node.storeEvents(createPaymentEvent("older", "p", 1));

        assertThat(node.beginAttempt(laterJob).lockResult).isEqualTo(LockResult.SUPERSEDED);
    }

    @Test
    void objectHasOneAttemptAtATimeEvenWithTwoClaims() throws SQLException {
        StoreFixture.Attempt runningAttempt =
                node.beginAttempt(node.storeAndClaim(createPaymentEvent("later", "p", 2)));
        IncomingEvent olderEvent = createPaymentEvent("older", "p", 1);
        node.storeEvents(olderEvent);
        ClaimedJob olderJob = node.claimJobs(olderEvent).getFirst();

        assertThat(node.beginAttempt(olderJob).lockResult).isEqualTo(LockResult.OBJECT_BUSY);
        ClaimedJob otherObjectJob = node.storeAndClaim(createPaymentEvent("other", "q", 1));
        assertThat(node.beginAttempt(otherObjectJob).lockResult).isEqualTo(LockResult.ACQUIRED);

        runningAttempt.commit();
        assertThat(node.beginAttempt(olderJob).lockResult).isEqualTo(LockResult.ACQUIRED);
    }

    @Test
    void terminatedAttemptReleasesLocksAndCannotCommit() throws SQLException {
        testDatabase.executeStatements(
                "CREATE TABLE orders (id INT PRIMARY KEY, paid INT)", "INSERT INTO orders VALUES (1, 0)");
        ClaimedJob job = node.storeAndClaim(createPaymentEvent("a", "p", 1));
        ClaimHandle claimHandle = job.getClaimHandle();
        StoreFixture.Attempt terminatedAttempt = node.beginAttempt(job);
        StoreFixture.Attempt unrelatedAttempt = node.beginAttempt(node.storeAndClaim(createPaymentEvent("b", "q", 1)));
        terminatedAttempt.callInTransaction(session -> session.executeUpdate("UPDATE orders SET paid = paid + 1"));

        node.runWithSession(session -> node.jobQueue.terminateSession(session, claimHandle));

        testDatabase.executeStatements("UPDATE orders SET paid = paid + 10");
        awaitWithTimeout()
                .until(() -> node.releaseClaim(ClaimRelease.ofUnattempted(claimHandle))
                        .released()
                        .contains(claimHandle));
        assertThatThrownBy(terminatedAttempt::commit).isInstanceOf(SQLException.class);
        assertThat(testDatabase.queryLong("SELECT paid FROM orders")).isEqualTo(10);
        unrelatedAttempt.commit();
        assertThat(countJobs()).isEqualTo(1);
    }

    /// On HSQLDB a running attempt has not locked its job's row, so the release succeeds.
    @Test
    void releaseOfRunningAttemptReportsLockOrPreventsCommit() throws SQLException {
        ClaimedJob job = node.storeAndClaim(createPaymentEvent("a", "p", 1));
        StoreFixture.Attempt runningAttempt = node.beginAttempt(job);

        JobQueue.ReleaseResult result = node.releaseClaim(ClaimRelease.ofUnattempted(job.getClaimHandle()));

        if (testDatabase.type() == DatabaseType.HSQLDB) {
            assertThat(result.released()).containsExactly(job.getClaimHandle());
            assertThatThrownBy(runningAttempt::commit).hasMessageContaining("Claim is no longer valid");
        } else {
            assertThat(result.released()).isEmpty();
            assertThat(result.locked()).containsExactly(job.getClaimHandle());
        }
    }

    @Test
    void attemptCannotCommitAfterDatabaseRollback() throws SQLException {
        StoreFixture.Attempt attempt = node.beginAttempt(node.storeAndClaim(createPaymentEvent("a", "p", 1)));
        attempt.connection.rollback();

        assertThatThrownBy(attempt::commit).hasMessageContaining("rolled back the transaction");
    }

    @Test
    void eventIsStaleOnlyIfStrictlyLaterEventOfSameObjectIsDone() throws SQLException {
        node.completeJob(node.storeAndClaim(createPaymentEvent("done", "p", 5)));
        node.completeJob(node.storeAndClaim(createPaymentEvent("other object", "q", 9)));
        ClaimedJob deadJob = node.storeAndClaim(createPaymentEvent("dead", "p", 9));
        node.releaseClaim(new ClaimRelease(deadJob.getClaimHandle(), EventState.DEAD, null, 1, 0, null));

        assertThat(processAndCheckStale(createPaymentEvent("older", "p", 4))).isTrue();
        assertThat(processAndCheckStale(createPaymentEvent("same second", "p", 5)))
                .isFalse();
        assertThat(processAndCheckStale(createPaymentEvent("newer", "p", 6))).isFalse();
    }

    @Test
    @EnabledIfSystemProperty(named = "db", matches = "postgresql")
    void claimOfNextJobCommitsWithAttempt() throws SQLException {
        ClaimedJob job = node.storeAndClaim(createPaymentEvent("first", "p", 1));
        IncomingEvent nextEvent = createEvent("payment.failed", "next", "p", 2);
        node.storeEvents(createPaymentEvent("last", "p", 3), nextEvent);
        Set<JobType> allTypes = StoreFixture.getJobTypes(Group.DEFAULT_ID);

        StoreFixture.Attempt rolledBackAttempt = node.beginAttempt(job);
        assertThat(claimNextJob(rolledBackAttempt, Set.of(job.getJobType()))).isEmpty();
        assertThat(claimNextJob(rolledBackAttempt, allTypes)).isPresent();
        rolledBackAttempt.rollback();
        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_job WHERE node > 0"))
                .isEqualTo(1);

        StoreFixture.Attempt attempt = node.beginAttempt(job);
        ClaimedJob nextJob = claimNextJob(attempt, allTypes).orElseThrow();
        attempt.commit();
        assertThat(nextJob.getBody()).isEqualTo(nextEvent.getBody());
        node.completeJob(nextJob);
        assertThat(describeJobs()).containsExactly("last 1 pending due");
    }

    private Optional<ClaimedJob> claimNextJob(StoreFixture.Attempt attempt, Set<JobType> jobTypes) throws SQLException {
        return attempt.callInTransaction(_ -> attempt.guard.claimNextJob(node.identity, jobTypes));
    }

    private boolean processAndCheckStale(IncomingEvent event) throws SQLException {
        StoreFixture.Attempt attempt = node.beginAttempt(node.storeAndClaim(event));
        boolean stale = attempt.isStale(event);
        attempt.commit();
        return stale;
    }
}
