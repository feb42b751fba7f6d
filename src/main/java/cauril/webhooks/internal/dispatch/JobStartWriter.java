package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.LockResult;
import cauril.webhooks.internal.worker.JobStarter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;

/// Starts non-transactional jobs with group commit: the scheduler thread writes together all starts that workers have
/// requested since its previous iteration.
public final class JobStartWriter implements JobStarter {
    private static final int BATCH_SIZE = 500;

    private record StartRequest(ClaimedJob job, CompletableFuture<LockResult> result) {}

    private final BlockingQueue<StartRequest> requests = new LinkedBlockingQueue<>();
    private final SchedulerStore store;
    private final WakeupSignal wakeupSignal;

    public JobStartWriter(SchedulerStore store, WakeupSignal wakeupSignal) {
        this.store = store;
        this.wakeupSignal = wakeupSignal;
    }

    @Override
    public LockResult startJob(ClaimedJob job) throws InterruptedException {
        StartRequest request = new StartRequest(job, new CompletableFuture<>());
        requests.add(request);
        wakeupSignal.signal();
        try {
            return request.result().get();
        } catch (ExecutionException _) {
            // The scheduler logs the failure. The job waits for the next poll.
            return LockResult.OBJECT_BUSY;
        }
    }

    boolean hasRequests() {
        return !requests.isEmpty();
    }

    /// Only the scheduler thread calls it.
    void writeRequestedStarts() throws SQLException {
        if (!hasRequests()) {
            return;
        }
        List<StartRequest> batch = new ArrayList<>();
        requests.drainTo(batch, BATCH_SIZE);
        try {
            List<LockResult> results =
                    store.startJobs(batch.stream().map(StartRequest::job).toList());
            for (int i = 0; i < batch.size(); i++) {
                batch.get(i).result().complete(results.get(i));
            }
        } catch (SQLException | RuntimeException | Error e) {
            batch.forEach(request -> request.result().completeExceptionally(e));
            throw e;
        }
    }
}
