package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.store.queue.NodeRegistry;
import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.time.Timing;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// The only class that decides whether the database was unavailable. Only the scheduler thread uses it.
///
/// Its evidence is the scheduler's connection, which is used every second and by no observer. An outage is the loss of
/// that connection, or a failure to open it. A slow statement is not an outage. Neither is the loss of another
/// connection, which the database or a proxy may have closed because it was idle.
public final class OutageDetector {
    /// The number of polls that span at least [Timing#HEARTBEAT_TIMEOUT].
    private static final long GRACE_POLL_COUNT = Timing.HEARTBEAT_TIMEOUT.dividedBy(Timing.POLL_INTERVAL);

    private final TimeSource timeSource;
    private long lastOutageNanos;
    private long lastPollNanos;

    /// When this node last could not observe the database: before its first poll, in an outage, or between two
    /// polls that were [Timing#REACHABILITY_TIMEOUT] apart.
    private long lastPollGapNanos;

    /// For each expired node, the number of consecutive earlier polls that also reported it.
    private Map<Long, Long> expiredPollCountByNodeId = Map.of();

    public OutageDetector(TimeSource timeSource) {
        this.timeSource = timeSource;
        this.lastOutageNanos = timeSource.getNanos() - 1;
        this.lastPollNanos = timeSource.getNanos() - Timing.REACHABILITY_TIMEOUT.toNanos();
    }

    void recordOutage() {
        lastOutageNanos = timeSource.getNanos();
        lastPollGapNanos = lastOutageNanos;
    }

    /// An outage that the scheduler has not detected yet makes its next statement fail. So a decision that is based
    /// on this method is either correct or never written.
    boolean wasUnavailableSince(long startNanos) {
        return lastOutageNanos - startNanos >= 0;
    }

    /// Returns those of `expiredNodes` whose missing heartbeats no outage can explain. Call it after each
    /// successful poll.
    ///
    /// After a gap in this node's polls, the other nodes may have been unable to send heartbeats too, so they get a
    /// grace period. Repeated gaps cannot extend it beyond [#GRACE_POLL_COUNT] polls, each of which proves that the
    /// database was available.
    List<NodeRegistry.Member> confirmLostNodes(List<NodeRegistry.Member> expiredNodes) {
        if (timeSource.hasElapsed(Timing.REACHABILITY_TIMEOUT, lastPollNanos)) {
            lastPollGapNanos = timeSource.getNanos();
        }
        lastPollNanos = timeSource.getNanos();
        Map<Long, Long> previousCounts = expiredPollCountByNodeId;
        Map<Long, Long> counts = expiredNodes.stream()
                .collect(Collectors.toMap(
                        NodeRegistry.Member::id, node -> previousCounts.getOrDefault(node.id(), -1L) + 1));
        expiredPollCountByNodeId = counts;
        return timeSource.hasElapsed(Timing.HEARTBEAT_TIMEOUT, lastPollGapNanos)
                ? expiredNodes
                : expiredNodes.stream()
                        .filter(node -> counts.getOrDefault(node.id(), 0L) >= GRACE_POLL_COUNT)
                        .toList();
    }
}
