package cauril.webhooks.internal.worker;

/// Counts the workers that one group uses, including those that its timed-out attempts still hold.
///
/// Not thread-safe: it is guarded by the lock of its [ReadyQueue].
final class GroupBulkhead {
    private final GroupPolicy policy;
    private int typeCount;
    private int usedCount;

    GroupBulkhead(GroupPolicy policy) {
        this.policy = policy;
    }

    GroupPolicy getPolicy() {
        return policy;
    }

    void onTypeAdded() {
        typeCount++;
    }

    boolean hasSeveralTypes() {
        return typeCount > 1;
    }

    int getUsedCount() {
        return usedCount;
    }

    int getAvailablePermits() {
        return policy.settings().workerCount() - usedCount;
    }

    void acquirePermit() {
        usedCount++;
    }

    void releasePermit() {
        usedCount--;
    }
}
