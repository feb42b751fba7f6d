package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.store.model.ClaimedJob;

/// An entry of the [ReadyQueue].
record QueuedJob(ClaimedJob job, JobSource source, long enqueueNanos) {}
