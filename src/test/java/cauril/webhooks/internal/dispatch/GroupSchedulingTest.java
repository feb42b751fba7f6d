package cauril.webhooks.internal.dispatch;

import static cauril.webhooks.internal.routing.TestRegistry.createApplication;
import static cauril.webhooks.internal.routing.TestRegistry.createObserver;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.internal.boot.DispatchComponents;
import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredGroup;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.Pause;
import cauril.webhooks.internal.telemetry.AttemptOutcome;
import cauril.webhooks.internal.telemetry.MetricsListener;
import cauril.webhooks.internal.time.ManualTimeSource;
import cauril.webhooks.internal.time.Timing;
import cauril.webhooks.internal.worker.AttemptFailure;
import cauril.webhooks.internal.worker.AttemptJob;
import cauril.webhooks.internal.worker.AttemptResult;
import cauril.webhooks.internal.worker.RunningAttempt;
import cauril.webhooks.internal.worker.TestQueues;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// Tests the scheduler of a node with several groups, on the test thread.
@Timeout(20)
class GroupSchedulingTest {
    private static final String PAYMENT = "payment.succeeded";
    private static final Duration LEDGER_TIMEOUT = Duration.ofSeconds(7);
    private static final Duration LEDGER_RETRY_DELAY = Duration.ofHours(1);
    private static final AttemptResult FAILED =
            new AttemptResult.Failed(new AttemptFailure(AttemptFailure.Kind.RETRYABLE, "cause", "detail", "detail"));

    private final ManualTimeSource timeSource = new ManualTimeSource();
    private final FakeSchedulerStore store = new FakeSchedulerStore(createApplication(
            null,
            List.of(new DeclaredGroup("ledger", null, true, 10), new DeclaredGroup("mail", "default", false, 1)),
            createObserver("shop.Orders.markPaid", "default", PAYMENT),
            createObserver("shop.Ledger.bookEntry", "ledger", PAYMENT),
            createObserver("shop.Mail.sendReceipt", "mail", PAYMENT)));
    private final Queue<Runnable> workerTasks = new ArrayDeque<>();
    private final List<List<ClaimedJob>> attemptedBatches = new ArrayList<>();
    private final Scheduler scheduler = DispatchComponents.create(
                    new Settings.Dispatch(
                            4,
                            null,
                            List.of(Duration.ofSeconds(1)),
                            Duration.ofMinutes(5),
                            Map.of(
                                    "ledger",
                                    new Settings.GroupOverrides(2, List.of(LEDGER_RETRY_DELAY), LEDGER_TIMEOUT))),
                    _ -> Mode.LIVE,
                    store,
                    TestDispatch.createWorkerResources(workerTasks::add, this::runAttempt),
                    new MetricsListener() {},
                    timeSource)
            .scheduler();
    private Supplier<AttemptResult> observer;

    @Test
    void failedBatchChargesNoJobAndEachThenRunsAloneWithTheGroupsRetryDelay() {
        List<ClaimedJob> jobs = addDueJobs("ledger", 3);
        iterateAfter(Duration.ZERO);
        runWorkerTask(() -> FAILED);
        iterateAfter(Duration.ZERO);
        assertReleasedWithoutAttempt(jobs);

        store.dueJobs.addAll(jobs);
        iterateAfter(Timing.POLL_INTERVAL);
        runWorkerTask(() -> FAILED);
        iterateAfter(Duration.ZERO);

        assertThat(attemptedBatches).containsExactly(jobs, List.of(jobs.getFirst()));
        assertThat(store.releases.getLast().attempt().outcome()).isEqualTo(AttemptOutcome.FAILED);
        assertThat(store.releases.getLast().delay()).isGreaterThanOrEqualTo(LEDGER_RETRY_DELAY);
    }

    @Test
    void batchThatExceedsTheGroupsTimeoutLosesItsSessionAndChargesNoJob() {
        List<ClaimedJob> jobs = addDueJobs("ledger", 3);
        iterateAfter(Duration.ZERO);

        runWorkerTask(() -> {
            iterateAfter(LEDGER_TIMEOUT.plusNanos(1));
            return AttemptResult.COMMITTED;
        });

        assertReleasedWithoutAttempt(jobs);
        assertThat(store.terminatedSessions).contains(jobs.getFirst().getClaimHandle());
        assertThat(store.doneAttempts).isEmpty();
    }

    @Test
    void claimsADependentJobWithoutAPollWhenItsPrerequisiteCommits() {
        store.dueJobs.add(TestQueues.createJob(
                getJobType("default"), 1, 0, getJobType("mail").groupId()));
        iterateAfter(Duration.ZERO);
        ClaimedJob dependent = TestQueues.createJob(getJobType("mail"), 1, 0);

        runWorkerTask(() -> {
            store.dueJobs.add(dependent);
            return AttemptResult.COMMITTED;
        });
        store.dueJobsHiddenFromPoll = true;
        iterateAfter(Duration.ZERO);

        assertThat(store.ownerByClaim).containsKey(dependent.getClaimHandle());
    }

    @Test
    void nonTransactionalCompletionsSurviveAnOutageAndAreWrittenTogether() {
        List<ClaimedJob> jobs = addDueJobs("mail", 10);
        iterateAfter(Duration.ZERO);
        assertThat(workerTasks).as("more tasks than cauril.webhook.workers").hasSize(10);
        runWorkerTask(() -> AttemptResult.COMMITTED);
        runWorkerTask(() -> AttemptResult.COMMITTED);
        store.unavailable = true;
        iterateAfter(Duration.ZERO);

        store.unavailable = false;
        iterateAfter(Duration.ZERO);

        assertThat(store.completionBatches)
                .containsExactly(
                        List.of(jobs.get(0).getClaimHandle(), jobs.get(1).getClaimHandle()));
        assertThat(store.doneAttempts).hasSize(2);
    }

    @Test
    void backlogIsClaimedInBoundedStepsAndStarvesNoNewJob() {
        addDueJobs("default", 2000);
        iterateAfter(Duration.ZERO);
        ClaimedJob otherGroupJob = TestQueues.createJob(getJobType("ledger"), 2001, 0);
        ClaimedJob sameTypeJob = TestQueues.createJob(getJobType("default"), 2002, 0);
        store.dueJobs.addAll(List.of(otherGroupJob, sameTypeJob));

        iterateAfter(Timing.POLL_INTERVAL);

        assertThat(store.ownerByClaim)
                .hasSizeLessThan(10)
                .containsKeys(otherGroupJob.getClaimHandle(), sameTypeJob.getClaimHandle());
    }

    @Test
    void pauseAppliesOnlyToItsGroup() {
        store.pauses.add(new Pause(getJobType("ledger").groupId(), Pause.ALL_TYPES));
        store.pauses.add(new Pause(getJobType("mail").groupId(), PAYMENT));
        List<ClaimedJob> defaultJobs = addDueJobs("default", 1);
        List<ClaimedJob> ledgerJobs = addDueJobs("ledger", 1);
        List<ClaimedJob> mailJobs = addDueJobs("mail", 100);

        iterateAfter(Duration.ZERO);
        iterateAfter(Duration.ZERO);

        assertThat(store.ownerByClaim).containsOnlyKeys(defaultJobs.getFirst().getClaimHandle());
        assertThat(store.dueJobs).isEqualTo(ledgerJobs);
        assertThat(store.unscheduledJobs).contains(mailJobs.getLast());
    }

    @Test
    void jobsThatNoLiveNodeCanRunAreUnscheduledAfterAGracePeriodAndRescheduled() {
        var refundObserver = createObserver("billing.Refunds.update", "billing", "refund.succeeded");
        var newVersion = createApplication(
                "billing", List.of(), refundObserver, createObserver("billing.Invoices.update", "billing", PAYMENT));
        long oldNodeId = store.registry.startNode(createApplication("billing", List.of(), refundObserver));
        store.registry.stopNode(store.registry.startNode(newVersion));
        List<ClaimedJob> jobs = addDueJobs("billing", 1);
        iterateAfter(Duration.ZERO);
        iterateAfter(Timing.UNRUNNABLE_GRACE_PERIOD.minus(Timing.POLL_INTERVAL));
        assertThat(store.dueJobs).isEqualTo(jobs);

        iterateAfter(Timing.POLL_INTERVAL);
        assertThat(store.unscheduledJobs).isEqualTo(jobs);

        long newNodeId = store.registry.startNode(newVersion);
        iterateAfter(Timing.POLL_INTERVAL);
        iterateAfter(Timing.POLL_INTERVAL);
        assertThat(store.dueJobs).as("scheduled, and not claimed by this node").isEqualTo(jobs);

        store.registry.stopNode(oldNodeId);
        store.registry.stopNode(newNodeId);
        iterateAfter(Timing.POLL_INTERVAL);
        iterateAfter(Timing.UNRUNNABLE_GRACE_PERIOD);
        assertThat(store.dueJobs)
                .as("still scheduled while their whole group is down")
                .isEqualTo(jobs);
    }

    private void assertReleasedWithoutAttempt(List<ClaimedJob> jobs) {
        assertThat(store.releases)
                .isEqualTo(jobs.stream()
                        .map(job -> ClaimRelease.ofUnattempted(job.getClaimHandle()))
                        .toList());
    }

    private JobType getJobType(String groupName) {
        return new JobType(store.registry.getGroup(groupName).id(), TypeCodes.toCode(PAYMENT));
    }

    private List<ClaimedJob> addDueJobs(String groupName, int jobCount) {
        List<ClaimedJob> jobs = LongStream.rangeClosed(1, jobCount)
                .mapToObj(seq -> TestQueues.createJob(getJobType(groupName), seq, 0))
                .toList();
        store.dueJobs.addAll(jobs);
        return jobs;
    }

    private AttemptResult runAttempt(RunningAttempt attempt) {
        attempt.tryStart();
        attemptedBatches.add(
                attempt.getActiveJobs().stream().map(AttemptJob::getJob).toList());
        AttemptResult result = observer.get();
        // Ends the worker task after this attempt, so that it does not wait for another job.
        timeSource.advance(TestDispatch.WORKER_TASK_LIFETIME);
        return result;
    }

    private void runWorkerTask(Supplier<AttemptResult> nextObserver) {
        observer = nextObserver;
        workerTasks.remove().run();
    }

    private void iterateAfter(Duration elapsed) {
        timeSource.advance(elapsed);
        Unchecked.run(scheduler::runIteration);
    }
}
