package cauril.webhooks.internal.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.internal.dispatch.PendingRelease.Condition;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.worker.AttemptResult;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/// No sequence of results retries a job without limit and without an alert.
class RetryPolicyPropertiesTest {
    private static final int MAX_UNCOUNTED_ATTEMPTS = 20;
    private static final int FATAL_CRASH_COUNT = 4;

    record Step(AttemptResult.Uncommitted result, Set<Condition> conditions, boolean started) {}

    /// Each step is one of three kinds. It makes the job dead, which raises `CaurilEventsDead`. Or it records an
    /// attempt, and a bounded number of those makes the job failing (`CaurilEventsFailing`) and then dead. Or it
    /// records none and leaves the job as it was: overdue (`CaurilStalled`), paused (`CaurilLeftPaused`) or
    /// skipped.
    @Property(seed = "1", tries = 500)
    void everyRepeatedSequenceEndsOrRaisesAnAlert(
            @ForAll("createCycles") List<Step> cycle, @ForAll @IntRange(max = 12) int retryCount) {
        RetryPolicy policy = new RetryPolicy(Collections.nCopies(retryCount, Duration.ofSeconds(1)));
        int maxAttemptCount = MAX_UNCOUNTED_ATTEMPTS + (retryCount + 1) * FATAL_CRASH_COUNT;
        ClaimHandle job = new ClaimHandle(1, 1, 0, 1, 1, false, 0, 0, 0, false);

        for (int index = 0; index <= maxAttemptCount * cycle.size(); index++) {
            Step step = cycle.get(index % cycle.size());
            ClaimHandle claim = new ClaimHandle(
                    1, 1, 0, 1, 1, false, job.attemptCount(), job.failureCount(), job.crashCount(), step.started());
            ClaimRelease release = policy.decideRelease(
                    new PendingRelease(claim, step.result(), step.conditions(), "", null, "", 0, 0), 0);
            if (release.state() == EventState.DEAD) {
                return;
            }
            if (release.attempt() == null) {
                assertThat(release)
                        .isIn(
                                ClaimRelease.ofUnattempted(claim),
                                ClaimRelease.ofPaused(claim),
                                ClaimRelease.ofSkipped(claim));
                continue;
            }
            job = new ClaimHandle(
                    1,
                    1,
                    0,
                    1,
                    1,
                    false,
                    release.attempt().getNumber(),
                    release.failureCount(),
                    release.crashCount(),
                    false);
            assertThat(job.attemptCount())
                    .as("attempts of a job that is not dead")
                    .isLessThan(maxAttemptCount);
            if (job.failureCount() == 0) {
                assertThat(job.attemptCount())
                        .as("attempts of a job that is not failing")
                        .isLessThan(MAX_UNCOUNTED_ATTEMPTS + FATAL_CRASH_COUNT);
            }
        }
    }

    /// A short cycle, repeated indefinitely, is much more likely than a random sequence to avoid every counted
    /// failure.
    @Provide
    Arbitrary<List<Step>> createCycles() {
        List<AttemptResult.Uncommitted> results =
                new TreeMap<>(RetryPolicyTest.RESULTS_BY_NAME).values().stream().toList();
        return Combinators.combine(
                        Arbitraries.of(results), Arbitraries.of(Condition.class).set(), Arbitraries.of(true, false))
                .as(Step::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(6);
    }
}
