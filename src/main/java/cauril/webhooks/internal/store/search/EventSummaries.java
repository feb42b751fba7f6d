package cauril.webhooks.internal.store.search;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.EventSummary;
import cauril.webhooks.inbox.Job;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.store.model.JobKey;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Converts rows to the public [EventSummary].
public final class EventSummaries {
    private static final int MAX_MESSAGE_LENGTH = 1000;

    private EventSummaries() {}

    /// Returns the events in the order of `seqs`, which must all exist.
    public static List<EventSummary> loadSummaries(SqlSession session, ClusterState cluster, List<Long> seqs)
            throws SQLException {
        return createSummaries(session, cluster, EventLoader.loadEvents(session, seqs));
    }

    /// Reads the error messages of `events`, and returns their summaries in the same order.
    public static List<EventSummary> createSummaries(SqlSession session, ClusterState cluster, List<EventRow> events)
            throws SQLException {
        Map<JobKey, String> errorMessages = queryErrorMessages(session, events);
        return events.stream()
                .map(event -> new EventSummary(
                        event.seq(),
                        event.id(),
                        event.account(),
                        event.type(),
                        event.objectId(),
                        event.livemode(),
                        event.createdAt(),
                        event.receivedAt(),
                        event.hasBody(),
                        event.getState(),
                        event.getRoutedGroupIds().stream()
                                .map(groupId -> createJob(
                                        cluster, event, groupId, errorMessages.get(new JobKey(event.seq(), groupId))))
                                .toList()))
                .toList();
    }

    private static Job createJob(ClusterState cluster, EventRow event, int groupId, @Nullable String errorMessage) {
        String groupName = cluster.getGroupName(groupId);
        JobRow job = event.findJob(groupId).orElse(null);
        if (job == null) {
            return new Job(groupName, EventState.DONE, false, false, null, null, null, null);
        }
        Job.WaitReason waitReason = findWaitReason(cluster, event, job);
        return new Job(
                groupName,
                job.state(),
                job.isFailing(),
                job.claimed(),
                job.claimed() || waitReason != null ? null : job.dueAt(),
                waitReason,
                job.cause(),
                errorMessage);
    }

    private static Job.@Nullable WaitReason findWaitReason(ClusterState cluster, EventRow event, JobRow job) {
        if (job.state() != EventState.PENDING || job.claimed()) {
            return null;
        }
        if (job.hasPrerequisite()) {
            return Job.WaitReason.PREREQUISITE;
        }
        if (cluster.isPaused(job.groupId(), event.type())) {
            return Job.WaitReason.PAUSED;
        }
        return cluster.isRunnable(job.groupId(), job.typeCode()) ? null : Job.WaitReason.NO_NODE;
    }

    /// Returns the first line of the error text of each job's last attempt.
    private static Map<JobKey, String> queryErrorMessages(SqlSession session, List<EventRow> events)
            throws SQLException {
        List<Long> failedSeqs = events.stream()
                .filter(event -> event.jobs().stream().anyMatch(job -> job.cause() != null))
                .map(EventRow::seq)
                .toList();
        String query = """
                SELECT w.seq, w.group_id, (
                    SELECT left(a.error, %d) FROM cauril_attempt a
                    WHERE a.seq = w.seq AND a.group_id = w.group_id AND a.n = w.attempts)
                FROM cauril_job w WHERE w.seq IN (?...) AND w.cause IS NOT NULL""".formatted(MAX_MESSAGE_LENGTH);
        Map<JobKey, String> errorMessages = new HashMap<>();
        for (List<Long> batch : EventLoader.splitIntoBatches(failedSeqs)) {
            session.queryWithSessionSettings(
                            query,
                            row -> Map.entry(
                                    new JobKey(row.getLong(1), row.getInt(2)),
                                    Objects.requireNonNullElse(row.getString(3), "")),
                            batch)
                    .forEach(entry -> TextColumnCodec.decode(entry.getValue())
                            .lines()
                            .findFirst()
                            .ifPresent(line -> errorMessages.put(entry.getKey(), line)));
        }
        return errorMessages;
    }
}
