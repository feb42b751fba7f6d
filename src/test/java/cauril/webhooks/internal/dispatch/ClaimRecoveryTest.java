package cauril.webhooks.internal.dispatch;

import static cauril.webhooks.internal.dispatch.FakeSchedulerStore.LOCAL_NODE;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.store.TestClaims;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.store.queue.NodeRegistry.Member;
import cauril.webhooks.internal.telemetry.AttemptOutcome;
import cauril.webhooks.internal.telemetry.MetricsListener;
import cauril.webhooks.internal.time.ManualTimeSource;
import cauril.webhooks.internal.time.Timing;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClaimRecoveryTest {
    private static final Member OTHER_NODE = new Member(2, "other");

    private final ManualTimeSource timeSource = new ManualTimeSource();
    private final FakeSchedulerStore store = new FakeSchedulerStore();
    private final ClaimTracker claimTracker = new ClaimTracker();
    private final AttemptResultWriter writer = new AttemptResultWriter(
            store,
            TestDispatch.createLocalGroups(List.of()),
            new OutageDetector(timeSource),
            claimTracker,
            (_, _) -> {},
            new MetricsListener() {},
            timeSource);
    private final ClaimRecovery recovery = new ClaimRecovery(store, claimTracker, writer, timeSource);

    @Test
    void releasesTheClaimsOfAnExpiredNodeAsLostAndThenRemovesTheNode() throws SQLException {
        store.addClaim(1, OTHER_NODE);

        recoverAfter(Duration.ZERO, OTHER_NODE);

        assertThat(store.releases).singleElement().satisfies(release -> {
            assertThat(release.crashCount()).isEqualTo(1);
            assertThat(release.attempt().outcome()).isEqualTo(AttemptOutcome.LOST);
            assertThat(release.attempt().nodeName()).isEqualTo("other");
        });
        assertThat(store.removedNodes).isEmpty();

        recoverAfter(Timing.POLL_INTERVAL, OTHER_NODE);
        assertThat(store.removedNodes).containsExactly(OTHER_NODE);
    }

    @Test
    void doesNotQueueASecondReleaseForALockedClaim() throws SQLException {
        store.lockedClaims.add(store.addClaim(1, OTHER_NODE));
        recoverAfter(Duration.ZERO, OTHER_NODE);

        recovery.recoverClaims(List.of(OTHER_NODE));

        assertThat(writer.hasPendingReleases()).isFalse();
    }

    @Test
    void auditReleasesTheClaimsOfAnUnregisteredNode() throws SQLException {
        ClaimHandle claim = store.addClaim(1, OTHER_NODE);
        store.unregisteredNodes.add(OTHER_NODE);
        recoverAfter(Timing.CLAIM_AUDIT_INTERVAL.minusNanos(1));
        assertThat(getReleasedClaims()).isEmpty();

        recoverAfter(Duration.ofNanos(1));

        assertThat(getReleasedClaims()).containsExactly(claim);
    }

    @Test
    void releasesALocalClaimOnlyIfTwoConsecutiveChecksFindItUntracked() throws SQLException {
        ClaimHandle orphanedClaim = store.addClaim(1, LOCAL_NODE);
        store.addClaim(2, LOCAL_NODE);
        recovery.onCommitOutcomeUnknown();
        recoverAfter(Timing.POLL_INTERVAL);
        assertThat(getReleasedClaims()).isEmpty();

        claimTracker.addClaims(List.of(TestClaims.createBacklogJob(2, 2, 0)));
        recoverAfter(Timing.POLL_INTERVAL);

        assertThat(store.releases).containsExactly(ClaimRelease.ofUnattempted(orphanedClaim));
    }

    @Test
    void findsAClaimWhoseCommitTakesEffectAtTheEndOfTheWindow() throws SQLException {
        recovery.onCommitOutcomeUnknown();
        recoverAfter(Timing.POLL_INTERVAL);
        ClaimHandle claim = store.addClaim(1, LOCAL_NODE);

        recoverAfter(Timing.UNKNOWN_COMMIT_WINDOW.minus(Timing.POLL_INTERVAL).minusNanos(1));
        recoverAfter(Timing.POLL_INTERVAL);

        assertThat(getReleasedClaims()).containsExactly(claim);
    }

    @Test
    void withoutAnUnknownCommitOnlyTheAuditChecksLocalClaims() throws SQLException {
        ClaimHandle claim = store.addClaim(1, LOCAL_NODE);
        recoverAfter(Timing.POLL_INTERVAL);
        recoverAfter(Timing.POLL_INTERVAL);
        assertThat(getReleasedClaims()).isEmpty();

        recoverAfter(Timing.CLAIM_AUDIT_INTERVAL);
        recoverAfter(Timing.POLL_INTERVAL);

        assertThat(getReleasedClaims()).containsExactly(claim);
    }

    private void recoverAfter(Duration elapsed, Member... lostNodes) throws SQLException {
        timeSource.advance(elapsed);
        recovery.recoverClaims(List.of(lostNodes));
        writer.writeDueResults();
    }

    private List<ClaimHandle> getReleasedClaims() {
        return store.releases.stream().map(ClaimRelease::claimHandle).toList();
    }
}
