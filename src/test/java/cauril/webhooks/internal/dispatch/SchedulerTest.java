package cauril.webhooks.internal.dispatch;

import static cauril.webhooks.internal.dispatch.FakeSchedulerStore.LOCAL_NODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import cauril.webhooks.internal.boot.DispatchComponents;
import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.store.TestClaims;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.Pause;
import cauril.webhooks.internal.store.queue.NodeRegistry;
import cauril.webhooks.internal.telemetry.AttemptOutcome;
import cauril.webhooks.internal.telemetry.MetricsListener;
import cauril.webhooks.internal.time.ManualTimeSource;
import cauril.webhooks.internal.time.Timing;
import cauril.webhooks.internal.worker.AttemptFailure;
import cauril.webhooks.internal.worker.AttemptResult;
import cauril.webhooks.internal.worker.RunningAttempt;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// Tests the scheduler with its real collaborators, on the test thread. What must happen during an attempt is called
/// from that attempt's [Observer].
@Timeout(60)
class SchedulerTest {
    private static final NodeRegistry.Member OTHER_NODE = new NodeRegistry.Member(2, "other");
    private static final int GRACE_POLL_COUNT = 10;
    private static final int WORKER_COUNT = 2;
    private static final Duration ATTEMPT_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration RETRY_DELAY = Duration.ofMillis(200);

    @FunctionalInterface
    private interface Observer {
        AttemptResult run() throws InterruptedException;
    }

    private final ManualTimeSource timeSource = new ManualTimeSource();
    private final FakeSchedulerStore store = new FakeSchedulerStore();
    private final Queue<Runnable> workerTasks = new ArrayDeque<>();
    private final List<Long> attemptedSeqs = new ArrayList<>();
    private Scheduler scheduler = createScheduler(Mode.LIVE);
    private Observer observer;
    private RunningAttempt currentAttempt;
    private int afterSuccessFailureCount;

    @Test
    void pollsOncePerIntervalAndSendsAHeartbeatEveryThirdPoll() throws InterruptedException {
        for (int i = 0; i < 7; i++) {
            iterateAfter(Timing.POLL_INTERVAL.dividedBy(2));
            iterateAfter(Timing.POLL_INTERVAL.dividedBy(2));
        }

        assertThat(store.pollCount).isEqualTo(7);
        assertThat(store.heartbeatCount).isEqualTo(3);
    }

    @Test
    void databaseIsReachableOnlyWhileTheLastPollIsRecent() throws InterruptedException {
        assertThat(scheduler.isDatabaseReachable()).isFalse();
        assertThat(scheduler.runIteration()).as("idle").isTrue();
        assertThat(scheduler.isDatabaseReachable()).isTrue();

        timeSource.advance(Timing.REACHABILITY_TIMEOUT);

        assertThat(scheduler.isDatabaseReachable()).isFalse();
    }

    @Test
    void backsOffDuringAnOutageAndSendsAHeartbeatImmediatelyAfterIt() throws InterruptedException {
        scheduler.runIteration();
        store.unavailable = true;
        long startNanos = timeSource.getNanos();
        iterateAfter(Timing.POLL_INTERVAL);
        assertThat(Duration.ofNanos(timeSource.getNanos() - startNanos))
                .isEqualTo(Timing.POLL_INTERVAL.plus(Timing.ERROR_BACKOFF));
        assertThat(scheduler.isDatabaseReachable()).isFalse();

        store.unavailable = false;
        scheduler.runIteration();

        assertThat(store.heartbeatCount).isEqualTo(2);
        assertThat(scheduler.isDatabaseReachable()).isTrue();
    }

    @Test
    void sendsAHeartbeatAtEveryPollWhileStatementsAreSlow() throws InterruptedException {
        for (int i = 0; i < 3; i++) {
            iterateAfter(Duration.ofSeconds(4));
        }

        assertThat(store.heartbeatCount).isEqualTo(3);
    }

    @Test
    void recoversTheClaimsOfAnExpiredNodeAtTheNextPoll() throws InterruptedException {
        pollRepeatedly(GRACE_POLL_COUNT + 1, Timing.POLL_INTERVAL);
        addExpiredNodeWithClaim();

        iterateAfter(Timing.POLL_INTERVAL);

        assertThat(getRecordedOutcomes()).containsExactly(AttemptOutcome.LOST);
    }

    /// An outage may have ended just before the node started, without the node detecting it.
    @Test
    void grantsExpiredNodesAGracePeriodAfterStartup() throws InterruptedException {
        addExpiredNodeWithClaim();

        assertRecoversOnlyAfterGracePeriod(Timing.POLL_INTERVAL);
    }

    @Test
    void grantsExpiredNodesAGracePeriodAfterAnOutage() throws InterruptedException {
        pollRepeatedly(GRACE_POLL_COUNT + 1, Timing.POLL_INTERVAL);
        simulateOutage();
        addExpiredNodeWithClaim();

        pollRepeatedly(GRACE_POLL_COUNT - 1, Timing.POLL_INTERVAL);
        assertThat(store.releases).isEmpty();
        iterateAfter(Timing.POLL_INTERVAL);

        assertThat(getRecordedOutcomes()).containsExactly(AttemptOutcome.LOST);
    }

    @Test
    void nodeThatSendsAHeartbeatAfterTheDatabaseWasSuspendedKeepsItsClaims() throws InterruptedException {
        pollRepeatedly(GRACE_POLL_COUNT + 1, Timing.POLL_INTERVAL);
        addExpiredNodeWithClaim();
        iterateAfter(Duration.ofSeconds(8));

        store.expiredNodes.clear();
        pollRepeatedly(2 * GRACE_POLL_COUNT, Timing.POLL_INTERVAL);

        assertThat(store.releases).isEmpty();
    }

    @Test
    void permanentlySlowPollsDelayRecoveryOnlyByTheGracePeriod() throws InterruptedException {
        addExpiredNodeWithClaim();

        assertRecoversOnlyAfterGracePeriod(Duration.ofSeconds(8));
    }

    @Test
    void anOutageExcusesOnlyTheAttemptsThatOverlapIt() throws InterruptedException {
        addDueJob(1, 1);
        addDueJob(2, 2);
        scheduler.runIteration();
        runWorkerTask(() -> createFailed(AttemptFailure.Kind.RETRYABLE));
        // The release of the first job is the statement that detects the outage.
        simulateOutage();
        timeSource.advance(Duration.ofMillis(1));
        runWorkerTask(() -> createFailed(AttemptFailure.Kind.RETRYABLE));

        scheduler.runIteration();

        assertThat(getRecordedOutcomes()).containsExactly(AttemptOutcome.INTERRUPTED, AttemptOutcome.FAILED);
    }

    /// A database that stops can close the scheduler's session before the session that an attempt starts on.
    @Test
    void anOutageExcusesAnAttemptThatStartsBeforeTheBackoffHasEnded() throws InterruptedException {
        addDueJob(1, 1);
        scheduler.runIteration();
        simulateOutage();
        // The time source is now at the last instant of the backoff.
        runWorkerTask(() -> createFailed(AttemptFailure.Kind.RETRYABLE));

        scheduler.runIteration();

        assertThat(getRecordedOutcomes()).containsExactly(AttemptOutcome.INTERRUPTED);
    }

    @Test
    void abortsTheConnectionsOfAttemptsOnlyAfterANetworkTimeout() throws InterruptedException {
        simulateOutage();
        assertThat(store.abortCount).isZero();

        store.silent = true;
        simulateOutage();

        assertThat(store.abortCount).isEqualTo(1);
    }

    @Test
    void claimsOnlyAsManyBacklogJobsAsThereAreWorkers() throws InterruptedException {
        for (int seq = 1; seq <= 10; seq++) {
            addDueJob(seq, seq);
        }

        assertThat(scheduler.runIteration()).as("idle").isTrue();

        assertThat(store.ownerByClaim).hasSize(WORKER_COUNT);
        assertThat(workerTasks).hasSize(WORKER_COUNT);
    }

    @Test
    void runsTheJobsOfOneObjectSequentiallyAndRecordsThem() throws InterruptedException {
        addDueJob(1, 7);
        addDueJob(2, 7);

        for (int i = 0; i < 2; i++) {
            scheduler.runIteration();
            assertThat(store.dueJobs).hasSize(1 - i);
            runWorkerTask(() -> AttemptResult.COMMITTED);
        }
        scheduler.runIteration();

        assertThat(attemptedSeqs).containsExactly(1L, 2L);
        assertThat(store.doneAttempts)
                .extracting(attempt -> attempt.claimHandle().seq(), AttemptRecord::nodeName)
                .containsExactly(tuple(1L, "local"), tuple(2L, "local"));
        assertThat(store.releases).isEmpty();
    }

    @Test
    void runsASuccessorWithoutTheSchedulerOnlyIfTheClaimingTransactionCommits() throws InterruptedException {
        addDueJob(1, 7);
        scheduler.runIteration();

        runWorkerTask(() -> {
            currentAttempt.getActiveJobs().getFirst().setSuccessor(TestClaims.createBacklogJob(2, 7, 0));
            return AttemptResult.COMMITTED;
        });
        runWorkerTask(() -> {
            currentAttempt.getActiveJobs().getFirst().setSuccessor(TestClaims.createBacklogJob(3, 7, 0));
            return createFailed(AttemptFailure.Kind.RETRYABLE);
        });

        assertThat(attemptedSeqs).containsExactly(1L, 2L);
        assertThat(workerTasks).isEmpty();
    }

    @Test
    void scansWhenARetryBecomesDueWithoutWaitingForThePoll() throws InterruptedException {
        addDueJob(1, 7);
        scheduler.runIteration();
        runWorkerTask(() -> createFailed(AttemptFailure.Kind.RETRYABLE));
        scheduler.runIteration();
        int pollCount = store.pollCount;
        // The fake store orders jobs by `seq`, so a greater one represents the later due time of the retry.
        addDueJob(2, 7);
        iterateAfter(RETRY_DELAY.minusMillis(50));
        assertThat(store.dueJobs).hasSize(1);

        iterateAfter(Duration.ofMillis(150));

        assertThat(store.dueJobs).isEmpty();
        assertThat(store.pollCount).isEqualTo(pollCount);
    }

    @Test
    void releasesAClaimThatNoWorkerTakesWithinThePrefetchTimeout() throws InterruptedException {
        ClaimHandle claim = addDueJob(1, 1);
        scheduler.runIteration();
        iterateAfter(Timing.PREFETCH_TIMEOUT.minus(Timing.POLL_INTERVAL));
        assertThat(store.releases).isEmpty();

        iterateAfter(Timing.POLL_INTERVAL);

        assertThat(store.releases).containsExactly(ClaimRelease.ofUnattempted(claim));
    }

    @Test
    void skipsAJobWhoseLivemodeDoesNotMatchTheMode() throws InterruptedException {
        scheduler = createScheduler(Mode.TEST);
        ClaimHandle claim = addDueJob(1, 1);

        assertThat(scheduler.runIteration()).as("idle").isFalse();
        scheduler.runIteration();

        assertThat(store.releases).containsExactly(ClaimRelease.ofSkipped(claim));
        assertThat(workerTasks).isEmpty();
    }

    @Test
    void releasesAJobOfAPausedTypeAndResumesItWithItsType() throws InterruptedException {
        ClaimHandle claim = addDueJob(1, 1);
        store.pauses.add(new Pause(Pause.ALL_GROUPS, store.dueJobs.getFirst().getEventType()));
        scheduler.runIteration();
        iterateAfter(Timing.POLL_INTERVAL);
        assertThat(store.releases).containsExactly(ClaimRelease.ofPaused(claim));
        int resumeCount = store.resumeCount;

        store.pauses.clear();
        iterateAfter(Timing.POLL_INTERVAL);

        assertThat(store.resumeCount).isEqualTo(resumeCount + 1);
    }

    @Test
    void jobStaysScheduledIfItsTypeIsResumedBeforeItsReleaseIsWritten() throws InterruptedException {
        ClaimHandle claim = addDueJob(1, 1);
        store.pauses.add(new Pause(Pause.ALL_GROUPS, store.dueJobs.getFirst().getEventType()));
        scheduler.runIteration();

        store.pauses.clear();
        iterateAfter(Timing.POLL_INTERVAL);

        assertThat(store.releases).containsExactly(ClaimRelease.ofUnattempted(claim));
    }

    @Test
    void claimsNothingWhileAllTypesArePaused() throws InterruptedException {
        addDueJob(1, 1);
        store.pauses.add(Pause.ALL);

        assertThat(scheduler.runIteration()).as("idle").isTrue();

        assertThat(store.dueJobs).hasSize(1);
    }

    @Test
    void cancelsAnAttemptAfterItsTimeoutAndIgnoresItsLateResult() throws InterruptedException {
        ClaimHandle claim = addDueJob(1, 1);
        scheduler.runIteration();
        List<Boolean> interruptStatuses = new ArrayList<>();

        runWorkerTask(() -> {
            iterateAfter(ATTEMPT_TIMEOUT);
            interruptStatuses.add(Thread.interrupted());
            iterateAfter(Duration.ofNanos(1));
            interruptStatuses.add(Thread.interrupted());
            return AttemptResult.COMMITTED;
        });
        scheduler.runIteration();

        assertThat(interruptStatuses).containsExactly(false, true);
        assertThat(store.terminatedSessions).containsExactly(claim);
        assertThat(getRecordedOutcomes()).containsExactly(AttemptOutcome.TIMED_OUT);
        assertThat(store.releases.getFirst().attempt().error()).contains("PT1M", SchedulerTest.class.getName());
        assertThat(store.doneAttempts).isEmpty();
    }

    @Test
    void attemptThatIsCancelledAfterItsCommitIsDoneWithACause() throws InterruptedException {
        addDueJob(1, 1);
        scheduler.runIteration();

        runWorkerTask(() -> {
            currentAttempt.markCommitted();
            iterateAfter(ATTEMPT_TIMEOUT.plusNanos(1));
            return AttemptResult.COMMITTED;
        });

        assertThat(store.doneAttempts).extracting(AttemptRecord::cause).containsExactly("timed out after the commit");
        assertThat(store.terminatedSessions).isEmpty();
        assertThat(afterSuccessFailureCount).isEqualTo(1);
    }

    @Test
    void poolExhaustionCountsAsAFailureOnlyWithoutContention() throws InterruptedException {
        addDueJob(1, 1);
        addDueJob(2, 2);
        scheduler.runIteration();
        Observer exhaustPool = () -> createFailed(AttemptFailure.Kind.POOL_EXHAUSTED);
        runWorkerTask(() -> {
            // This iteration frees the worker that is reserved for other types.
            scheduler.runIteration();
            runWorkerTask(exhaustPool);
            return exhaustPool.run();
        });
        addDueJob(3, 1);
        scheduler.runIteration();

        runWorkerTask(exhaustPool);
        scheduler.runIteration();

        assertThat(getRecordedOutcomes())
                .containsExactly(AttemptOutcome.INTERRUPTED, AttemptOutcome.INTERRUPTED, AttemptOutcome.FAILED);
    }

    @Test
    void runsACheckpointOnlyWhileNoAttemptIsRunning() throws InterruptedException {
        addDueJob(1, 1);
        scheduler.runIteration();
        store.checkpointDue = true;
        runWorkerTask(() -> {
            iterateAfter(Timing.POLL_INTERVAL);
            iterateAfter(Timing.POLL_INTERVAL);
            return AttemptResult.COMMITTED;
        });
        assertThat(store.checkpointCount).isZero();

        scheduler.runIteration();

        assertThat(store.checkpointCount).isEqualTo(1);
    }

    @Test
    void shutdownReleasesQueuedClaimsAndRemovesTheNode() throws InterruptedException {
        ClaimHandle claim = addDueJob(1, 1);
        scheduler.runIteration();

        scheduler.stop();
        scheduler.run();

        assertThat(store.releases).containsExactly(ClaimRelease.ofUnattempted(claim));
        assertThat(store.removedNodes).containsExactly(LOCAL_NODE);
        assertThat(store.settingsRestored).isTrue();
        assertThat(store.closed).isTrue();
    }

    @Test
    void shutdownCancelsARunningAttemptAfterTheShutdownTimeout() throws InterruptedException {
        addDueJob(1, 1);
        scheduler.runIteration();
        List<Boolean> readyStatuses = new ArrayList<>();

        runWorkerTask(() -> {
            scheduler.stop();
            timeSource.advance(Timing.SHUTDOWN_TIMEOUT.minusNanos(1));
            readyStatuses.add(scheduler.isReadyToShutDown());
            timeSource.advance(Duration.ofNanos(1));
            readyStatuses.add(scheduler.isReadyToShutDown());
            scheduler.run();
            return AttemptResult.COMMITTED;
        });

        assertThat(readyStatuses).containsExactly(false, true);
        assertThat(getRecordedOutcomes()).containsExactly(AttemptOutcome.INTERRUPTED);
        assertThat(store.removedNodes).containsExactly(LOCAL_NODE);
    }

    @Test
    void aFailureDuringShutdownDoesNotCountAsAFailure() throws InterruptedException {
        addDueJob(1, 1);
        scheduler.runIteration();

        runWorkerTask(() -> {
            scheduler.stop();
            return createFailed(AttemptFailure.Kind.RETRYABLE);
        });
        scheduler.run();

        assertThat(getRecordedOutcomes()).containsExactly(AttemptOutcome.INTERRUPTED);
    }

    @Test
    void shutdownKeepsTheNodeRegisteredWhileAClaimIsLocked() {
        store.lockedClaims.add(store.addClaim(1, LOCAL_NODE));
        store.permissionDenied = true;

        scheduler.stop();
        scheduler.run();

        assertThat(store.removedNodes).isEmpty();
        assertThat(store.settingsRestored).isTrue();
    }

    @Test
    void shutdownRestoresTheSettingsIfTheReleaseOfClaimsFails() {
        store.tablesLocked = true;

        scheduler.stop();
        scheduler.run();

        assertThat(store.removedNodes).isEmpty();
        assertThat(store.settingsRestored).isTrue();
    }

    private Scheduler createScheduler(Mode mode) {
        return DispatchComponents.create(
                        new Settings.Dispatch(WORKER_COUNT, null, List.of(RETRY_DELAY), ATTEMPT_TIMEOUT, Map.of()),
                        _ -> mode,
                        store,
                        TestDispatch.createWorkerResources(workerTasks::add, this::runAttempt),
                        new MetricsListener() {
                            @Override
                            public void onAfterSuccessFailure(String group) {
                                afterSuccessFailureCount++;
                            }
                        },
                        timeSource)
                .scheduler();
    }

    private AttemptResult runAttempt(RunningAttempt attempt) {
        currentAttempt = attempt;
        attempt.tryStart();
        attemptedSeqs.add(
                attempt.getActiveJobs().getFirst().getJob().getClaimHandle().seq());
        try {
            AttemptResult result = observer.run();
            // Ends the worker task after this attempt, so that it does not wait for another job.
            timeSource.advance(TestDispatch.WORKER_TASK_LIFETIME);
            return result;
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /// Runs the oldest submitted worker task for one attempt.
    private void runWorkerTask(Observer nextObserver) {
        observer = nextObserver;
        workerTasks.remove().run();
    }

    private void iterateAfter(Duration elapsed) throws InterruptedException {
        timeSource.advance(elapsed);
        scheduler.runIteration();
    }

    private void pollRepeatedly(int pollCount, Duration interval) throws InterruptedException {
        for (int i = 0; i < pollCount; i++) {
            iterateAfter(interval);
        }
    }

    private void simulateOutage() throws InterruptedException {
        store.unavailable = true;
        iterateAfter(Timing.POLL_INTERVAL);
        store.unavailable = false;
    }

    private void addExpiredNodeWithClaim() {
        store.addClaim(1, OTHER_NODE);
        store.expiredNodes.add(OTHER_NODE);
    }

    private void assertRecoversOnlyAfterGracePeriod(Duration pollInterval) throws InterruptedException {
        pollRepeatedly(GRACE_POLL_COUNT, pollInterval);
        assertThat(store.releases).isEmpty();
        iterateAfter(pollInterval);
        assertThat(getRecordedOutcomes()).containsExactly(AttemptOutcome.LOST);
    }

    private ClaimHandle addDueJob(long seq, long objectKey) {
        ClaimedJob job = TestClaims.createBacklogJob(seq, objectKey, 0);
        store.dueJobs.add(job);
        return job.getClaimHandle();
    }

    private List<AttemptOutcome> getRecordedOutcomes() {
        return store.releases.stream()
                .map(release -> release.attempt().outcome())
                .toList();
    }

    private static AttemptResult createFailed(AttemptFailure.Kind kind) {
        return new AttemptResult.Failed(new AttemptFailure(kind, "cause", "detail", "detail"));
    }
}
