package cauril.webhooks.internal.store.search;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.internal.routing.RoutedGroups;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A row of `cauril_event` without its body, and its rows of `cauril_job`.
///
/// @param sortKey the value of `cauril_job.place` for this event
/// @param jobs the jobs that are not done
public record EventRow(
        long seq,
        String id,
        String account,
        String type,
        @Nullable String objectId,
        boolean livemode,
        @Nullable Instant createdAt,
        Instant receivedAt,
        boolean hasBody,
        long objectKey,
        long sortKey,
        RoutedGroups routed,
        List<JobRow> jobs) {

    /// An event has the first of these states that one of its jobs has. If it has no job, it is done.
    public static final List<EventState> STATE_PRECEDENCE =
            List.of(EventState.DEAD, EventState.PENDING, EventState.DISMISSED, EventState.SKIPPED);

    public EventState getState() {
        return jobs.stream()
                .map(JobRow::state)
                .min(Comparator.comparingInt(STATE_PRECEDENCE::indexOf))
                .orElse(EventState.DONE);
    }

    /// Returns the ids of the groups that have had a job for this event, in ascending order.
    public List<Integer> getRoutedGroupIds() {
        return routed.entries().stream()
                .map(RoutedGroups.Entry::groupId)
                .distinct()
                .sorted()
                .toList();
    }

    /// Returns empty if the job is done or has never existed.
    public Optional<JobRow> findJob(int groupId) {
        return jobs.stream().filter(job -> job.groupId() == groupId).findFirst();
    }

    public Optional<JobRow> findPrerequisite(JobRow job) {
        return job.hasPrerequisite() ? findJob(job.afterId()) : Optional.empty();
    }

    /// Returns the job without a prerequisite for which `job` waits transitively, or `job` if it waits for none.
    public JobRow getRootJob(JobRow job) {
        return findPrerequisite(job).map(this::getRootJob).orElse(job);
    }

    /// Returns the jobs that wait for `job`, directly or transitively.
    public List<JobRow> getDependents(JobRow job) {
        return jobs.stream()
                .filter(other -> other.hasPrerequisite() && other.afterId() == job.groupId())
                .flatMap(dependent -> Stream.concat(Stream.of(dependent), getDependents(dependent).stream()))
                .toList();
    }

    public EventRow withJobs(List<JobRow> newJobs) {
        return new EventRow(
                seq,
                id,
                account,
                type,
                objectId,
                livemode,
                createdAt,
                receivedAt,
                hasBody,
                objectKey,
                sortKey,
                routed,
                newJobs);
    }
}
