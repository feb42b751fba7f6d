package cauril.webhooks.internal.worker;

import java.util.List;

/// The jobs of one attempt, and the worker permit that the attempt holds. All jobs have the same group and type.
final class JobBatch {
    final TypeQueue typeQueue;
    final List<QueuedJob> entries;
    final boolean usesOverflow;

    // Guarded by the lock of the ReadyQueue.
    boolean timedOut;
    boolean released;

    JobBatch(TypeQueue typeQueue, List<QueuedJob> entries, boolean usesOverflow) {
        this.typeQueue = typeQueue;
        this.entries = entries;
        this.usesOverflow = usesOverflow;
    }
}
