package cauril.webhooks.inbox;

import java.util.List;

/// A query or command of the [WebhookInbox] was rejected or failed. Compare [#getReason()]; the message may
/// change.
public final class InboxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /// The reason. Its name in lower case is the `error` of the HTTP API. Later versions may add constants.
    public enum Reason {
        /// No event has the id. Argument: the id.
        NO_SUCH_EVENT("No event has the id %s."),
        /// The group is not registered. Arguments: its name, and the known names.
        NO_SUCH_GROUP("No group has the name %s. The groups are: %s."),
        /// The account is not configured. Arguments: its name, and the known names.
        NO_SUCH_ACCOUNT("No account has the name %s. The accounts are: %s."),
        /// The type is neither documented nor stored. Arguments: the type, and the known types.
        NO_SUCH_TYPE("%s is not a known event type. The types are: %s."),
        /// The event has had no job in the group. Argument: the group.
        NO_SUCH_JOB("The event has no job in the group %s. A backfill creates one."),
        /// Several accounts have an event with the id. Arguments: the id, and those accounts.
        AMBIGUOUS_ID("Several accounts have an event with the id %s. Give one of them as account: %s."),
        /// The precondition failed. Nothing was changed.
        CHANGED("The state has changed since the given version was read. Nothing was changed."),
        /// A node has claimed the job.
        RUNNING("The event is being processed. Try again when the attempt has finished."),
        /// The body was pruned or erased.
        NO_BODY("The event's body was pruned or erased."),
        /// The event's `livemode` does not match its account's `mode`.
        OTHER_MODE("The event's livemode does not match the account's mode."),
        /// The event or job is done, and the replay is not forced.
        ALREADY_DONE("The event is done. A replay needs force=true, and its observers then commit a second time."),
        /// No job is dead, failing, or without a node that can run it.
        NOT_FAILED("Only a job that is dead or failing, or that no live node can run, can be dismissed."),
        /// The event is pending or dead, so its body is still needed.
        NOT_FINISHED("The event is pending or dead, so its body is still needed. Dismiss it first."),
        /// The job waits for its prerequisite, and is replayed and dismissed with it. Argument: that job's group.
        PREREQUISITE("The job waits for the event's job in the group %s. Replay or dismiss that job instead."),
        /// A wider pause covers the jobs to resume.
        ALL_PAUSED("A wider pause covers these jobs. Resume that pause instead."),
        /// A live node has the group to delete, or another group names it in `after`. Argument: the group.
        GROUP_IN_USE("The group %s is in use: a live node has it, or another group names it in after."),
        /// The query of a bulk replay has no state, or `DONE`.
        REPLAY_STATE("A bulk replay needs state=pending, dead, skipped or dismissed."),
        /// The query of a bulk dismissal has a state other than `DEAD` or `PENDING`.
        DISMISS_STATE("A bulk dismissal needs state=dead or state=pending."),
        /// The query of a backfill has no `since`, or has a criterion that a backfill does not support.
        BACKFILL_QUERY("A backfill needs since. Its only other criteria are until, type and account."),
        /// An id to import is not a valid event id. Arguments: its position, from 1, and the defect.
        INVALID_ID("Id number %s %s. The ids before it are imported."),
        /// The database is unavailable. A command may or may not have committed.
        NO_DATABASE("The database is unavailable."),
        /// Too many calls are waiting for the database. Nothing was changed.
        BUSY("Too many calls are waiting for the database. Try again.");

        private final String messageFormat;

        Reason(String messageFormat) {
            this.messageFormat = messageFormat;
        }
    }

    private final Reason reason;
    private final String[] arguments;

    /// Creates an exception with the `arguments` that `reason` documents.
    public InboxException(Reason reason, String... arguments) {
        super(reason.messageFormat.formatted((Object[]) arguments));
        this.reason = reason;
        this.arguments = arguments.clone();
    }

    public Reason getReason() {
        return reason;
    }

    /// Returns the values in the message, for a translation.
    public List<String> getArguments() {
        return List.of(arguments);
    }
}
