package cauril.webhooks.inbox;

/// The processing state of an event or a [Job].
///
/// An event is `DEAD` if any of its jobs is, else `PENDING`, else `DISMISSED`, else `DONE`.
public enum EventState {
    /// Waiting for an attempt, or running.
    PENDING,
    /// The observers have committed, or no group observes the event.
    DONE,
    /// No further attempt is scheduled. It stays so until it is replayed or dismissed.
    DEAD,
    /// Stored but not processed, because the event's `livemode` does not match the account's `mode`.
    SKIPPED,
    /// Abandoned by a command. It can still be replayed.
    DISMISSED
}
