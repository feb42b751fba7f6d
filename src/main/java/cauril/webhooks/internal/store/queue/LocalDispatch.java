package cauril.webhooks.internal.store.queue;

import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.NewJob;
import java.util.List;

/// Passes new jobs from the commit that stores them to this node's workers, without polling and without a second
/// read.
public interface LocalDispatch {
    /// Returns the `candidates` that this node may run and for which its workers have capacity. Each candidate has
    /// a different object key. The insert may claim fewer jobs, so this method must not reserve capacity.
    List<NewJob> selectClaimable(List<NewJob> candidates);

    /// Called after the commit.
    ///
    /// @param claimedJobs the new jobs that were claimed for this node
    /// @param unclaimedJobs the new jobs that are due and were not claimed
    void onEventsStored(List<ClaimedJob> claimedJobs, List<NewJob> unclaimedJobs);

    /// Called if the insert failed. It may still have committed, with claims that no worker has received.
    void onCommitOutcomeUnknown();
}
