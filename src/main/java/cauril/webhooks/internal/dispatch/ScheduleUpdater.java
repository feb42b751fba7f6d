package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.model.Pause;
import cauril.webhooks.internal.store.queue.NodeRegistry;
import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.time.Timing;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Unschedules the due jobs that cannot run, so that they do not block the later jobs of their objects: those of a
/// paused type, and those that no live node can run. Schedules them again when that changes.
///
/// Only the scheduler thread uses it.
public final class ScheduleUpdater {
    private static final int BATCH_SIZE = 1000;

    private final SequencedSet<JobType> typesToUnschedule = new LinkedHashSet<>();
    private final Map<JobType, Long> unrunnableSinceNanosByType = new HashMap<>();
    private final SchedulerStore store;
    private final TimeSource timeSource;
    private Set<Pause> pauses = Set.of();
    private Set<Long> liveNodeIds = Set.of();
    private Set<JobType> runnableTypes = Set.of();

    /// Null while no resume is in progress.
    private @Nullable Long resumeAfterSeq;

    public ScheduleUpdater(SchedulerStore store, TimeSource timeSource) {
        this.store = store;
        this.timeSource = timeSource;
    }

    /// @param currentRunnableTypes the job types that a live node can run
    void onPoll(NodeRegistry.PollResult poll, Set<JobType> currentRunnableTypes) {
        // Every node resumes, because it may have unscheduled jobs since the change. So may a node that has left.
        if (!poll.pauses().containsAll(pauses)
                || !runnableTypes.containsAll(currentRunnableTypes)
                || !poll.liveNodeIds().equals(liveNodeIds)) {
            resumeAfterSeq = 0L;
        }
        pauses = poll.pauses();
        liveNodeIds = poll.liveNodeIds();
        runnableTypes = currentRunnableTypes;

        unrunnableSinceNanosByType.keySet().removeAll(runnableTypes);
        typesToUnschedule.clear();
        for (JobType jobType : poll.firstDueCursors().keySet()) {
            if (isTypePaused(jobType) || hasGracePeriodElapsed(jobType)) {
                typesToUnschedule.add(jobType);
            }
        }
    }

    /// Call it after an outage, during which the other nodes could not send heartbeats either.
    void restartGracePeriods() {
        unrunnableSinceNanosByType.clear();
    }

    boolean hasNextBatch() {
        return resumeAfterSeq != null || !typesToUnschedule.isEmpty();
    }

    void writeNextBatch() throws SQLException {
        if (resumeAfterSeq != null) {
            resumeAfterSeq = store.resumePausedJobs(runnableTypes, resumeAfterSeq, BATCH_SIZE)
                    .orElse(null);
        }
        if (!typesToUnschedule.isEmpty()) {
            JobType jobType = typesToUnschedule.removeFirst();
            if (store.unscheduleJobs(jobType, BATCH_SIZE) == BATCH_SIZE) {
                typesToUnschedule.addLast(jobType);
            }
        }
    }

    /// A pause of all types changes no order, so its jobs keep their due times. All undocumented types have the
    /// same code, so their jobs are unscheduled one by one, when they are claimed.
    private boolean isTypePaused(JobType jobType) {
        return TypeCodes.findType(jobType.typeCode())
                .filter(type -> pauses.contains(new Pause(jobType.groupId(), type))
                        || pauses.contains(new Pause(Pause.ALL_GROUPS, type)))
                .isPresent();
    }

    /// While no type of a group can run, its jobs block nothing, and their due times keep them in order.
    private boolean hasGracePeriodElapsed(JobType jobType) {
        return !runnableTypes.contains(jobType)
                && runnableTypes.stream().anyMatch(other -> other.groupId() == jobType.groupId())
                && timeSource.hasElapsed(
                        Timing.UNRUNNABLE_GRACE_PERIOD,
                        unrunnableSinceNanosByType.computeIfAbsent(jobType, _ -> timeSource.getNanos()));
    }
}
