package cauril.webhooks.internal.admin.metrics;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.GroupStatus;
import cauril.webhooks.inbox.InboxStats;
import cauril.webhooks.inbox.Pause;
import cauril.webhooks.internal.telemetry.TimedOutAttempts;
import cauril.webhooks.internal.text.ExternalName;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/// Defines the gauges, whose values are read at each scrape.
final class Gauges {
    private Gauges() {}

    static List<GaugeSnapshot> createNodeGauges(boolean healthy, List<TimedOutAttempts> timedOutAttempts) {
        Family<TimedOutAttempts> jobTypes =
                new Family<>(timedOutAttempts, each -> Labels.of("group", each.group(), "type", each.type()));
        return List.of(
                createGauge("cauril_healthy", "1 while this node can store events.", healthy ? 1 : 0),
                jobTypes.createGauge(
                        "cauril_timed_out_threads",
                        "Threads that observers still hold after their timeout.",
                        TimedOutAttempts::threadCount),
                jobTypes.createGauge(
                        "cauril_type_blocked",
                        "1 while this node claims no job of the group and type, because of timed-out attempts.",
                        each -> each.blocked() ? 1 : 0));
    }

    static List<GaugeSnapshot> createEventGauges(InboxStats stats) {
        List<Pause> pauses = stats.pauses();
        return List.of(
                createGauge(
                        "cauril_backlog_events",
                        "Pending events, including failing events.",
                        stats.getCount(EventState.PENDING)),
                createGauge(
                        "cauril_failing_events",
                        "Events that are pending after a failed attempt.",
                        stats.failingCount()),
                createGauge(
                        "cauril_dead_events",
                        "Events that are not retried until an operator replays them.",
                        stats.getCount(EventState.DEAD)),
                createGauge(
                        "cauril_unobserved_events",
                        "Done or skipped events for which no group has had a job.",
                        stats.unobservedCount()),
                createGauge(
                        "cauril_oldest_waiting_seconds",
                        "Time since the oldest pending event was received.",
                        stats.oldestPendingAge().toSeconds()),
                createGauge(
                        "cauril_overdue_seconds",
                        "The longest time that an event has been due without a finished attempt.",
                        stats.maxClaimDelay().toSeconds()),
                createGauge("cauril_paused", "1 while all types are paused.", pauses.contains(Pause.ALL) ? 1 : 0),
                createGauge(
                        "cauril_paused_types",
                        "Number of individually paused types.",
                        pauses.stream()
                                .filter(pause -> pause.group() == null && pause.type() != null)
                                .count()),
                createGauge("cauril_pauses", "Number of pauses of any scope.", pauses.size()));
    }

    static List<GaugeSnapshot> createGroupGauges(List<GroupStatus> statuses, List<Pause> pauses) {
        Family<GroupStatus> groups = new Family<>(statuses, group -> Labels.of("group", group.name()));
        return List.of(
                groups.createGauge(
                        "cauril_group_backlog_jobs",
                        "Pending jobs, including failing jobs.",
                        GroupStatus::pendingCount),
                groups.createGauge(
                        "cauril_group_failing_jobs",
                        "Jobs that are pending after a failed attempt.",
                        GroupStatus::failingCount),
                groups.createGauge(
                        "cauril_group_dead_jobs",
                        "Jobs that are not retried until an operator replays them.",
                        GroupStatus::deadCount),
                groups.createGauge(
                        "cauril_group_unrunnable_jobs",
                        "Pending jobs that no live node can run.",
                        GroupStatus::unrunnableCount),
                groups.createGauge(
                        "cauril_group_live_nodes", "Running nodes that have the group.", GroupStatus::liveNodeCount),
                groups.createGauge(
                        "cauril_group_oldest_waiting_seconds",
                        "Time since the event of the oldest pending job was received.",
                        group -> group.oldestPendingAge().toSeconds()),
                groups.createGauge(
                        "cauril_group_overdue_seconds",
                        "The longest time that a job has been due without a finished attempt.",
                        group -> group.maxClaimDelay().toSeconds()),
                groups.createGauge(
                        "cauril_group_paused",
                        "1 while all types of the group are paused.",
                        group -> pauses.stream().anyMatch(pause -> pause.covers(Pause.ofGroup(group.name()))) ? 1 : 0));
    }

    static GaugeSnapshot createAccountGauge(Map<String, Map<EventState, Long>> countsByAccount) {
        record AccountState(String account, EventState state, long count) {}
        List<AccountState> rows = countsByAccount.entrySet().stream()
                .flatMap(entry -> Stream.of(EventState.values())
                        .map(state -> new AccountState(
                                entry.getKey(), state, entry.getValue().getOrDefault(state, 0L))))
                .toList();
        return new Family<>(rows, row -> Labels.of("account", row.account(), "state", ExternalName.format(row.state())))
                .createGauge("cauril_account_events", "Stored events, by account and state.", AccountState::count);
    }

    private static GaugeSnapshot createGauge(String name, String help, long value) {
        return new Family<>(List.of(value), _ -> Labels.EMPTY).createGauge(name, help, Long::longValue);
    }

    /// Creates gauges with one series for each of `items`.
    private record Family<T>(List<T> items, Function<T, Labels> labels) {
        GaugeSnapshot createGauge(String name, String help, ToLongFunction<T> value) {
            GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(help);
            items.forEach(item -> gauge.dataPoint(
                    new GaugeDataPointSnapshot((double) value.applyAsLong(item), labels.apply(item), null)));
            return gauge.build();
        }
    }
}
