package cauril.webhooks.cli.simulate;

import java.time.Duration;
import java.util.SplittableRandom;

/// The retry schedule of Cauril's sender. Cauril documents the attempts up to 24 hours and the last one, at 72 hours.
/// The attempt at 48 hours is an assumption.
final class CaurilRetrySchedule {
    private static final int[] ATTEMPT_MINUTES = {0, 1, 5, 30, 2 * 60, 6 * 60, 12 * 60, 24 * 60, 48 * 60, 72 * 60};
    private static final double JITTER = 0.1;

    static final int MAX_ATTEMPTS = ATTEMPT_MINUTES.length;

    private CaurilRetrySchedule() {}

    /// Returns the delay after the one-based `failedAttempt`, with jitter, divided by `speedFactor`.
    static Duration computeDelay(int failedAttempt, int speedFactor, SplittableRandom random) {
        long nanos = Duration.ofMinutes(ATTEMPT_MINUTES[failedAttempt] - ATTEMPT_MINUTES[failedAttempt - 1])
                .toNanos();
        return Duration.ofNanos((long) (nanos * random.nextDouble(1 - JITTER, 1 + JITTER) / speedFactor));
    }
}
