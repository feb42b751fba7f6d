package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.time.Timing;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Probes the connection pool when the [Bulkheads] of a queue need spare connections. Only the scheduler thread uses
/// it.
final class OverflowController {
    private final ReadyQueue queue;
    private final IntFunction<? extends Future<Boolean>> connectionProbe;
    private final TimeSource timeSource;
    private @Nullable Future<Boolean> probeResult;
    private long lastProbeNanos;

    /// Doubles with each failed probe, because a probe of a small pool briefly takes all its connections.
    private long backoffNanos;

    OverflowController(
            ReadyQueue queue, IntFunction<? extends Future<Boolean>> connectionProbe, TimeSource timeSource) {
        this.queue = queue;
        this.connectionProbe = connectionProbe;
        this.timeSource = timeSource;
        this.lastProbeNanos = timeSource.getNanos();
    }

    void runStep() {
        int connectionCount = queue.getRequiredConnectionCount();
        if (probeResult == null && connectionCount > 0 && timeSource.getNanos() - lastProbeNanos >= backoffNanos) {
            probeResult = connectionProbe.apply(connectionCount);
        }
        if (probeResult == null || !probeResult.isDone()) {
            return;
        }
        if (probeResult.state() == Future.State.SUCCESS && probeResult.resultNow()) {
            queue.onSpareConnectionsFound();
            backoffNanos = 0;
        } else {
            backoffNanos = Math.clamp(
                    2 * backoffNanos, Timing.POLL_INTERVAL.toNanos() / 4, Timing.MAX_PROBE_BACKOFF.toNanos());
        }
        probeResult = null;
        lastProbeNanos = timeSource.getNanos();
    }
}
