package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.queue.NodeRegistry;
import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.time.Timing;
import cauril.webhooks.internal.worker.AttemptResult;
import cauril.webhooks.internal.worker.AttemptResult.NotStarted;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/// Releases orphaned claims, which no worker will finish: those of nodes that stopped sending heartbeats, and those
/// that this node acquired in a commit with an unknown outcome.
public final class ClaimRecovery {
    private final SchedulerStore store;
    private final ClaimTracker claimTracker;
    private final AttemptResultWriter resultWriter;
    private final TimeSource timeSource;

    private volatile long unknownCommitDeadlineNanos;
    private long lastAuditNanos;

    /// This node's claims that `claimTracker` did not contain at the last check.
    private Set<ClaimHandle> untrackedClaims = Set.of();

    public ClaimRecovery(
            SchedulerStore store, ClaimTracker claimTracker, AttemptResultWriter resultWriter, TimeSource timeSource) {
        this.store = store;
        this.claimTracker = claimTracker;
        this.resultWriter = resultWriter;
        this.timeSource = timeSource;

        this.unknownCommitDeadlineNanos = timeSource.getNanos();
        this.lastAuditNanos = timeSource.getNanos();
    }

    /// Checks this node's claims at each poll for [Timing#UNKNOWN_COMMIT_WINDOW]. May be called from any thread.
    void onCommitOutcomeUnknown() {
        unknownCommitDeadlineNanos = timeSource.getNanos() + Timing.UNKNOWN_COMMIT_WINDOW.toNanos();
    }

    /// Call it once per poll.
    void recoverClaims(List<NodeRegistry.Member> lostNodes) throws SQLException {
        long nowNanos = timeSource.getNanos();
        boolean auditDue = timeSource.hasElapsed(Timing.CLAIM_AUDIT_INTERVAL, lastAuditNanos);
        if (auditDue || nowNanos - unknownCommitDeadlineNanos < 0 || !untrackedClaims.isEmpty()) {
            releaseUntrackedClaims();
        }
        if (auditDue) {
            lastAuditNanos = nowNanos;
            for (NodeRegistry.Member node : store.findUnregisteredNodes()) {
                releaseClaimsOfLostNode(node);
            }
        }
        for (NodeRegistry.Member node : lostNodes) {
            releaseClaimsOfLostNode(node);
        }
    }

    /// Releases all claims that this node still holds. Call it at shutdown, when no attempt is running.
    void releaseLocalClaims() throws SQLException {
        queueReleases(store.findClaims(store.getLocalNode()), claim -> PendingRelease.of(claim, NotStarted.DEFERRED));
    }

    /// A claim is orphaned only if two consecutive checks find it untracked. At a single check, it may be about to
    /// be added to `claimTracker`, or its job may just have finished.
    private void releaseUntrackedClaims() throws SQLException {
        Set<ClaimHandle> previouslyUntracked = untrackedClaims;
        untrackedClaims = store.findClaims(store.getLocalNode()).stream()
                .filter(claim -> !claimTracker.containsClaim(claim))
                .collect(Collectors.toSet());
        queueReleases(
                untrackedClaims.stream().filter(previouslyUntracked::contains).toList(),
                claim -> PendingRelease.of(claim, NotStarted.REQUEUED));
    }

    private void releaseClaimsOfLostNode(NodeRegistry.Member node) throws SQLException {
        List<ClaimHandle> claims = store.findClaims(node);
        if (claims.isEmpty()) {
            store.removeNode(node);
        }
        AttemptResult.NodeLost result = new AttemptResult.NodeLost(node.name());
        long nowNanos = timeSource.getNanos();
        queueReleases(
                claims,
                claim -> new PendingRelease(
                        claim, result, Set.of(), "event seq=" + claim.seq(), null, node.name(), nowNanos, 0));
    }

    /// Skips the claims whose release is already queued.
    private void queueReleases(List<ClaimHandle> claims, Function<ClaimHandle, PendingRelease> createRelease) {
        Set<ClaimHandle> queuedClaims = resultWriter.getUnreleasedClaims();
        claims.stream()
                .filter(claim -> !queuedClaims.contains(claim))
                .map(createRelease)
                .forEach(resultWriter::addRelease);
    }
}
