package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.Job;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.text.ExternalName;
import java.util.Comparator;

/// The state of a job or an event as the console shows it. The constants that need the most attention are first.
enum Status {
    DEAD,
    NO_NODE,
    FAILING,
    PAUSED,
    RUNNING,
    PENDING,
    PREREQUISITE,
    DISMISSED,
    SKIPPED,
    DONE,
    /// An event without a job.
    UNOBSERVED;

    static final Comparator<Job> JOB_ORDER = Comparator.comparing(Status::of);

    static Status of(Job job) {
        if (job.running()) {
            return RUNNING;
        }
        return switch (job.waitReason()) {
            case PAUSED -> PAUSED;
            case PREREQUISITE -> PREREQUISITE;
            case NO_NODE -> NO_NODE;
            case null -> job.failing() ? FAILING : of(job.state());
        };
    }

    static Status of(EventState state) {
        return switch (state) {
            case PENDING -> PENDING;
            case DONE -> DONE;
            case DEAD -> DEAD;
            case SKIPPED -> SKIPPED;
            case DISMISSED -> DISMISSED;
        };
    }

    boolean needsAttention() {
        return this == DEAD || this == NO_NODE || this == FAILING;
    }

    /// Formats the text whose key is `prefix` and this constant's name.
    String formatText(Messages messages, String prefix, Object... arguments) {
        return messages.formatMessage(prefix + ExternalName.format(this), arguments);
    }
}
