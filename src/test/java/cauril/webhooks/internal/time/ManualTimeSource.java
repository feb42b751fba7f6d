package cauril.webhooks.internal.time;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/// A clock that advances only when a test advances it. `sleep` advances it and returns immediately.
public final class ManualTimeSource implements TimeSource {
    private final AtomicLong nanos = new AtomicLong(Duration.ofDays(1).toNanos());

    @Override
    public long getNanos() {
        return nanos.get();
    }

    @Override
    public void sleep(Duration duration) {
        advance(duration);
    }

    public void advance(Duration duration) {
        nanos.addAndGet(duration.toNanos());
    }
}
