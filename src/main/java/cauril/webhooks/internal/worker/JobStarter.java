package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.LockResult;

/// Commits the start of the attempts of non-transactional jobs, whose workers have no connection.
@FunctionalInterface
public interface JobStarter {
    /// Blocks until the start of `job` is committed or rejected.
    LockResult startJob(ClaimedJob job) throws InterruptedException;
}
