package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.time.Timing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Decides which job types may start an attempt, so that a slow or hung type delays no other.
///
/// 1. An attempt uses one worker of its group and one of the shared workers until its thread returns, even after its
///    timeout. So attempts cannot use up the connection pool.
/// 2. Some shared workers are reserved for each group, and one for the types that have no running attempt.
/// 3. A type that has had no worker for [Timing#STARVATION_TIMEOUT] gets an overflow permit: it runs one attempt at a
///    time beyond all limits.
/// 4. A type whose timed-out attempts hold half of its group's workers gets only the overflow permit. If that attempt
///    times out too, the type is blocked until its thread returns.
///
/// An overflow permit requires spare connections in the pool. While the pool has them, rule 3 protects the types, so
/// no worker is reserved for them.
///
/// Not thread-safe: it is guarded by the lock of its [ReadyQueue].
final class Bulkheads {
    /// The connections that must remain for the host's requests after the first overflow permit.
    private static final int MIN_HOST_CONNECTIONS = 2;

    private final List<GroupBulkhead> groups = new ArrayList<>();
    private final List<TypeBulkhead> types = new ArrayList<>();

    /// For each type that has a queued job and no worker, when that was first seen.
    private final Map<TypeBulkhead, Long> starvedSinceNanosByType = new HashMap<>();

    private final ConcurrencyLimiter sharedLimiter;
    private final TimeSource timeSource;
    private boolean poolHasSpareConnections;
    private long lastProbeNanos;
    private long startCount;

    Bulkheads(ConcurrencyLimiter sharedLimiter, TimeSource timeSource) {
        this.sharedLimiter = sharedLimiter;
        this.timeSource = timeSource;
    }

    TypeBulkhead addType(JobType jobType, GroupPolicy policy) {
        GroupBulkhead group = groups.stream()
                .filter(existing -> existing.getPolicy().id() == policy.id())
                .findFirst()
                .orElseGet(() -> {
                    groups.add(new GroupBulkhead(policy));
                    return groups.getLast();
                });
        group.onTypeAdded();
        types.add(new TypeBulkhead(jobType, group));
        return types.getLast();
    }

    boolean canStart(TypeBulkhead type) {
        return !type.isBlocked() && (isWithinLimits(type) || (type.hasUnusedOverflow() && type.getRunningCount() == 0));
    }

    /// Returns the number of attempts that `type` should have jobs for. A type without a running attempt always
    /// needs one job, so that its starvation is detected.
    int getIdleWorkerCount(TypeBulkhead type) {
        return Math.max(getAvailablePermits(type), type.getRunningCount() == 0 ? 1 : 0);
    }

    /// Returns whether the attempt uses the overflow permit. [#canStart] must be true.
    boolean acquirePermit(TypeBulkhead type) {
        boolean asOverflow = !isWithinLimits(type);
        if (!asOverflow) {
            sharedLimiter.acquirePermit();
            type.getGroup().acquirePermit();
        }
        type.onAttemptStarted(asOverflow, ++startCount);
        if (!starvedSinceNanosByType.isEmpty()) {
            starvedSinceNanosByType.remove(type);
        }
        return asOverflow;
    }

    void releasePermit(TypeBulkhead type, boolean asOverflow, boolean timedOut) {
        if (!asOverflow) {
            sharedLimiter.releasePermit();
            type.getGroup().releasePermit();
        }
        type.onThreadReturned(asOverflow, timedOut);
    }

    /// Returns an upper bound for the attempts that can start now, if `jobCount` jobs are queued.
    int getStartableCount(int jobCount) {
        int groupPermits = 0;
        for (GroupBulkhead group : groups) {
            groupPermits += Math.max(0, group.getAvailablePermits());
        }
        int permits = Math.clamp(sharedLimiter.getAvailablePermits(), 0, groupPermits);
        return Math.min(jobCount, permits + countUnusedOverflows());
    }

    /// Returns how many connections the pool must have, idle or held by attempts, for [#onSpareConnectionsFound].
    /// Returns 0 if none of `waitingTypes` would benefit. Call it at every iteration of the scheduler.
    int getRequiredConnectionCount(List<TypeBulkhead> waitingTypes) {
        long nowNanos = timeSource.getNanos();
        poolHasSpareConnections &= !timeSource.hasElapsed(Timing.SPARE_CONNECTIONS_VALIDITY, lastProbeNanos);
        starvedSinceNanosByType.keySet().retainAll(waitingTypes);
        boolean waitsForReservedWorker = false;
        for (TypeBulkhead type : waitingTypes) {
            if (type.isBlocked() || type.hasUnusedOverflow()) {
                starvedSinceNanosByType.remove(type);
            } else if (type.getRunningCount() == 0) {
                starvedSinceNanosByType.putIfAbsent(type, nowNanos);
            } else {
                waitsForReservedWorker |= getAvailablePermits(type) > 0 && !canStart(type);
            }
        }
        if (!waitsForReservedWorker && findStarvedType().isEmpty()) {
            return 0;
        }
        // Overflow attempts take at most half of the connections that the host has left idle.
        int hostConnections = Math.max(MIN_HOST_CONNECTIONS, countOverflows() + 1);
        return Math.max(sharedLimiter.getLimit(), sharedLimiter.getRunningCount())
                + countOverflows()
                + 1
                + hostConnections;
    }

    /// Stops reserving a worker for the types, and grants one overflow permit if a type is starved.
    void onSpareConnectionsFound() {
        poolHasSpareConnections = true;
        lastProbeNanos = timeSource.getNanos();
        findStarvedType().ifPresent(type -> {
            starvedSinceNanosByType.remove(type);
            type.grantOverflow();
        });
    }

    /// Returns the type that has been starved longest, or else one that can run only with an overflow permit.
    private Optional<TypeBulkhead> findStarvedType() {
        return starvedSinceNanosByType.entrySet().stream()
                .filter(entry -> timeSource.hasElapsed(Timing.STARVATION_TIMEOUT, entry.getValue()))
                .min(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .or(() -> types.stream()
                        .filter(type -> type.isRestrictedToOverflow() && !type.hasOverflow())
                        .findFirst());
    }

    private boolean isWithinLimits(TypeBulkhead type) {
        GroupBulkhead group = type.getGroup();
        if (group.getAvailablePermits() <= 0 || type.isRestrictedToOverflow()) {
            return false;
        }
        boolean reservesForTypes = !poolHasSpareConnections && type.getRunningCount() > 0 && group.hasSeveralTypes();
        return getSharedPermits(group) > (reservesForTypes ? 1 : 0);
    }

    private int getAvailablePermits(TypeBulkhead type) {
        GroupBulkhead group = type.getGroup();
        return type.isRestrictedToOverflow() ? 0 : Math.min(group.getAvailablePermits(), getSharedPermits(group));
    }

    /// Returns the idle shared workers that are not reserved for other groups. Half of the workers are divided into
    /// equal reservations.
    private int getSharedPermits(GroupBulkhead group) {
        int reservableCount = sharedLimiter.getLimit() / 2;
        int share = Math.max(1, reservableCount / groups.size());
        int reservedCount = 0;
        if (group.getUsedCount() >= share) {
            for (GroupBulkhead other : groups) {
                reservedCount += Math.max(0, Math.min(share - other.getUsedCount(), other.getAvailablePermits()));
            }
        }
        return sharedLimiter.getAvailablePermits() - Math.min(reservedCount, reservableCount);
    }

    private int countOverflows() {
        return (int) types.stream().filter(TypeBulkhead::hasOverflow).count();
    }

    private int countUnusedOverflows() {
        int count = 0;
        for (TypeBulkhead type : types) {
            count += type.hasUnusedOverflow() ? 1 : 0;
        }
        return count;
    }
}
