package cauril.webhooks.internal.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.time.ManualTimeSource;
import cauril.webhooks.internal.time.Timing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RateLimitedLoggerTest {
    private final ManualTimeSource timeSource = new ManualTimeSource();
    private final List<String> lines = new ArrayList<>();
    private final RateLimitedLogger log = new RateLimitedLogger(lines::add, timeSource);

    @Test
    void writesOneLinePerKeyPerIntervalWithTheSuppressedCount() {
        log.warn("a", () -> "first");
        log.warn("a", () -> "suppressed");
        log.warn("b", () -> "other key");
        timeSource.advance(Timing.LOG_INTERVAL.minusNanos(1));
        log.warn("a", () -> "suppressed");
        timeSource.advance(Duration.ofNanos(1));
        log.warn("a", () -> "second");

        assertThat(lines).containsExactly("first", "other key", "second (2 similar messages were suppressed)");
    }

    @Test
    void defaultKeyIsTheCallSite() {
        for (int index : List.of(1, 2)) {
            log.warn(() -> "a" + index);
            log.warn(() -> "b" + index);
        }

        assertThat(lines).containsExactly("a1", "b1");
    }
}
