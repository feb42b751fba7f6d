package cauril.webhooks.internal.admin.api;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.Attempt;
import cauril.webhooks.inbox.Conflict;
import cauril.webhooks.inbox.EventDetails;
import cauril.webhooks.inbox.EventSummary;
import cauril.webhooks.inbox.Job;
import cauril.webhooks.inbox.Page;
import cauril.webhooks.internal.text.ExternalName;
import jakarta.json.bind.annotation.JsonbNillable;
import jakarta.json.bind.annotation.JsonbPropertyOrder;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The response bodies with events and their history.
public final class EventResponses {
    private EventResponses() {}

    /// In an [EventList], `attempts`, `conflicts`, `actions` and `version` are null and their keys are omitted.
    @JsonbPropertyOrder({
        "id",
        "type",
        "state",
        "failing",
        "running",
        "object",
        "livemode",
        "createdAt",
        "receivedAt",
        "nextAttemptAt",
        "cause",
        "hasBody",
        "account",
        "observed",
        "jobs",
        "attempts",
        "conflicts",
        "actions",
        "version"
    })
    public record Event(
            String id,
            String type,
            String state,
            boolean failing,
            boolean running,
            @Nullable String object,
            boolean livemode,
            @Nullable Instant createdAt,
            Instant receivedAt,
            @Nullable Instant nextAttemptAt,
            @Nullable String cause,
            boolean hasBody,
            String account,
            boolean observed,
            List<JobItem> jobs,
            @JsonbNillable(false) @Nullable List<AttemptItem> attempts,
            @JsonbNillable(false) @Nullable List<ConflictItem> conflicts,
            @JsonbNillable(false) @Nullable List<ActionItem> actions,
            @JsonbNillable(false) @Nullable String version) {
        static Event of(EventSummary event, @Nullable EventDetails details) {
            return new Event(
                    event.id(),
                    event.type(),
                    ExternalName.format(event.state()),
                    event.failing(),
                    event.running(),
                    event.objectId(),
                    event.livemode(),
                    event.createdAt(),
                    event.receivedAt(),
                    event.nextAttemptAt(),
                    event.cause(),
                    event.hasBody(),
                    event.account(),
                    event.observed(),
                    event.jobs().stream().map(JobItem::of).toList(),
                    details == null
                            ? null
                            : details.attempts().stream().map(AttemptItem::of).toList(),
                    details == null
                            ? null
                            : details.conflicts().stream().map(ConflictItem::of).toList(),
                    details == null
                            ? null
                            : details.actions().stream().map(ActionItem::of).toList(),
                    details == null ? null : details.version());
        }
    }

    /// One page of events. `next` is the `cursor` of the next page, or null on the last page.
    @JsonbPropertyOrder({"events", "next"})
    public record EventList(List<Event> events, @Nullable String next) {
        static EventList of(Page<EventSummary> page) {
            return new EventList(
                    page.items().stream().map(event -> Event.of(event, null)).toList(), formatCursor(page));
        }
    }

    @JsonbPropertyOrder({"group", "state", "failing", "running", "nextAttemptAt", "waitReason", "cause"})
    public record JobItem(
            String group,
            String state,
            boolean failing,
            boolean running,
            @Nullable Instant nextAttemptAt,
            @Nullable String waitReason,
            @Nullable String cause) {
        static JobItem of(Job job) {
            return new JobItem(
                    job.group(),
                    ExternalName.format(job.state()),
                    job.failing(),
                    job.running(),
                    job.nextAttemptAt(),
                    job.waitReason() == null ? null : ExternalName.format(job.waitReason()),
                    job.cause());
        }
    }

    @JsonbPropertyOrder({"number", "outcome", "startedAt", "millis", "node", "cause", "error", "group"})
    public record AttemptItem(
            int number,
            String outcome,
            Instant startedAt,
            long millis,
            String node,
            @Nullable String cause,
            @Nullable String error,
            String group) {
        static AttemptItem of(Attempt attempt) {
            return new AttemptItem(
                    attempt.number(),
                    attempt.outcome(),
                    attempt.startedAt(),
                    attempt.duration().toMillis(),
                    attempt.node(),
                    attempt.cause(),
                    attempt.error(),
                    attempt.group());
        }
    }

    @JsonbPropertyOrder({"digest", "copies", "lastSeenAt"})
    public record ConflictItem(String digest, long copies, Instant lastSeenAt) {
        static ConflictItem of(Conflict conflict) {
            return new ConflictItem(conflict.digest(), conflict.copyCount(), conflict.lastSeenAt());
        }
    }

    @JsonbPropertyOrder({
        "action",
        "target",
        "events",
        "user",
        "verified",
        "at",
        "account",
        "group",
        "expectedEvents",
        "finished"
    })
    public record ActionItem(
            String action,
            String target,
            long events,
            String user,
            boolean verified,
            Instant at,
            @Nullable String account,
            @Nullable String group,
            long expectedEvents,
            boolean finished) {
        static ActionItem of(Action action) {
            return new ActionItem(
                    ExternalName.format(action.kind()),
                    action.target(),
                    action.eventCount(),
                    action.user(),
                    action.verified(),
                    action.createdAt(),
                    action.account(),
                    action.group(),
                    action.expectedCount(),
                    action.finished());
        }
    }

    /// One page of the audit log, with `next` as in [EventList].
    @JsonbPropertyOrder({"actions", "next"})
    public record ActionList(
            List<ActionItem> actions, @Nullable String next) {
        static ActionList of(Page<Action> page) {
            return new ActionList(page.items().stream().map(ActionItem::of).toList(), formatCursor(page));
        }
    }

    private static @Nullable String formatCursor(Page<?> page) {
        return Objects.toString(page.nextCursor(), null);
    }
}
