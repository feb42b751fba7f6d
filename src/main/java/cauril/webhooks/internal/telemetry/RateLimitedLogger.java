package cauril.webhooks.internal.telemetry;

import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.time.Timing;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.logging.Logger;

/// A logger for conditions that may occur thousands of times per second. It writes one line per key per
/// [Timing#LOG_INTERVAL], with the number of lines that it suppressed.
public final class RateLimitedLogger {
    private final Consumer<String> output;
    private final TimeSource timeSource;
    private final ConcurrentMap<Object, KeyState> stateByKey = new ConcurrentHashMap<>();

    public RateLimitedLogger(Class<?> source) {
        Logger logger = Logger.getLogger(source.getName());
        this(message -> logger.warning(message), TimeSource.SYSTEM);
    }

    RateLimitedLogger(Consumer<String> output, TimeSource timeSource) {
        this.output = output;
        this.timeSource = timeSource;
    }

    /// The key is the class of the `message` lambda, which identifies the call site.
    public void warn(Supplier<String> message) {
        warn(message.getClass(), message);
    }

    /// Keys are never removed, so their number must be bounded. `message` is called only if the line is written.
    public void warn(Object key, Supplier<String> message) {
        long suppressedCount =
                stateByKey.computeIfAbsent(key, _ -> new KeyState()).tryAcquire();
        if (suppressedCount >= 0) {
            output.accept(message.get()
                    + (suppressedCount == 0 ? "" : " (" + suppressedCount + " similar messages were suppressed)"));
        }
    }

    private final class KeyState {
        private long lastLogNanos = timeSource.getNanos() - Timing.LOG_INTERVAL.toNanos();
        private long suppressedCount;

        /// Returns the number of lines suppressed since the last written one, or -1 to suppress this line too.
        synchronized long tryAcquire() {
            if (!timeSource.hasElapsed(Timing.LOG_INTERVAL, lastLogNanos)) {
                suppressedCount++;
                return -1;
            }
            long previousCount = suppressedCount;
            lastLogNanos = timeSource.getNanos();
            suppressedCount = 0;
            return previousCount;
        }
    }
}
