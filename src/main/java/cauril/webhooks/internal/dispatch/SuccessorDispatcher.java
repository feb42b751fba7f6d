package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.worker.AttemptJob;
import cauril.webhooks.internal.worker.ReadyQueues;
import java.util.List;
import java.util.Set;

/// Passes the next job of an object to the workers without the scheduler, if the transaction of the previous job has
/// claimed it. Its methods may be called from any thread.
public final class SuccessorDispatcher {
    private final ClaimTracker claimTracker;
    private final BacklogClaimer backlogClaimer;
    private final ReadyQueues queues;
    private final ClaimRecovery recovery;

    public SuccessorDispatcher(
            ClaimTracker claimTracker, BacklogClaimer backlogClaimer, ReadyQueues queues, ClaimRecovery recovery) {
        this.claimTracker = claimTracker;
        this.backlogClaimer = backlogClaimer;
        this.queues = queues;
        this.recovery = recovery;
    }

    /// Returns the types of which the transaction of `job` may claim a successor. It is empty unless the object is
    /// known to have a further job, so that other attempts need no further statement.
    public Set<JobType> getSuccessorTypes(ClaimedJob job) {
        return claimTracker.hasDeferredCandidate(job.getClaimHandle().objectKey())
                ? backlogClaimer.getTypesWithCapacity()
                : Set.of();
    }

    /// Call it before the claim of `finishedJob` is removed, so that its object does not become a candidate.
    void dispatchSuccessor(AttemptJob finishedJob, boolean committed) {
        ClaimedJob successor = finishedJob.getSuccessor();
        if (successor == null) {
            return;
        }
        if (!committed) {
            recovery.onCommitOutcomeUnknown();
        } else if (!backlogClaimer.releaseIfNotRunnable(successor)) {
            claimTracker.addClaims(List.of(successor));
            queues.addJob(successor, finishedJob.getSource());
        }
    }
}
