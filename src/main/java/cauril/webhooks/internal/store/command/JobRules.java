package cauril.webhooks.internal.store.command;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.search.ClusterState;
import cauril.webhooks.internal.store.search.EventRow;
import cauril.webhooks.internal.store.search.JobRow;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Decides what a command does to the jobs of one event. It has no I/O, and serves single and bulk commands, their
/// previews, and the list of allowed commands.
///
/// A command selects only jobs without a prerequisite. Their dependents follow them.
///
/// @param modes returns the mode of an account
record JobRules(ClusterState cluster, Function<String, Mode> modes) {

    /// The result of a rule.
    sealed interface Decision {}

    /// The command is not allowed.
    ///
    /// @param groupName the argument of `reason`, if it has one
    record Rejection(Reason reason, @Nullable String groupName) implements Decision {
        Rejection(Reason reason) {
            this(reason, null);
        }

        InboxException toException() {
            return groupName == null ? new InboxException(reason) : new InboxException(reason, groupName);
        }
    }

    /// The command is allowed.
    ///
    /// @param jobs the existing jobs that it replays or dismisses
    /// @param newGroups the groups in which it creates a job
    record Change(Action.Kind kind, List<JobRow> jobs, List<Group> newGroups) implements Decision {}

    /// Decides a command for one event.
    ///
    /// @param kind `REPLAY`, `FORCE_REPLAY`, `DISMISS` or `ERASE`
    /// @param groupId [Group#NO_ID] for all jobs that are not done
    Decision decide(Action.Kind kind, EventRow event, int groupId) {
        if (kind == Action.Kind.ERASE) {
            return event.getState() == EventState.PENDING || event.getState() == EventState.DEAD
                    ? new Rejection(Reason.NOT_FINISHED)
                    : new Change(kind, List.of(), List.of());
        }
        if (groupId != Group.NO_ID && !event.routed().containsGroup(groupId)) {
            return new Rejection(Reason.NO_SUCH_JOB, cluster.getGroupName(groupId));
        }
        List<JobRow> jobs = event.jobs().stream()
                .filter(job -> groupId == Group.NO_ID || job.groupId() == groupId)
                .toList();
        if (!jobs.isEmpty() && jobs.stream().allMatch(JobRow::hasPrerequisite)) {
            return rejectDependent(event, jobs.getFirst());
        }
        if (kind == Action.Kind.DISMISS) {
            return decideDismissal(jobs);
        }
        return jobs.isEmpty() ? decideReplayOfDone(kind, event, groupId) : decideReplay(event, jobs);
    }

    /// Decides the replay of `jobs`, which belong to `event`.
    Decision decideReplay(EventRow event, List<JobRow> jobs) {
        List<JobRow> unclaimedJobs =
                jobs.stream().filter(JobRules::isChangeable).toList();
        if (unclaimedJobs.isEmpty()) {
            return new Rejection(Reason.RUNNING);
        }
        // An event that was skipped without any job is routed now.
        boolean unrouted = unclaimedJobs.stream().anyMatch(job -> job.groupId() == Group.NO_ID);
        return checkRunnable(event)
                .orElseGet(() -> new Change(
                        Action.Kind.REPLAY, unclaimedJobs, unrouted ? findObservingGroups(event) : List.of()));
    }

    /// Decides the dismissal of those `jobs` that are dead or failing, or that no live node can run.
    Decision decideDismissal(List<JobRow> jobs) {
        List<JobRow> failedJobs = jobs.stream()
                .filter(JobRules::isChangeable)
                .filter(job -> job.state() == EventState.DEAD
                        || job.isFailing()
                        || (job.state() == EventState.PENDING && !cluster.isRunnable(job.groupId(), job.typeCode())))
                .toList();
        if (failedJobs.isEmpty()) {
            return new Rejection(jobs.stream().anyMatch(JobRow::claimed) ? Reason.RUNNING : Reason.NOT_FAILED);
        }
        return new Change(Action.Kind.DISMISS, failedJobs, List.of());
    }

    /// Whether the event's `livemode` matches the mode of `account`.
    boolean matchesMode(String account, boolean livemode) {
        return modes.apply(account).matchesLivemode(livemode);
    }

    /// Returns the job for which a new job of `event` in `group` would wait at first, or empty if it would be due.
    static Optional<JobRow> findRootPrerequisite(EventRow event, Group group) {
        return group.afterId() == Group.NO_ID
                ? Optional.empty()
                : event.findJob(group.afterId()).map(event::getRootJob);
    }

    private Decision decideReplayOfDone(Action.Kind kind, EventRow event, int groupId) {
        return checkRunnable(event)
                .orElseGet(() -> kind == Action.Kind.FORCE_REPLAY
                        ? decideForcedReplay(event, groupId)
                        : new Rejection(Reason.ALREADY_DONE));
    }

    private Decision decideForcedReplay(EventRow event, int groupId) {
        if (groupId == Group.NO_ID) {
            // A job in a group that no longer has an observer for the type would stay pending.
            int typeCode = TypeCodes.toCode(event.type());
            List<Group> groups = cluster.getRoutingTable().getGroups().stream()
                    .filter(group -> event.routed().containsGroup(group.id()))
                    .filter(group -> group.typeCodes().contains(typeCode) || cluster.isRunnable(group.id(), typeCode))
                    .toList();
            return new Change(
                    Action.Kind.FORCE_REPLAY, List.of(), groups.isEmpty() ? findObservingGroups(event) : groups);
        }
        Group group = cluster.getRoutingTable().findGroup(groupId).orElseThrow();
        JobRow prerequisite = findRootPrerequisite(event, group).orElse(null);
        if (prerequisite != null && prerequisite.claimed()) {
            return new Rejection(Reason.RUNNING);
        }
        if (prerequisite != null && prerequisite.isAbandoned()) {
            return rejectDependent(event, prerequisite);
        }
        return new Change(Action.Kind.FORCE_REPLAY, List.of(), List.of(group));
    }

    private Optional<Decision> checkRunnable(EventRow event) {
        if (!event.hasBody()) {
            return Optional.of(new Rejection(Reason.NO_BODY));
        }
        return matchesMode(event.account(), event.livemode())
                ? Optional.empty()
                : Optional.of(new Rejection(Reason.OTHER_MODE));
    }

    private Rejection rejectDependent(EventRow event, JobRow job) {
        return new Rejection(
                Reason.PREREQUISITE, cluster.getGroupName(event.getRootJob(job).groupId()));
    }

    private List<Group> findObservingGroups(EventRow event) {
        int typeCode = TypeCodes.toCode(event.type());
        return cluster.getRoutingTable().getGroups().stream()
                .filter(group -> group.typeCodes().contains(typeCode))
                .toList();
    }

    private static boolean isChangeable(JobRow job) {
        return !job.claimed() && !job.hasPrerequisite();
    }
}
