package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.NewJob;
import cauril.webhooks.internal.store.queue.LocalDispatch;
import cauril.webhooks.internal.worker.JobSource;
import cauril.webhooks.internal.worker.ReadyQueues;
import cauril.webhooks.internal.worker.WorkerPool;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/// Passes claimed jobs to the workers: those of incoming events, and those from the backlog.
public final class Dispatcher implements LocalDispatch {
    private final ReadyQueues queues;
    private final List<WorkerPool> workerPools;
    private final ClaimTracker claimTracker;
    private final LocalGroups localGroups;
    private final BacklogClaimer backlogClaimer;
    private final ClaimRecovery recovery;
    private final WakeupSignal wakeupSignal;

    public Dispatcher(
            ReadyQueues queues,
            List<WorkerPool> workerPools,
            ClaimTracker claimTracker,
            LocalGroups localGroups,
            BacklogClaimer backlogClaimer,
            ClaimRecovery recovery,
            WakeupSignal wakeupSignal) {
        this.queues = queues;
        this.workerPools = workerPools;
        this.claimTracker = claimTracker;
        this.localGroups = localGroups;
        this.backlogClaimer = backlogClaimer;
        this.recovery = recovery;
        this.wakeupSignal = wakeupSignal;
    }

    @Override
    public List<NewJob> selectClaimable(List<NewJob> jobs) {
        Set<JobType> claimableTypes = localGroups.getClaimableTypes();
        return queues.limitToCapacity(jobs.stream()
                .filter(job -> claimableTypes.contains(job.getJobType())
                        && !localGroups.isPaused(
                                job.getJobType(), job.event().getEnvelope().type()))
                .toList());
    }

    @Override
    public void onEventsStored(List<ClaimedJob> claimedJobs, List<NewJob> unclaimedJobs) {
        dispatchJobs(JobSource.INCOMING, claimedJobs);
        for (NewJob job : unclaimedJobs) {
            claimTracker.addCandidate(job.getJobType(), job.getObjectKey(), JobSource.INCOMING);
        }
        if (unclaimedJobs.stream().map(NewJob::getJobType).distinct().anyMatch(backlogClaimer::canClaim)) {
            wakeupSignal.signal();
        }
    }

    @Override
    public void onCommitOutcomeUnknown() {
        recovery.onCommitOutcomeUnknown();
    }

    boolean canDispatchBacklog() {
        return backlogClaimer.canClaimAnyType();
    }

    /// Claims jobs for the types whose workers have capacity. Only the scheduler thread calls it.
    void dispatchBacklog() throws SQLException {
        backlogClaimer.claimJobs().forEach(this::dispatchJobs);
    }

    private void dispatchJobs(JobSource source, List<ClaimedJob> jobs) {
        if (!jobs.isEmpty()) {
            claimTracker.addClaims(jobs);
            workerPools.forEach(pool -> pool.submitJobs(jobs, source));
        }
    }
}
