package cauril.webhooks.faults;

import cauril.webhooks.internal.time.Timing;
import java.time.Duration;

/// Shortens the library's fixed timeouts for the tests that wait for a heartbeat or a shutdown to time out.
/// `-Dfaults.time-scale=1` restores the production values.
///
/// The commit timeout is scaled too, so a node that has just started can respond 503 on a loaded machine. Tests of
/// scaled nodes therefore send events with `sendUntilAcknowledged`.
final class ScaledTimeouts {
    private static final double SCALE_FACTOR = Double.parseDouble(System.getProperty("faults.time-scale", "0.5"));

    static final String JVM_OPTION = "-D" + Timing.SCALE_PROPERTY + "=" + SCALE_FACTOR;

    private ScaledTimeouts() {}

    static Duration scaleDuration(Duration duration) {
        return Duration.ofMillis(Math.round(duration.toMillis() * SCALE_FACTOR));
    }
}
