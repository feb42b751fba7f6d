package cauril.webhooks.internal.admin.api;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.FailureCause;
import cauril.webhooks.inbox.GroupStatus;
import cauril.webhooks.inbox.InboxStats;
import cauril.webhooks.internal.admin.service.RejectedRequestLog;
import cauril.webhooks.internal.text.ExternalName;
import jakarta.json.bind.annotation.JsonbPropertyOrder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The response bodies with counts.
public final class ReportResponses {
    private ReportResponses() {}

    @JsonbPropertyOrder({
        "pending",
        "done",
        "dead",
        "skipped",
        "dismissed",
        "failing",
        "running",
        "total",
        "conflicts",
        "oldestWaitingSeconds",
        "overdueSeconds",
        "paused",
        "pausedTypes",
        "pauses",
        "unobserved"
    })
    public record Stats(
            long pending,
            long done,
            long dead,
            long skipped,
            long dismissed,
            long failing,
            long running,
            long total,
            long conflicts,
            long oldestWaitingSeconds,
            long overdueSeconds,
            boolean paused,
            List<String> pausedTypes,
            List<CommandResponses.PauseItem> pauses,
            long unobserved) {
        static Stats of(InboxStats stats) {
            CommandResponses.PauseStatus pauseStatus = CommandResponses.PauseStatus.of(stats.pauses());
            return new Stats(
                    stats.getCount(EventState.PENDING),
                    stats.getCount(EventState.DONE),
                    stats.getCount(EventState.DEAD),
                    stats.getCount(EventState.SKIPPED),
                    stats.getCount(EventState.DISMISSED),
                    stats.failingCount(),
                    stats.runningCount(),
                    stats.getTotalCount(),
                    stats.conflictCount(),
                    stats.oldestPendingAge().toSeconds(),
                    stats.maxClaimDelay().toSeconds(),
                    pauseStatus.paused(),
                    pauseStatus.pausedTypes(),
                    pauseStatus.pauses(),
                    stats.unobservedCount());
        }
    }

    @JsonbPropertyOrder({
        "name",
        "types",
        "liveNodes",
        "pending",
        "failing",
        "dead",
        "unrunnable",
        "oldestWaitingSeconds",
        "overdueSeconds",
        "after"
    })
    public record GroupItem(
            String name,
            List<String> types,
            int liveNodes,
            long pending,
            long failing,
            long dead,
            long unrunnable,
            long oldestWaitingSeconds,
            long overdueSeconds,
            @Nullable String after) {
        static GroupItem of(GroupStatus group) {
            return new GroupItem(
                    group.name(),
                    group.types(),
                    group.liveNodeCount(),
                    group.pendingCount(),
                    group.failingCount(),
                    group.deadCount(),
                    group.unrunnableCount(),
                    group.oldestPendingAge().toSeconds(),
                    group.maxClaimDelay().toSeconds(),
                    group.after());
        }
    }

    public record GroupList(List<GroupItem> groups) {
        static GroupList of(List<GroupStatus> groups) {
            return new GroupList(groups.stream().map(GroupItem::of).toList());
        }
    }

    @JsonbPropertyOrder({"name", "pending", "done", "dead", "skipped", "dismissed"})
    public record AccountItem(String name, long pending, long done, long dead, long skipped, long dismissed) {
        static AccountItem of(String name, Map<EventState, Long> counts) {
            return new AccountItem(
                    name,
                    counts.getOrDefault(EventState.PENDING, 0L),
                    counts.getOrDefault(EventState.DONE, 0L),
                    counts.getOrDefault(EventState.DEAD, 0L),
                    counts.getOrDefault(EventState.SKIPPED, 0L),
                    counts.getOrDefault(EventState.DISMISSED, 0L));
        }
    }

    public record AccountList(List<AccountItem> accounts) {
        static AccountList of(Map<String, Map<EventState, Long>> countsByAccount) {
            return new AccountList(countsByAccount.entrySet().stream()
                    .map(entry -> AccountItem.of(entry.getKey(), entry.getValue()))
                    .toList());
        }
    }

    /// The dead or failing events that have the same `cause` in `group`. `newest` is the id of the newest one.
    @JsonbPropertyOrder({"cause", "state", "events", "newest", "group"})
    public record CauseItem(String cause, String state, long events, String newest, String group) {
        static CauseItem of(FailureCause cause) {
            return new CauseItem(
                    cause.cause(),
                    ExternalName.format(cause.state()),
                    cause.eventCount(),
                    cause.newestEvent().id(),
                    cause.group());
        }
    }

    public record CauseList(List<CauseItem> causes) {
        static CauseList of(List<FailureCause> causes) {
            return new CauseList(causes.stream().map(CauseItem::of).toList());
        }
    }

    @JsonbPropertyOrder({"status", "outcome", "diagnosis", "lastAt", "account", "cause", "count"})
    public record RejectedRequest(
            int status,
            String outcome,
            String diagnosis,
            Instant lastAt,
            @Nullable String account,
            String cause,
            long count) {
        static RejectedRequest of(RejectedRequestLog.Entry entry) {
            return new RejectedRequest(
                    entry.outcome().getStatusCode(),
                    entry.outcome().toExternalName(),
                    entry.diagnosis().text(),
                    entry.lastRejectedAt(),
                    entry.account(),
                    entry.cause().toExternalName(),
                    entry.count());
        }
    }

    public record RejectedRequestList(List<RejectedRequest> refusals) {
        static RejectedRequestList of(List<RejectedRequestLog.Entry> entries) {
            return new RejectedRequestList(
                    entries.stream().map(RejectedRequest::of).toList());
        }
    }
}
