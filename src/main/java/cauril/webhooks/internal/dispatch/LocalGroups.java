package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.config.Settings.GroupSettings;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.NodeRouting;
import cauril.webhooks.internal.routing.ObserverSelection;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.Pause;
import cauril.webhooks.internal.worker.GroupPolicy;
import cauril.webhooks.internal.worker.ReadyQueues;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What this node may run, by the registry and the pauses of the last poll. Before the first poll, that is nothing.
///
/// Only the scheduler thread calls [#updateSnapshot]. The other methods may be called from any thread.
public final class LocalGroups {
    private record Snapshot(NodeRouting routing, Set<Pause> pauses, Set<JobType> claimableTypes) {}

    /// A group keeps its first policy, because its workers and jobs cannot move to another queue.
    private final Map<Integer, GroupPolicy> policiesByGroupId = new HashMap<>();

    private final Settings.Dispatch settings;
    private final ReadyQueues queues;
    private volatile @Nullable Snapshot snapshot;

    public LocalGroups(Settings.Dispatch settings, ReadyQueues queues) {
        this.settings = settings;
        this.queues = queues;
    }

    /// @param maxBatchSize the largest batch that the database supports
    void updateSnapshot(NodeRouting routing, Set<Pause> pauses, int maxBatchSize) {
        for (Group group : routing.getLocalGroups()) {
            policiesByGroupId.computeIfAbsent(group.id(), _ -> createPolicy(group, maxBatchSize));
        }
        Set<JobType> claimableTypes = new HashSet<>();
        for (JobType jobType : routing.getClaimableTypes()) {
            GroupPolicy policy = policiesByGroupId.get(jobType.groupId());
            if (policy != null && policy.settings().workerCount() > 0) {
                queues.addType(jobType, policy);
                if (!isPaused(pauses, jobType.groupId(), Pause.ALL_TYPES)) {
                    claimableTypes.add(jobType);
                }
            }
        }
        snapshot = new Snapshot(routing, pauses, Set.copyOf(claimableTypes));
    }

    /// Omits the groups that are paused as a whole. A job whose own type is paused is claimed and then unscheduled.
    Set<JobType> getClaimableTypes() {
        Snapshot current = snapshot;
        return current == null ? Set.of() : current.claimableTypes();
    }

    boolean isPaused(JobType jobType, String eventType) {
        Snapshot current = snapshot;
        return current == null || isPaused(current.pauses(), jobType.groupId(), eventType);
    }

    /// Returns the observers of `job`, or empty if it must be released without an attempt.
    public Optional<ObserverSelection> selectObservers(ClaimedJob job) {
        Snapshot current = snapshot;
        JobType jobType = job.getJobType();
        return current == null || isPaused(current.pauses(), jobType.groupId(), job.getEventType())
                ? Optional.empty()
                : current.routing().selectObservers(jobType, job.getRoutedGroups());
    }

    /// Also names a group of other nodes, whose claims this node may recover.
    String getGroupName(int groupId) {
        return Optional.ofNullable(snapshot)
                .flatMap(current -> current.routing().getRoutingTable().findGroup(groupId))
                .map(Group::name)
                .orElse("unknown");
    }

    RetryPolicy getRetryPolicy(int groupId) {
        return new RetryPolicy(
                settings.getGroupSettings(getGroupName(groupId), true).retryDelays());
    }

    private GroupPolicy createPolicy(Group group, int maxBatchSize) {
        GroupSettings groupSettings = settings.getGroupSettings(group.name(), group.transactional());
        int batchSize = group.transactional() ? Math.min(group.batchSize(), maxBatchSize) : 1;
        return new GroupPolicy(group.id(), group.name(), group.transactional(), batchSize, groupSettings);
    }

    private static boolean isPaused(Set<Pause> pauses, int groupId, String eventType) {
        return !pauses.isEmpty() && pauses.stream().anyMatch(pause -> pause.matches(groupId, eventType));
    }
}
