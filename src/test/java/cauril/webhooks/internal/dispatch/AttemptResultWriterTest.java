package cauril.webhooks.internal.dispatch;

import static cauril.webhooks.internal.dispatch.FakeSchedulerStore.LOCAL_NODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import cauril.webhooks.internal.store.TestClaims;
import cauril.webhooks.internal.store.connection.DatabaseUnavailableException;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.telemetry.AttemptOutcome;
import cauril.webhooks.internal.telemetry.MetricsListener;
import cauril.webhooks.internal.time.ManualTimeSource;
import cauril.webhooks.internal.time.Timing;
import cauril.webhooks.internal.worker.AttemptFailure;
import cauril.webhooks.internal.worker.AttemptResult;
import cauril.webhooks.internal.worker.AttemptResult.NotStarted;
import cauril.webhooks.internal.worker.JobSource;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AttemptResultWriterTest {
    private static final Duration RETRY_DELAY = Duration.ofSeconds(100);
    private static final AttemptResult.Failed FAILED =
            new AttemptResult.Failed(new AttemptFailure(AttemptFailure.Kind.RETRYABLE, "cause", "detail", "detail"));

    private final ManualTimeSource timeSource = new ManualTimeSource();
    private final FakeSchedulerStore store = new FakeSchedulerStore();
    private final OutageDetector outageDetector = new OutageDetector(timeSource);
    private final ClaimTracker claimTracker = new ClaimTracker();
    private final List<Duration> retryDelays = new ArrayList<>();
    private final List<AttemptOutcome> reportedOutcomes = new ArrayList<>();
    private final AttemptResultWriter writer = new AttemptResultWriter(
            store,
            TestDispatch.createLocalGroups(List.of(RETRY_DELAY)),
            outageDetector,
            claimTracker,
            (_, delay) -> retryDelays.add(delay),
            new MetricsListener() {
                @Override
                public void onAttempt(String group, String account, AttemptOutcome outcome, long durationNanos) {
                    reportedOutcomes.add(outcome);
                }
            },
            timeSource);

    @Test
    void releasesFailedJobsImmediatelyWithJitteredDelays() throws SQLException {
        for (int seq = 1; seq <= 100; seq++) {
            addRelease(seq, FAILED);
        }

        writer.writeDueResults();

        assertThat(store.releases).extracting(ClaimRelease::delay).hasSize(100).isEqualTo(retryDelays);
        assertThat(Set.copyOf(retryDelays))
                .hasSizeGreaterThan(50)
                .allSatisfy(delay -> assertThat(delay).isBetween(RETRY_DELAY, Duration.ofMinutes(2)));
        assertThat(reportedOutcomes).hasSize(100).containsOnly(AttemptOutcome.FAILED);
    }

    @Test
    void onlyADeferredJobDoesNotMakeItsObjectACandidate() throws SQLException {
        addRelease(1, NotStarted.DEFERRED);
        addRelease(2, NotStarted.REQUEUED);
        addRelease(3, FAILED);

        writer.writeDueResults();

        assertThat(claimTracker.takeCandidateKeys(TestDispatch.DEFAULT_TYPE, JobSource.INCOMING, 10))
                .containsExactly(2L, 3L);
    }

    @Test
    void keepsAReleaseDuringAnOutageAndThenRecordsItAsInterrupted() throws SQLException {
        ClaimHandle claim = addRelease(1, FAILED);
        store.unavailable = true;
        assertThatExceptionOfType(DatabaseUnavailableException.class).isThrownBy(writer::writeDueResults);
        assertThat(writer.getUnreleasedClaims()).containsExactly(claim);

        outageDetector.recordOutage();
        store.unavailable = false;
        writer.writeDueResults();

        assertThat(store.releases).extracting(ClaimRelease::failureCount).containsExactly(0);
        assertThat(reportedOutcomes).containsExactly(AttemptOutcome.INTERRUPTED);
        assertThat(writer.getUnreleasedClaims()).isEmpty();
    }

    @Test
    void ignoresAnOutageThatEndedBeforeTheAttemptStarted() throws SQLException {
        outageDetector.recordOutage();
        timeSource.advance(Duration.ofMillis(1));
        addRelease(1, FAILED);

        writer.writeDueResults();

        assertThat(reportedOutcomes).containsExactly(AttemptOutcome.FAILED);
    }

    @Test
    void reportsNothingForAClaimThatAnotherNodeReleased() throws SQLException {
        store.ownerByClaim.remove(addRelease(1, FAILED));

        writer.writeDueResults();

        assertThat(reportedOutcomes).isEmpty();
        assertThat(writer.getUnreleasedClaims()).isEmpty();
    }

    @Test
    void terminatesTheSessionOfACancelledAttemptBeforeTheRelease() throws SQLException {
        ClaimHandle claim = addRelease(1, new AttemptResult.CancelledOnTimeout(Duration.ofSeconds(1), ""));
        store.lockedClaims.add(claim);
        addRelease(2, FAILED);

        writer.writeDueResults();

        assertThat(store.terminatedSessions).containsExactly(claim);
        assertThat(reportedOutcomes).containsExactly(AttemptOutcome.TIMED_OUT, AttemptOutcome.FAILED);
    }

    @Test
    void terminatesTheSessionThatLocksARowOnlyAfterTheDelay() throws SQLException {
        ClaimHandle claim = addRelease(1, new AttemptResult.NodeLost("other"));
        store.lockedClaims.add(claim);
        writer.writeDueResults();
        timeSource.advance(Timing.LOCKED_RELEASE_DELAY.minusNanos(1));
        writer.writeDueResults();
        assertThat(store.terminatedSessions).isEmpty();
        assertThat(writer.hasPendingReleases()).isFalse();
        assertThat(writer.getUnreleasedClaims()).containsExactly(claim);

        timeSource.advance(Duration.ofNanos(1));
        writer.writeDueResults();

        assertThat(store.terminatedSessions).containsExactly(claim);
        assertThat(reportedOutcomes).containsExactly(AttemptOutcome.LOST);
    }

    @Test
    void aSessionThatCannotBeTerminatedBlocksOnlyItsOwnRelease() throws SQLException {
        ClaimHandle lockedClaim = addRelease(1, new AttemptResult.CancelledOnShutdown(""));
        store.lockedClaims.add(lockedClaim);
        ClaimHandle otherClaim = addRelease(2, FAILED);
        store.permissionDenied = true;

        writer.writeDueResults();

        assertThat(store.releases).extracting(ClaimRelease::claimHandle).containsExactly(otherClaim);
        assertThat(writer.getUnreleasedClaims()).containsExactly(lockedClaim);
    }

    @Test
    void batchesDoneAttempts() throws SQLException {
        AttemptRecord attempt = addDoneAttempt(1);
        writer.writeDueResults();
        assertThat(store.doneAttempts).isEmpty();

        timeSource.advance(Duration.ofMillis(100));
        writer.writeDueResults();

        assertThat(store.doneAttempts).containsExactly(attempt);
    }

    @Test
    void dropsDoneAttemptsThatTheDatabaseRejectsButKeepsThemDuringAnOutage() throws SQLException {
        addDoneAttempt(1);
        store.permissionDenied = true;
        writer.writeAllResults();
        store.permissionDenied = false;
        AttemptRecord keptAttempt = addDoneAttempt(2);
        store.unavailable = true;
        assertThatExceptionOfType(DatabaseUnavailableException.class).isThrownBy(writer::writeAllResults);

        store.unavailable = false;
        writer.writeAllResults();

        assertThat(store.doneAttempts).containsExactly(keptAttempt);
    }

    @Test
    void writeAllResultsWritesEveryBatch() throws SQLException {
        for (int seq = 1; seq <= 1200; seq++) {
            addRelease(seq, NotStarted.DEFERRED);
            addDoneAttempt(-seq);
        }

        writer.writeAllResults();

        assertThat(store.releases).hasSize(1200);
        assertThat(store.doneAttempts).hasSize(1200);
    }

    private ClaimHandle addRelease(long seq, AttemptResult.Uncommitted result) {
        ClaimHandle claim = store.addClaim(seq, LOCAL_NODE);
        writer.addRelease(
                new PendingRelease(claim, result, Set.of(), "event", null, "local", timeSource.getNanos(), 0));
        return claim;
    }

    private AttemptRecord addDoneAttempt(long seq) {
        ClaimHandle claim = TestClaims.createBacklogJob(seq, seq, 0).getClaimHandle();
        AttemptRecord attempt =
                new AttemptRecord(claim, AttemptOutcome.DONE, "local", timeSource.getNanos(), 0, null, null);
        writer.addDoneAttempt(attempt);
        return attempt;
    }
}
