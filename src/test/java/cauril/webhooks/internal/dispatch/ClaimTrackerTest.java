package cauril.webhooks.internal.dispatch;

import static cauril.webhooks.internal.dispatch.TestDispatch.DEFAULT_TYPE;
import static cauril.webhooks.internal.store.TestClaims.createBacklogJob;
import static cauril.webhooks.internal.worker.JobSource.BACKLOG;
import static cauril.webhooks.internal.worker.JobSource.INCOMING;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.store.model.ClaimedJob;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ClaimTrackerTest {
    private final ClaimTracker tracker = new ClaimTracker();

    @Test
    void objectBecomesCandidateWhenItsClaimIsRemoved() {
        ClaimedJob runningJob = createBacklogJob(1, 7, 0);
        tracker.addClaims(List.of(runningJob));
        tracker.addCandidate(DEFAULT_TYPE, 7, INCOMING);
        tracker.addCandidate(DEFAULT_TYPE, 8, INCOMING);
        assertThat(tracker.takeCandidateKeys(DEFAULT_TYPE, INCOMING, 10)).containsExactly(8L);

        tracker.removeClaim(runningJob.getClaimHandle(), null);

        assertThat(tracker.takeCandidateKeys(DEFAULT_TYPE, INCOMING, 10)).containsExactly(7L);
    }

    @Test
    void candidatesAreBoundedAndDoNotStopTheScan() {
        tracker.addScannedKeys(DEFAULT_TYPE, List.of(-1L, -2L));
        LongStream.range(0, 100_000).forEach(key -> tracker.addCandidate(DEFAULT_TYPE, key, BACKLOG));
        assertThat(tracker.needsScan(DEFAULT_TYPE, 2)).isFalse();

        assertThat(tracker.takeCandidateKeys(DEFAULT_TYPE, BACKLOG, 2)).containsExactly(-1L, -2L);

        assertThat(tracker.needsScan(DEFAULT_TYPE, 2)).isTrue();
        assertThat(tracker.takeCandidateKeys(DEFAULT_TYPE, BACKLOG, 100_000)).hasSizeLessThan(2048);
    }
}
