package cauril.webhooks.inbox;

import java.util.List;

/// A stored event with its history. Each list has the latest 200 elements, oldest first.
///
/// @param version an opaque value for [EventTarget#withVersion]. It changes with every command on the event and
///     with the state of each job.
public record EventDetails(
        EventSummary summary, List<Attempt> attempts, List<Conflict> conflicts, List<Action> actions, String version) {

    public EventDetails {
        attempts = List.copyOf(attempts);
        conflicts = List.copyOf(conflicts);
        actions = List.copyOf(actions);
    }

    /// Equal to `summary().state()`.
    public EventState state() {
        return summary.state();
    }

    /// Equal to `summary().jobs()`.
    public List<Job> jobs() {
        return summary.jobs();
    }
}
