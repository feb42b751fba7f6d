package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.telemetry.TimedOutAttempts;

/// Counts the threads that the attempts of one [JobType] hold. [Bulkheads] decides from these counts which may start.
///
/// Not thread-safe: it is guarded by the lock of its [ReadyQueue].
final class TypeBulkhead {
    /// The state of the one attempt that this type may run beyond all limits.
    private enum Overflow {
        NONE,
        GRANTED,
        RUNNING,
        TIMED_OUT
    }

    private final JobType jobType;
    private final GroupBulkhead group;
    private Overflow overflow = Overflow.NONE;
    private int runningCount;
    private int timedOutCount;
    private long lastStartIndex;

    TypeBulkhead(JobType jobType, GroupBulkhead group) {
        this.jobType = jobType;
        this.group = group;
    }

    GroupBulkhead getGroup() {
        return group;
    }

    GroupPolicy getPolicy() {
        return group.getPolicy();
    }

    /// Does not count timed-out attempts.
    int getRunningCount() {
        return runningCount;
    }

    int getTimedOutCount() {
        return timedOutCount;
    }

    /// Returns whether timed-out attempts hold half of the group's workers, so that this type gets no further one.
    boolean isRestrictedToOverflow() {
        return timedOutCount >= Math.max(1, getPolicy().settings().workerCount() / 2);
    }

    /// Returns whether the timed-out attempts are at their bound, so that no attempt may start.
    boolean isBlocked() {
        return overflow == Overflow.TIMED_OUT || (overflow == Overflow.NONE && isRestrictedToOverflow());
    }

    /// Returns whether this type gets a worker before `other`. The types without a running attempt are first, in
    /// round-robin order. Then the group with fewer workers is first, and in it the type with fewer.
    boolean precedes(TypeBulkhead other) {
        if (runningCount > 0 && other.runningCount > 0 && group.getUsedCount() != other.group.getUsedCount()) {
            return group.getUsedCount() < other.group.getUsedCount();
        }
        return runningCount != other.runningCount
                ? runningCount < other.runningCount
                : lastStartIndex < other.lastStartIndex;
    }

    boolean hasOverflow() {
        return overflow != Overflow.NONE;
    }

    boolean hasUnusedOverflow() {
        return overflow == Overflow.GRANTED;
    }

    void grantOverflow() {
        overflow = Overflow.GRANTED;
    }

    void revokeUnusedOverflow() {
        if (hasUnusedOverflow() && !isRestrictedToOverflow()) {
            overflow = Overflow.NONE;
        }
    }

    void onAttemptStarted(boolean asOverflow, long startIndex) {
        runningCount++;
        lastStartIndex = startIndex;
        if (asOverflow) {
            overflow = Overflow.RUNNING;
        } else {
            revokeUnusedOverflow();
        }
    }

    void onAttemptTimedOut(boolean asOverflow) {
        runningCount--;
        timedOutCount++;
        if (asOverflow) {
            overflow = Overflow.TIMED_OUT;
        }
    }

    void onThreadReturned(boolean asOverflow, boolean timedOut) {
        if (timedOut) {
            timedOutCount--;
        } else {
            runningCount--;
        }
        if (asOverflow) {
            overflow = Overflow.GRANTED;
        }
    }

    TimedOutAttempts describeTimedOutAttempts() {
        String type = TypeCodes.findType(jobType.typeCode()).orElse("unknown");
        return new TimedOutAttempts(getPolicy().name(), type, timedOutCount, isBlocked());
    }
}
