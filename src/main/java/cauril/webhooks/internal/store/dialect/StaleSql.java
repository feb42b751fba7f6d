package cauril.webhooks.internal.store.dialect;

import static java.util.stream.Collectors.joining;

import cauril.webhooks.internal.json.Envelope;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.RoutedGroups;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.model.LifecycleOrder;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/// Determines whether a job is stale: whether a later event of its object is done for the job's group. An event is
/// later by its `created_at`, or if that is equal, by its type according to [LifecycleOrder].
///
/// An event is done for a group if it has no job there, so other groups never affect the result. A skipped event
/// does not count, and [#formatRoutingCondition] excludes some events that never had a job in the group.
public final class StaleSql {
    /// The bit of the type of the event `e` in `cauril_group.type_codes`.
    private static final String TYPE_BIT = IntStream.range(1, TypeCodes.COUNT)
            .mapToObj(code -> " WHEN '" + TypeCodes.findType(code).orElseThrow() + "' THEN " + (1L << code))
            .collect(joining("", "CASE e.type", " ELSE " + (1L << TypeCodes.UNKNOWN) + " END"));

    private StaleSql() {}

    /// Runs one query, unless `envelope` has no object id or no date.
    public static boolean isStale(SqlSession session, ClaimHandle claimHandle, Envelope envelope) throws SQLException {
        String objectId = envelope.objectId();
        Instant createdAt = envelope.createdAt();
        if (objectId == null || createdAt == null) {
            return false;
        }
        String query = """
                SELECT e.seq FROM cauril_event e
                WHERE e.object_id = ? AND e.object_key = ? AND %s
                  AND (SELECT count(*) FROM cauril_job w WHERE %s) = 0 AND %s
                LIMIT 1""".formatted(
                        formatLaterCondition("?", envelope.type()),
                        formatUnfinishedCondition(claimHandle.groupId()),
                        formatRoutingCondition("?", claimHandle));
        long createdEpochNanos = IncomingEvent.toEpochNanos(createdAt);
        return session.queryFirstRow(
                        query,
                        SqlSession.LONG_COLUMN,
                        TextColumnCodec.encodeTruncated(objectId),
                        Group.convertObjectKey(claimHandle.objectKey(), claimHandle.groupId()),
                        createdEpochNanos,
                        createdEpochNanos,
                        claimHandle.seq())
                .isPresent();
    }

    /// Returns the condition that the event `e` is later than an event of `type`. The SQL expression `created`, the
    /// creation time of that event, occurs twice in it.
    static String formatLaterCondition(String created, String type) {
        // The literals are constants of LifecycleOrder. concat() hides the type index from the planner.
        List<String> laterTypes = LifecycleOrder.getLaterTypes(type);
        String typeCondition =
                laterTypes.isEmpty() ? "1 = 0" : "concat(e.type, '') IN ('" + String.join("', '", laterTypes) + "')";
        return "e.created >= " + created + " AND (e.created > " + created + " OR " + typeCondition + ")";
    }

    /// Returns the condition that the job `w` shows that the event `e` is not done for the group `groupId`.
    static String formatUnfinishedCondition(int groupId) {
        return "w.seq = e.seq AND (w.group_id + 0 = " + groupId + " OR concat(w.state, '') = 'skipped')";
    }

    /// Returns the condition that the event `e` counts for the job of `claimHandle`, whose `seq` is the SQL
    /// expression `seq`. An event that was received later and never had a job in the group does not count:
    ///
    /// - in the first attempt, because the events were delivered in order, and a job of `e` would still be waiting;
    /// - if the group observes its type, because a backfill ascends by `seq` and may still create its job.
    static String formatRoutingCondition(String seq, ClaimHandle claimHandle) {
        int groupId = claimHandle.groupId();
        String typeCondition = claimHandle.attemptCount() == 0
                ? ""
                : " OR mod((SELECT type_codes FROM cauril_group WHERE id = %1$s), 2 * %2$s) < %2$s"
                        .formatted(groupId, TYPE_BIT);
        return "(e.seq + 0 < " + seq + " OR e.routed LIKE '" + RoutedGroups.formatLikePattern(groupId) + "'"
                + typeCondition + ")";
    }
}
