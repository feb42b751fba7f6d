package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.JobKey;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/// Decides which jobs may share a transaction: those that have had no attempt, and were in no batch that this node
/// rolled back.
///
/// Not thread-safe: it is guarded by the lock of its [ReadyQueue].
final class BatchEligibility {
    /// The oldest entries are evicted. Their jobs have long had an attempt, or else cost one more rolled-back
    /// batch.
    private static final int MAX_REMEMBERED_COUNT = 1 << 15;

    private final SequencedSet<JobKey> rolledBackJobs = new LinkedHashSet<>();

    boolean isBatchable(ClaimedJob job) {
        ClaimHandle claim = job.getClaimHandle();
        return claim.attemptCount() == 0
                && claim.crashCount() == 0
                && (rolledBackJobs.isEmpty() || !rolledBackJobs.contains(claim.getJobKey()));
    }

    void onBatchRolledBack(ClaimedJob job) {
        rolledBackJobs.add(job.getClaimHandle().getJobKey());
        if (rolledBackJobs.size() > MAX_REMEMBERED_COUNT) {
            rolledBackJobs.removeFirst();
        }
    }
}
