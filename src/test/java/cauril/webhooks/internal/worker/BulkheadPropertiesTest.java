package cauril.webhooks.internal.worker;

import static cauril.webhooks.internal.worker.JobSource.BACKLOG;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.telemetry.TimedOutAttempts;
import cauril.webhooks.internal.time.ManualTimeSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/// Simulates the transactional workers of a node. A faulty type has an endless backlog, and its observer becomes slow
/// or hangs at a random time. A healthy type gets a job at random times.
class BulkheadPropertiesTest {
    private static final String SEED = "1";
    private static final int TICKS_PER_SECOND = 20;
    private static final int TIMEOUT_TICKS = 8 * TICKS_PER_SECOND;
    private static final int END_TICK = 40 * TICKS_PER_SECOND;
    private static final int NEVER = Integer.MAX_VALUE / 2;

    /// The guarantee is 5 s, of which the poll may take one.
    private static final int MAX_DELAY_TICKS = 4 * TICKS_PER_SECOND;

    @Property(tries = 40, seed = SEED)
    void withSpareConnectionsNoNumberOfFaultyTypesDelaysAnother(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 12) int workerCount,
            @ForAll @IntRange(min = 1, max = 3) int groupCount) {
        int typesPerGroup = 6;
        Simulation node = new Simulation(seed, workerCount, groupCount, typesPerGroup, 50);
        node.types.stream().filter(_ -> node.random.nextInt(3) > 0).forEach(node::injectFault);

        node.runUntil(END_TICK);

        assertThat(node.maxDelayTicksByType.values()).allMatch(delay -> delay <= MAX_DELAY_TICKS);
        assertThat(node.maxConnectionCount).isLessThanOrEqualTo(workerCount + groupCount * typesPerGroup);
    }

    @Property(tries = 40, seed = SEED)
    void withoutSpareConnectionsOneFaultyTypeDelaysNoOther(
            @ForAll long seed,
            @ForAll @IntRange(min = 2, max = 5) int workersPerGroup,
            @ForAll @IntRange(min = 1, max = 3) int groupCount) {
        Simulation node = new Simulation(seed, workersPerGroup * groupCount, groupCount, 3, 0);
        node.injectFault(node.types.getFirst());

        node.runUntil(END_TICK);

        assertThat(node.maxDelayTicksByType.values()).isNotEmpty().allMatch(delay -> delay <= TICKS_PER_SECOND / 2);
        assertThat(node.maxConnectionCount).isLessThanOrEqualTo(workersPerGroup * groupCount);
    }

    @Property(tries = 40, seed = SEED)
    void faultyGroupsDelayNoOtherAndLeaveHalfOfTheSpareConnections(
            @ForAll long seed,
            @ForAll @IntRange(min = 2, max = 5) int workersPerGroup,
            @ForAll @IntRange(min = 2, max = 3) int groupCount,
            @ForAll @IntRange(min = 0, max = 12) int spareCount) {
        Simulation node = new Simulation(seed, workersPerGroup * groupCount, groupCount, 8, spareCount);
        node.types.stream().filter(type -> type.groupId() > 1).forEach(node::injectFault);

        node.runUntil(END_TICK);

        assertThat(node.maxDelayTicksByType.values()).isNotEmpty().allMatch(delay -> delay <= TICKS_PER_SECOND / 2);
        assertThat(node.maxConnectionCount).isLessThanOrEqualTo(workersPerGroup * groupCount + spareCount / 2);
    }

    @Property(tries = 20, seed = SEED)
    void hungTypeUsesAllWorkersIsThenBlockedAndResumes(
            @ForAll @IntRange(min = 1, max = 12) int workerCount, @ForAll boolean hasSpareConnections) {
        // Without spare connections, only an application that observes one type reserves no worker.
        Simulation node = new Simulation(0, workerCount, 1, hasSpareConnections ? 5 : 1, hasSpareConnections ? 9 : 0);
        JobType type = node.types.getFirst();
        node.faultsByType.put(type, new Fault(0, NEVER));

        node.runUntil(TIMEOUT_TICKS - 1);
        assertThat(node.attempts)
                .filteredOn(attempt -> attempt.type().equals(type))
                .hasSize(workerCount);

        node.runUntil(END_TICK);
        int threadCount = workerCount + (hasSpareConnections ? 1 : 0);
        assertThat(node.queue.getTimedOutAttempts())
                .containsExactly(new TimedOutAttempts("group1", "unknown", threadCount, true));
        assertThat(node.queue.getClaimLimit(type, BACKLOG)).isZero();

        node.attempts.forEach(attempt -> node.queue.releaseBatch(attempt.batch(), true));
        assertThat(node.queue.getTimedOutAttempts()).isEmpty();
        assertThat(node.queue.getClaimLimit(type, BACKLOG)).isPositive();
    }

    private record Fault(int startTick, int durationTicks) {}

    private record Attempt(JobType type, JobBatch batch, int startTick, int endTick) {}

    private static final class Simulation {
        final ManualTimeSource timeSource = new ManualTimeSource();
        final List<JobType> types = new ArrayList<>();
        final Map<JobType, Fault> faultsByType = new HashMap<>();
        final List<Attempt> attempts = new ArrayList<>();
        final Map<JobType, Integer> dueTicksByHealthyType = new LinkedHashMap<>();
        final Map<JobType, Integer> maxDelayTicksByType = new HashMap<>();
        final Random random;
        final ReadyQueue queue;
        final OverflowController overflowController;
        int maxConnectionCount;
        int tick;

        Simulation(long seed, int workerCount, int groupCount, int typesPerGroup, int spareCount) {
            random = new Random(seed);
            queue = TestQueues.createQueue(workerCount, timeSource);
            overflowController = new OverflowController(
                    queue, count -> CompletableFuture.completedFuture(count <= workerCount + spareCount), timeSource);
            for (int index = 0; index < groupCount * typesPerGroup; index++) {
                types.add(new JobType(1 + index / typesPerGroup, index % typesPerGroup));
                queue.addType(
                        types.getLast(), TestQueues.createPolicy(types.getLast().groupId(), workerCount, 1));
            }
        }

        void injectFault(JobType type) {
            int startTick = random.nextBoolean() ? 0 : random.nextInt(END_TICK / 2);
            faultsByType.put(
                    type, new Fault(startTick, random.nextBoolean() ? NEVER : random.nextInt(2 * TIMEOUT_TICKS)));
        }

        void runUntil(int endTick) {
            for (; tick < endTick; tick++) {
                timeSource.advance(Duration.ofSeconds(1).dividedBy(TICKS_PER_SECOND));
                if (tick % TICKS_PER_SECOND == 0) {
                    queue.startInterval();
                }
                endAttempts();
                types.forEach(this::claimJobs);
                overflowController.runStep();
                startAttempts();
                dueTicksByHealthyType.forEach(
                        (type, dueTick) -> maxDelayTicksByType.merge(type, tick - dueTick, Math::max));
            }
        }

        private void endAttempts() {
            for (Attempt attempt : List.copyOf(attempts)) {
                if (attempt.endTick() <= tick) {
                    attempts.remove(attempt);
                    queue.releaseBatch(attempt.batch(), true);
                } else if (attempt.startTick() + TIMEOUT_TICKS == tick) {
                    queue.markTimedOut(attempt.batch());
                }
            }
        }

        private void claimJobs(JobType type) {
            int jobCount = queue.getClaimLimit(type, BACKLOG);
            if (!faultsByType.containsKey(type)) {
                if (random.nextInt(2 * TICKS_PER_SECOND) == 0
                        && dueTicksByHealthyType.putIfAbsent(type, tick) == null) {
                    maxDelayTicksByType.putIfAbsent(type, 0);
                }
                jobCount = dueTicksByHealthyType.containsKey(type) ? Math.min(1, jobCount) : 0;
            }
            queue.addJobs(
                    LongStream.range(0, jobCount)
                            .mapToObj(seq -> TestQueues.createJob(type, seq, 0))
                            .toList(),
                    BACKLOG);
        }

        private void startAttempts() {
            for (JobBatch batch = queue.pollBatch(); batch != null; batch = queue.pollBatch()) {
                JobType type = batch.entries.getFirst().job().getJobType();
                Fault fault = faultsByType.get(type);
                int durationTicks = fault != null && tick >= fault.startTick() ? fault.durationTicks() : 0;
                attempts.add(new Attempt(type, batch, tick, tick + durationTicks));
                dueTicksByHealthyType.remove(type);
                maxConnectionCount = Math.max(maxConnectionCount, attempts.size());
            }
        }
    }
}
