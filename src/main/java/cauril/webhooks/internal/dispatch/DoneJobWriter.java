package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.queue.JobQueue;
import cauril.webhooks.internal.telemetry.AttemptOutcome;
import cauril.webhooks.internal.telemetry.MetricsListener;
import cauril.webhooks.internal.worker.JobSource;
import java.sql.SQLException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/// Completes the jobs whose observers have succeeded, and makes the jobs that waited for them candidates.
///
/// Jobs may be added from any thread. Only the scheduler thread calls the other methods.
public final class DoneJobWriter {
    private static final int BATCH_SIZE = 500;

    record DoneJob(ClaimedJob job, JobSource source, String groupName, AttemptRecord attempt) {}

    /// Each entry stays queued until the database has accepted it, so an outage repeats no observer.
    private final Queue<DoneJob> pendingCompletions = new ConcurrentLinkedQueue<>();

    private final SchedulerStore store;
    private final ClaimTracker claimTracker;
    private final AttemptResultWriter resultWriter;
    private final MetricsListener metricsListener;

    public DoneJobWriter(
            SchedulerStore store,
            ClaimTracker claimTracker,
            AttemptResultWriter resultWriter,
            MetricsListener metricsListener) {
        this.store = store;
        this.claimTracker = claimTracker;
        this.resultWriter = resultWriter;
        this.metricsListener = metricsListener;
    }

    /// For a job whose completion has committed.
    void addCommittedJob(DoneJob done) {
        ClaimedJob job = done.job();
        metricsListener.onAttempt(
                done.groupName(),
                job.getAccount(),
                AttemptOutcome.DONE,
                done.attempt().durationNanos());
        if (done.attempt().cause() != null) {
            metricsListener.onAfterSuccessFailure(done.groupName());
        }
        resultWriter.addDoneAttempt(done.attempt());
        // The insert claims a job only if its object has no other.
        claimTracker.removeClaim(job.getClaimHandle(), job.isFromBacklog() ? done.source() : null);
        for (int groupId : job.getDependentGroupIds()) {
            claimTracker.addCandidate(
                    new JobType(groupId, job.getJobType().typeCode()),
                    job.getDependentObjectKey(groupId),
                    done.source());
        }
    }

    /// For a non-transactional job, whose completion remains to be written.
    void addUncommittedJob(DoneJob done) {
        pendingCompletions.add(done);
    }

    /// Tries once to write each completion. Those whose row is locked remain queued.
    void writeCompletions() throws SQLException {
        for (int remainingCount = pendingCompletions.size(); remainingCount > 0; remainingCount -= BATCH_SIZE) {
            List<DoneJob> batch = pendingCompletions.stream()
                    .limit(Math.min(remainingCount, BATCH_SIZE))
                    .toList();
            JobQueue.ReleaseResult result =
                    store.completeJobs(batch.stream().map(DoneJob::job).toList());
            for (DoneJob done : batch) {
                pendingCompletions.remove();
                if (result.locked().contains(done.job().getClaimHandle())) {
                    pendingCompletions.add(done);
                } else if (result.released().contains(done.job().getClaimHandle())) {
                    addCommittedJob(done);
                } else {
                    claimTracker.removeClaim(done.job().getClaimHandle(), done.source());
                }
            }
        }
    }
}
