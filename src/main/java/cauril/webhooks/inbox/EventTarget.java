package cauril.webhooks.inbox;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The event on which a command acts. Start with [#of].
///
/// @param account null for the only account that has `id`
/// @param group the group whose job is replayed or dismissed, or null for all jobs that allow it
/// @param version the expected [EventDetails#version()], or null for no precondition
public record EventTarget(
        String id,
        @Nullable String account,
        @Nullable String group,
        @Nullable String version) {
    public EventTarget {
        Objects.requireNonNull(id, "id");
    }

    /// Returns the target for the event `id`, in any account, with all its jobs.
    public static EventTarget of(String id) {
        return new EventTarget(id, null, null, null);
    }

    /// Returns the target for `event`, in its account, with all its jobs.
    public static EventTarget of(EventSummary event) {
        return of(event.id()).withAccount(event.account());
    }

    /// Selects the account. It is required if several accounts have an event with this id.
    public EventTarget withAccount(String account) {
        return new EventTarget(id, Objects.requireNonNull(account, "account"), group, version);
    }

    /// Restricts the command to the job in `group`.
    public EventTarget withGroup(String group) {
        return new EventTarget(id, account, Objects.requireNonNull(group, "group"), version);
    }

    /// Makes the command fail with [InboxException.Reason#CHANGED] unless the event still has `version`.
    public EventTarget withVersion(String version) {
        return new EventTarget(id, account, group, Objects.requireNonNull(version, "version"));
    }
}
