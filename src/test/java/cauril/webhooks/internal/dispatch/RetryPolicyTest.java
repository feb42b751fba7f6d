package cauril.webhooks.internal.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.internal.dispatch.PendingRelease.Condition;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.telemetry.AttemptOutcome;
import cauril.webhooks.internal.worker.AttemptFailure;
import cauril.webhooks.internal.worker.AttemptFailure.Kind;
import cauril.webhooks.internal.worker.AttemptResult;
import cauril.webhooks.internal.worker.AttemptResult.NotStarted;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryPolicyTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    static final Map<String, AttemptResult.Uncommitted> RESULTS_BY_NAME = Map.ofEntries(
            Map.entry("requeued", NotStarted.REQUEUED),
            Map.entry("deferred", NotStarted.DEFERRED),
            Map.entry("skipped", NotStarted.SKIPPED),
            Map.entry("paused", NotStarted.PAUSED),
            Map.entry("failed", createFailed(Kind.RETRYABLE)),
            Map.entry("poolExhausted", createFailed(Kind.POOL_EXHAUSTED)),
            Map.entry("doNotRetry", createFailed(Kind.NON_RETRYABLE)),
            Map.entry("timedOut", new AttemptResult.TimedOut(TIMEOUT)),
            Map.entry("cancelTimeout", new AttemptResult.CancelledOnTimeout(TIMEOUT, "")),
            Map.entry("cancelShutdown", new AttemptResult.CancelledOnShutdown("")),
            Map.entry("nodeLost", new AttemptResult.NodeLost("node")));

    private final RetryPolicy policy = new RetryPolicy(List.of(Duration.ofSeconds(10), Duration.ofSeconds(100)));

    /// The columns after `started` are the expected values. An empty cell is null, and the delay is in seconds.
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # result       | condition            | attempts | failures | crashes | started | outcome     | state   | delay | failures | crashes
            requeued       |                      | 2  | 1 | 1 | false |             | PENDING | 0   | 1 | 1
            deferred       | DATABASE_UNAVAILABLE | 2  | 1 | 1 | false |             | PENDING | 0   | 1 | 1
            skipped        |                      | 2  | 1 | 1 | false |             | SKIPPED |     | 1 | 1
            paused         |                      | 2  | 1 | 1 | false |             | PENDING |     | 1 | 1
            failed         |                      | 0  | 0 | 0 | false | FAILED      | PENDING | 10  | 1 | 0
            failed         |                      | 3  | 1 | 2 | true  | FAILED      | PENDING | 100 | 2 | 0
            failed         |                      | 2  | 2 | 0 | false | FAILED      | DEAD    |     | 3 | 0
            failed         | DATABASE_UNAVAILABLE | 2  | 2 | 0 | false | INTERRUPTED | PENDING | 0   | 2 | 0
            failed         | NODE_STOPPING        | 3  | 1 | 2 | true  | INTERRUPTED | PENDING | 2   | 1 | 2
            failed         | DATABASE_UNAVAILABLE | 19 | 0 | 0 | false | INTERRUPTED | PENDING | 10  | 0 | 0
            failed         | DATABASE_UNAVAILABLE | 20 | 0 | 0 | false | FAILED      | PENDING | 10  | 1 | 0
            failed         | DATABASE_UNAVAILABLE | 22 | 2 | 0 | false | FAILED      | DEAD    |     | 3 | 0
            cancelTimeout  | DATABASE_UNAVAILABLE | 20 | 0 | 0 | false | TIMED_OUT   | PENDING | 10  | 1 | 0
            cancelShutdown | NODE_STOPPING        | 20 | 0 | 0 | false | FAILED      | PENDING | 10  | 1 | 0
            poolExhausted  |                      | 0  | 0 | 0 | false | FAILED      | PENDING | 10  | 1 | 0
            poolExhausted  | POOL_CONTENDED       | 0  | 0 | 0 | false | INTERRUPTED | PENDING | 0   | 0 | 0
            doNotRetry     |                      | 0  | 0 | 0 | false | FAILED      | DEAD    |     | 1 | 0
            doNotRetry     | DATABASE_UNAVAILABLE | 0  | 0 | 0 | false | FAILED      | DEAD    |     | 1 | 0
            doNotRetry     | NODE_STOPPING        | 0  | 0 | 0 | false | FAILED      | DEAD    |     | 1 | 0
            timedOut       |                      | 1  | 1 | 0 | false | TIMED_OUT   | PENDING | 100 | 2 | 0
            timedOut       |                      | 2  | 2 | 0 | false | TIMED_OUT   | DEAD    |     | 3 | 0
            timedOut       | DATABASE_UNAVAILABLE | 2  | 2 | 0 | false | INTERRUPTED | PENDING | 0   | 2 | 0
            timedOut       | NODE_STOPPING        | 0  | 0 | 0 | false | INTERRUPTED | PENDING | 0   | 0 | 0
            cancelTimeout  |                      | 0  | 0 | 0 | false | TIMED_OUT   | PENDING | 10  | 1 | 0
            cancelTimeout  | NODE_STOPPING        | 0  | 0 | 0 | false | TIMED_OUT   | PENDING | 10  | 1 | 0
            cancelTimeout  | DATABASE_UNAVAILABLE | 0  | 0 | 0 | false | INTERRUPTED | PENDING | 0   | 0 | 0
            cancelShutdown | NODE_STOPPING        | 2  | 2 | 0 | false | INTERRUPTED | PENDING | 0   | 2 | 0
            nodeLost       |                      | 1  | 1 | 0 | false | LOST        | PENDING | 0   | 1 | 1
            nodeLost       | DATABASE_UNAVAILABLE | 0  | 0 | 0 | false | LOST        | PENDING | 0   | 0 | 1
            nodeLost       |                      | 1  | 0 | 1 | false |             | PENDING | 0   | 0 | 1
            nodeLost       |                      | 2  | 0 | 2 | true  | LOST        | PENDING | 0   | 0 | 3
            nodeLost       |                      | 3  | 0 | 3 | true  | LOST        | DEAD    |     | 0 | 4
            """)
    void decidesTheNextState(
            String resultName,
            Condition condition,
            int attemptCount,
            int failureCount,
            int crashCount,
            boolean started,
            AttemptOutcome expectedOutcome,
            EventState expectedState,
            Long expectedDelaySeconds,
            int expectedFailureCount,
            int expectedCrashCount) {
        ClaimHandle claim = new ClaimHandle(1, 1, 0, 1, 1, false, attemptCount, failureCount, crashCount, started);

        ClaimRelease release = policy.decideRelease(
                createPendingRelease(claim, resultName, condition == null ? Set.of() : Set.of(condition)), 0);

        assertThat(release.attempt() == null ? null : release.attempt().outcome())
                .isEqualTo(expectedOutcome);
        assertThat(release.state()).isEqualTo(expectedState);
        assertThat(release.delay())
                .isEqualTo(expectedDelaySeconds == null ? null : Duration.ofSeconds(expectedDelaySeconds));
        assertThat(release.failureCount()).isEqualTo(expectedFailureCount);
        assertThat(release.crashCount()).isEqualTo(expectedCrashCount);
    }

    @ParameterizedTest
    @CsvSource({"0, 100", "0.5, 110", "1, 120"})
    void jitterAddsUpToTwentyPercentToTheDelay(double randomFraction, long expectedSeconds) {
        PendingRelease pending =
                createPendingRelease(new ClaimHandle(1, 1, 0, 1, 1, false, 1, 1, 0, false), "failed", Set.of());

        assertThat(policy.decideRelease(pending, randomFraction).delay()).hasSeconds(expectedSeconds);
    }

    /// Operators filter by these stored strings.
    @ParameterizedTest
    @CsvSource({"timedOut, timed out", "cancelTimeout, timed out", "cancelShutdown, node stopped", "nodeLost, node lost"
    })
    void recordsTheStoredCause(String resultName, String expectedCause) {
        PendingRelease pending =
                createPendingRelease(new ClaimHandle(1, 1, 0, 1, 1, false, 0, 0, 0, false), resultName, Set.of());

        assertThat(policy.decideRelease(pending, 0).attempt().cause()).isEqualTo(expectedCause);
    }

    private static PendingRelease createPendingRelease(
            ClaimHandle claim, String resultName, Set<Condition> conditions) {
        return new PendingRelease(claim, RESULTS_BY_NAME.get(resultName), conditions, "event", null, "node", 0, 0);
    }

    private static AttemptResult.Failed createFailed(Kind kind) {
        return new AttemptResult.Failed(new AttemptFailure(kind, "cause", "detail", "log detail"));
    }
}
