package cauril.webhooks.internal.worker;

import static cauril.webhooks.internal.store.TestClaims.createBacklogJob;
import static cauril.webhooks.internal.store.TestClaims.createIncomingEvents;
import static cauril.webhooks.internal.worker.JobSource.BACKLOG;
import static cauril.webhooks.internal.worker.JobSource.INCOMING;
import static cauril.webhooks.internal.worker.TestQueues.createJob;
import static cauril.webhooks.internal.worker.TestQueues.createPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.Route;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.NewJob;
import cauril.webhooks.internal.time.ManualTimeSource;
import cauril.webhooks.internal.time.Timing;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadyQueueTest {
    private static final int WORKER_COUNT = 4;
    private static final List<NewJob> NEW_JOBS = createIncomingEvents(100).stream()
            .map(event -> new NewJob(event, new Route(Group.DEFAULT_ID, Group.NO_ID, false)))
            .toList();
    private static final JobType JOB_TYPE = NEW_JOBS.getFirst().getJobType();

    private final ManualTimeSource timeSource = new ManualTimeSource();
    private final Semaphore suspectPermit = new Semaphore(1);
    private ReadyQueue queue = createQueue(JOB_TYPE, 1);

    @Test
    void claimsNothingWhileAllWorkersAreBlocked() {
        addJobs(queue.limitToCapacity(NEW_JOBS).size(), INCOMING);
        for (int i = 0; i < WORKER_COUNT; i++) {
            assertThat(queue.pollBatch()).isNotNull();
        }

        assertThat(queue.limitToCapacity(NEW_JOBS)).isEmpty();
        assertThat(queue.getClaimLimit(JOB_TYPE, BACKLOG)).isZero();
        assertThat(queue.hasCapacity(JOB_TYPE)).isFalse();
    }

    @Test
    void prefetchesAsManyJobsAsFinishedInTheLastInterval() {
        runJobs(20);
        queue.startInterval();
        assertThat(queue.limitToCapacity(NEW_JOBS)).hasSize(WORKER_COUNT + 20);

        queue.startInterval();
        assertThat(queue.limitToCapacity(NEW_JOBS)).hasSize(WORKER_COUNT);
    }

    @Test
    void incomingEventsAndTheBacklogHaveSeparateQuotas() {
        runJobs(20);
        addJobs(queue.getClaimLimit(JOB_TYPE, BACKLOG), BACKLOG);
        assertThat(queue.limitToCapacity(NEW_JOBS)).hasSize(WORKER_COUNT + 20);

        queue = createQueue(JOB_TYPE, 1);
        runJobs(20);
        addJobs(queue.limitToCapacity(NEW_JOBS).size(), INCOMING);

        assertThat(queue.limitToCapacity(NEW_JOBS)).isEmpty();
        assertThat(queue.getClaimLimit(JOB_TYPE, BACKLOG)).isPositive();
    }

    @Test
    void incomingJobsOvertakeTheBacklogWithoutStarvingIt() {
        addJobs(100, BACKLOG);
        addJobs(4, INCOMING);

        assertThat(Stream.generate(() -> runBatch().entries.getFirst().source()).limit(7))
                .containsExactly(INCOMING, INCOMING, BACKLOG, INCOMING, INCOMING, BACKLOG, BACKLOG);
    }

    @Test
    void batchTakesTheQueuedJobsWithoutWaitingToFill() {
        queue = createQueue(JOB_TYPE, 3);
        addJobs(4, INCOMING);

        assertThat(queue.pollBatch().entries).hasSize(3);
        assertThat(queue.pollBatch().entries).hasSize(1);
    }

    @Test
    void jobsWithAnEarlierAttemptOrARolledBackBatchRunAlone() {
        queue = createQueue(JOB_TYPE, 10);
        List<ClaimedJob> jobs = LongStream.range(0, 7)
                .mapToObj(seq -> createJob(JOB_TYPE, seq, seq == 2 ? 1 : 0))
                .toList();
        queue.excludeFromBatches(jobs.get(4));
        queue.addJobs(jobs, BACKLOG);

        assertThat(Stream.generate(() -> runBatch().entries.size()).limit(5)).containsExactly(2, 1, 1, 1, 2);
    }

    @Test
    void crashSuspectsOfAllQueuesRunOneAtATimeInOrderAndBlockNoOtherJob() {
        List<ClaimedJob> suspects = LongStream.range(0, 4)
                .mapToObj(seq -> createBacklogJob(seq, seq, CrashQuarantine.SUSPECT_CRASH_COUNT))
                .toList();
        ClaimedJob normalJob = createBacklogJob(4, 4, 0);
        queue = createQueue(normalJob.getJobType(), 10);
        ReadyQueue otherQueue = createQueue(normalJob.getJobType(), 1);
        queue.addJobs(List.of(suspects.get(0), suspects.get(1), suspects.get(2), normalJob), BACKLOG);
        otherQueue.addJobs(List.of(suspects.get(3)), BACKLOG);

        JobBatch firstBatch = queue.pollBatch();
        assertThat(firstBatch.entries).extracting(QueuedJob::job).containsExactly(suspects.get(0));
        assertThat(queue.pollBatch().entries).extracting(QueuedJob::job).containsExactly(normalJob);
        assertThat(queue.pollBatch()).isNull();
        assertThat(otherQueue.pollBatch()).isNull();

        queue.releaseBatch(firstBatch, true);
        assertThat(runBatch().entries).extracting(QueuedJob::job).containsExactly(suspects.get(1));
        otherQueue.startInterval();
        assertThat(otherQueue.pollBatch()).isNotNull();
        assertThat(queue.pollBatch()).isNull();
    }

    @Test
    void poolExhaustionIsContendedOnlyForAttemptsThatRanConcurrently() {
        long startNanos = timeSource.getNanos();
        addJobs(3, INCOMING);
        for (JobBatch batch : List.of(queue.pollBatch(), queue.pollBatch())) {
            timeSource.advance(Duration.ofSeconds(1));
            assertThat(queue.reduceConcurrency(startNanos)).isTrue();
            queue.releaseBatch(batch, true);
        }

        assertThat(queue.pollBatch()).isNotNull();
        assertThat(queue.reduceConcurrency(timeSource.getNanos())).isFalse();
    }

    @Test
    void restoresTheConcurrencyLimitAfterTheReductionPeriod() {
        addJobs(10, INCOMING);
        queue.reduceConcurrency(timeSource.getNanos());
        queue.startInterval();
        assertThat(queue.getRequiredWorkerCount()).isEqualTo(1);

        timeSource.advance(Timing.CONCURRENCY_REDUCTION_PERIOD);
        queue.startInterval();
        addJobs(10, INCOMING);

        assertThat(queue.getRequiredWorkerCount()).isEqualTo(WORKER_COUNT);
    }

    @Test
    void onlyQueuedIncomingEventsCountAsUtilization() {
        addJobs(1, BACKLOG);
        assertThat(queue.getUtilization()).isZero();

        addJobs(512, INCOMING);
        assertThat(queue.getUtilization()).isEqualTo(0.5);
    }

    private ReadyQueue createQueue(JobType jobType, int batchSize) {
        ReadyQueue newQueue = new ReadyQueue(WORKER_COUNT, suspectPermit, timeSource);
        newQueue.addType(jobType, createPolicy(jobType.groupId(), WORKER_COUNT, batchSize));
        return newQueue;
    }

    private void addJobs(int jobCount, JobSource source) {
        queue.addJobs(
                LongStream.range(0, jobCount)
                        .mapToObj(seq -> createJob(JOB_TYPE, seq, 0))
                        .toList(),
                source);
    }

    private JobBatch runBatch() {
        JobBatch batch = queue.pollBatch();
        queue.releaseBatch(batch, true);
        return batch;
    }

    private void runJobs(int jobCount) {
        addJobs(jobCount, INCOMING);
        for (int i = 0; i < jobCount; i++) {
            runBatch();
        }
    }
}
