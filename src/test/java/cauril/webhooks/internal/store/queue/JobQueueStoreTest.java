package cauril.webhooks.internal.store.queue;

import static cauril.webhooks.internal.store.StoreFixture.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.inbox.EventState;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.TestClaims;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.DueCursor;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.model.Pause;
import cauril.webhooks.internal.store.report.StatsQuery;
import cauril.webhooks.internal.telemetry.AttemptOutcome;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class JobQueueStoreTest extends QueueStoreTestBase {
    private static final JobType JOB_TYPE = new JobType(Group.DEFAULT_ID, TypeCodes.toCode("payment.created"));

    @Test
    void claimsJobsOfObjectOldestFirstAndOneAtATime() throws SQLException {
        IncomingEvent event = createPaymentEvent("c", "p", 3);
        node.hasCapacity = false;
        node.storeEvents(event, createPaymentEvent("a", "p", 2), createPaymentEvent("b", "p", 1));

        for (String expectedId : List.of("b", "a", "c")) {
            List<ClaimedJob> jobs = node.claimJobs(event);
            assertThat(jobs).extracting(ClaimedJob::getEventId).containsExactly(expectedId);
            StoreFixture.Attempt runningAttempt = node.beginAttempt(jobs.getFirst());
            assertThat(node.claimJobs(event)).isEmpty();
            runningAttempt.commit();
        }
    }

    @Test
    void commitsAfterClaimAreSynchronous() {
        assumeTrue(testDatabase.type() == DatabaseType.POSTGRESQL);
        IncomingEvent event = createPaymentEvent("a", "p", 1);
        node.hasCapacity = false;
        node.storeEvents(event);

        assertThat(node.claimJobs(event)).hasSize(1);

        List<String> settingValues =
                node.callWithSession(session -> session.queryRows("SHOW synchronous_commit", SqlSession.STRING_COLUMN));
        assertThat(settingValues).containsExactly("on");
    }

    @Test
    void jobAwaitingRetryIsNotClaimedAndDoesNotBlockItsObject() {
        IncomingEvent firstEvent = createPaymentEvent("a", "p", 1);
        ClaimHandle claimHandle = node.storeAndClaim(firstEvent).getClaimHandle();
        node.releaseClaim(new ClaimRelease(
                claimHandle, EventState.PENDING, Duration.ofHours(1), 1, 0, createFailedAttempt(claimHandle, "error")));

        assertThat(node.claimJobs(firstEvent)).isEmpty();
        assertThat(node.pollClusterState().firstDueCursors()).isEmpty();
        assertThat(node.storeAndClaim(createPaymentEvent("b", "p", 2)).getEventId())
                .isEqualTo("b");
    }

    @Test
    void releaseRecordsAnyErrorTextOnceAndKeepsCounters() {
        IncomingEvent event = createPaymentEvent("a", "p", 1);
        ClaimHandle claimHandle = node.storeAndClaim(event).getClaimHandle();
        String error = "\0\ud800" + "x".repeat(100_000);
        ClaimRelease release = new ClaimRelease(
                claimHandle, EventState.PENDING, Duration.ZERO, 1, 2, createFailedAttempt(claimHandle, error));

        assertThat(node.releaseClaim(release).released()).containsExactly(claimHandle);
        assertThat(node.releaseClaim(release).released()).isEmpty();

        assertThat(testDatabase.queryRows(
                        "SELECT error FROM cauril_attempt", row -> TextColumnCodec.decode(row.getString(1))))
                .containsExactly(error);
        assertThat(node.claimJobs(event).getFirst().getClaimHandle())
                .extracting(ClaimHandle::attemptCount, ClaimHandle::failureCount, ClaimHandle::crashCount)
                .containsExactly(1, 1, 2);
    }

    @Test
    void overdueTimeKeepsGrowingWhileJobIsClaimedAndReleasedWithoutAttempt() {
        IncomingEvent event = createPaymentEvent("a", "p", 1);
        ClaimHandle claimHandle = node.storeAndClaim(event).getClaimHandle();
        testDatabase.executeStatements("UPDATE cauril_job SET due = due - 3600000");

        node.releaseClaim(ClaimRelease.ofUnattempted(claimHandle));
        assertThat(getMaxClaimDelay()).as("released").isGreaterThanOrEqualTo(Duration.ofHours(1));

        ClaimHandle secondHandle = node.claimJobs(event).getFirst().getClaimHandle();
        assertThat(getMaxClaimDelay()).as("claimed again").isGreaterThanOrEqualTo(Duration.ofHours(1));

        node.releaseClaim(new ClaimRelease(
                secondHandle, EventState.PENDING, Duration.ZERO, 1, 0, createFailedAttempt(secondHandle, "error")));
        assertThat(getMaxClaimDelay()).as("attempted").isLessThan(Duration.ofHours(1));
    }

    @Test
    void doneAttemptKeepsItsCauseAndError() throws SQLException {
        List<AttemptRecord> attempts = new ArrayList<>();
        for (String text : Arrays.asList(null, "text\0")) {
            ClaimedJob job = node.storeAndClaim(createPaymentEvent("event " + attempts.size(), "p", 1));
            node.completeJob(job);
            attempts.add(new AttemptRecord(
                    job.getClaimHandle(), AttemptOutcome.DONE, "n", System.nanoTime(), 0, text, text));
        }

        node.runWithSession(session -> node.jobQueue.recordDoneAttempts(session, attempts));

        assertThat(testDatabase.queryRows(
                        "SELECT cause, error FROM cauril_attempt ORDER BY seq",
                        row -> tuple(
                                TextColumnCodec.decodeNullable(row.getString(1)),
                                TextColumnCodec.decodeNullable(row.getString(2)))))
                .containsExactly(tuple(null, null), tuple("text\0", "text\0"));
    }

    @Test
    void recordingDoneAttemptIsIdempotent() throws SQLException {
        ClaimedJob job = node.storeAndClaim(createPaymentEvent("a", "p", 1));
        node.completeJob(job);
        List<AttemptRecord> attempts = List.of(new AttemptRecord(
                job.getClaimHandle(), AttemptOutcome.DONE, "n", System.nanoTime(), 7_000_000, null, null));

        node.runWithSession(session -> node.jobQueue.recordDoneAttempts(session, attempts));
        node.runWithSession(session -> node.jobQueue.recordDoneAttempts(session, attempts));

        assertThat(testDatabase.queryRows(
                        "SELECT n, millis, outcome FROM cauril_attempt",
                        row -> tuple(row.getInt(1), row.getLong(2), row.getString(3))))
                .containsExactly(tuple(1, 7L, "done"));
    }

    @Test
    void pagesOfDueJobsContainEachUnclaimedJobOnce() {
        node.storeAndClaim(createPaymentEvent("claimed", "p", 1));
        node.hasCapacity = false;
        List<IncomingEvent> backlog = TestClaims.createIncomingEvents(25);
        node.storeEvents(backlog.toArray(IncomingEvent[]::new));

        List<DueCursor> dueJobs = new ArrayList<>();
        DueCursor firstCursor = node.pollClusterState().firstDueCursors().get(JOB_TYPE);
        for (int pageIndex = 0; pageIndex < 4; pageIndex++) {
            DueCursor cursor = dueJobs.isEmpty() ? firstCursor : dueJobs.getLast();
            dueJobs.addAll(node.callWithSession(session -> JobSchedule.findDueJobs(session, JOB_TYPE, cursor, 10)));
        }

        assertThat(dueJobs)
                .extracting(DueCursor::objectKey)
                .containsExactlyInAnyOrderElementsOf(
                        backlog.stream().map(IncomingEvent::getObjectKey).toList());
    }

    @Test
    void pausedJobIsDueOnlyAfterItsTypeIsResumed() {
        IncomingEvent event = createPaymentEvent("a", "p", 1);
        node.releaseClaim(ClaimRelease.ofPaused(node.storeAndClaim(event).getClaimHandle()));
        testDatabase.executeStatements("INSERT INTO cauril_pause (type) VALUES ('payment.created')");

        node.callWithSession(session -> JobSchedule.resumePausedJobs(session, Set.of(JOB_TYPE), 0, 10));
        assertThat(node.pollClusterState().pauses()).containsExactly(new Pause(Pause.ALL_GROUPS, "payment.created"));
        assertThat(node.claimJobs(event)).isEmpty();

        testDatabase.executeStatements("DELETE FROM cauril_pause");
        node.callWithSession(session -> JobSchedule.resumePausedJobs(session, Set.of(JOB_TYPE), 0, 10));
        assertThat(node.claimJobs(event)).hasSize(1);
    }

    private Duration getMaxClaimDelay() {
        return node.callWithSession(StatsQuery::getStats).maxClaimDelay();
    }

    private static AttemptRecord createFailedAttempt(ClaimHandle claimHandle, String error) {
        return new AttemptRecord(claimHandle, AttemptOutcome.FAILED, "n", System.nanoTime(), 0, "cause", error);
    }
}
