package cauril.webhooks.internal.time;

import java.time.Duration;

/// A monotonic clock. Unit tests inject one that they advance explicitly.
public interface TimeSource {
    /// Uses [System#nanoTime()], so its values are comparable with the timestamps that the store keeps.
    TimeSource SYSTEM = new TimeSource() {
        @Override
        public long getNanos() {
            return System.nanoTime();
        }

        @Override
        public void sleep(Duration duration) throws InterruptedException {
            Thread.sleep(duration);
        }
    };

    /// Returns nanoseconds since an arbitrary origin. Only the difference between two values is meaningful.
    long getNanos();

    void sleep(Duration duration) throws InterruptedException;

    /// Returns whether at least `duration` has elapsed since `startNanos`.
    default boolean hasElapsed(Duration duration, long startNanos) {
        return getNanos() - startNanos >= duration.toNanos();
    }
}
