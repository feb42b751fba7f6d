package cauril.webhooks.inbox;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// An entry of the audit log: one command.
///
/// @param number starts at 1 and increases
/// @param verified false if anyone who knows a shared password could have supplied `user`
/// @param target an event id, the text of an [EventQuery], an account, or an event type; the empty type means all
///     types
/// @param account the account of the event, for a command on one event; otherwise null
/// @param group the group to which the command was restricted, or null
/// @param eventCount the number of events that the command has changed
/// @param expectedCount the number of events that matched when the command started
/// @param finished false while a command that works in batches is running, or if it was interrupted
public record Action(
        long number,
        Instant createdAt,
        String user,
        boolean verified,
        Kind kind,
        String target,
        @Nullable String account,
        @Nullable String group,
        long eventCount,
        long expectedCount,
        boolean finished) {

    /// The command. Later versions may add constants.
    public enum Kind {
        REPLAY,
        /// The replay of a done job.
        FORCE_REPLAY,
        DISMISS,
        ERASE,
        /// The replay of all events that match a query.
        REPLAY_ALL,
        /// The dismissal of all events that match a query.
        DISMISS_ALL,
        PAUSE,
        RESUME,
        BACKFILL,
        DELETE_GROUP,
        IMPORT
    }
}
