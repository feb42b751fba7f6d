package cauril.webhooks.inbox;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A stored event and its processing state, without its body.
///
/// @param seq the sequence number, which is unique across accounts and increases in the order of storage
/// @param objectId the value of `data.object.id`
/// @param hasBody false after the body has been pruned or erased
/// @param jobs one for each group that has had a job for the event, including the done ones
public record EventSummary(
        long seq,
        String id,
        String account,
        String type,
        @Nullable String objectId,
        boolean livemode,
        @Nullable Instant createdAt,
        Instant receivedAt,
        boolean hasBody,
        EventState state,
        List<Job> jobs) {

    public EventSummary {
        jobs = List.copyOf(jobs);
    }

    /// Whether any group has had a job for the event.
    public boolean observed() {
        return !jobs.isEmpty();
    }

    /// Whether the event is pending and one of its jobs is failing.
    public boolean failing() {
        return state == EventState.PENDING && jobs.stream().anyMatch(Job::failing);
    }

    /// Whether a node has claimed one of the jobs.
    public boolean running() {
        return jobs.stream().anyMatch(Job::running);
    }

    /// The earliest [Job#nextAttemptAt()], or null if no job has one.
    public @Nullable Instant nextAttemptAt() {
        return jobs.stream()
                .map(Job::nextAttemptAt)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    /// The first [Job#cause()] among the jobs that determine [#state()], or null if they have none.
    public @Nullable String cause() {
        return jobs.stream()
                .filter(job -> job.state() == state)
                .map(Job::cause)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
