package cauril.webhooks.internal.store.search;

import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.EventState;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.RoutedGroups;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.text.ExternalName;

/// Translates the criteria of an [EventQuery] to SQL over an event `e` and a job `w`.
///
/// Subqueries are scalar, so that every planner runs them as one index lookup per row. Given `EXISTS` and the
/// statistics of an empty `cauril_job`, PostgreSQL would scan that table for each row.
public final class QueryConditions {
    /// Matches a job `w` that is pending after a failed attempt.
    public static final String FAILING_CONDITION = "w.failures > 0 AND w.state = 'pending'";

    /// Matches an event `e` for which no group has had a job.
    public static final String UNOBSERVED_CONDITION = "e.routed = ','";

    private static final String JOB_COUNT = "(SELECT count(*) FROM cauril_job w WHERE w.seq = e.seq AND %s)";

    private final EventQuery query;
    private final int groupId;

    /// @param groupId the id of the query's group, or [Group#NO_ID]
    QueryConditions(EventQuery query, int groupId) {
        this.query = query;
        this.groupId = groupId;
    }

    /// Returns the condition that the job `alias` has `state`. It has literals, because the planner cannot match a
    /// parameter to a partial index.
    public static String formatStateCondition(String alias, EventState state) {
        return (state == EventState.PENDING ? "" : alias + ".due IS NULL AND ") + alias + ".state = '"
                + ExternalName.format(state) + "'";
    }

    /// Whether a matching event must have a row in `cauril_job`.
    boolean requiresJob() {
        return (query.state() != null && query.state() != EventState.DONE)
                || Boolean.TRUE.equals(query.failing())
                || query.cause() != null;
    }

    /// Returns the condition that one job `w` of each matching event meets, if [#requiresJob()].
    SqlCondition getJobCondition() {
        SqlCondition condition = createGroupCondition(groupId).andText("w.cause = ?", query.cause());
        if (query.state() != null) {
            condition =
                    condition.and(formatStateCondition("w", query.state())).and(excludePrecedingStates(query.state()));
        }
        if (Boolean.TRUE.equals(query.failing())) {
            condition = condition.and(FAILING_CONDITION);
            condition = query.state() == null ? condition.and(excludePrecedingStates(EventState.PENDING)) : condition;
        }
        return query.type() == null ? condition : condition.and("w.type_code + 0 = ?", TypeCodes.toCode(query.type()));
    }

    /// Like [#getJobCondition()], as a condition on the event `e`.
    SqlCondition getJobExistsCondition() {
        return requiresJob() ? getJobCondition().embedIn(JOB_COUNT + " > 0") : SqlCondition.ALWAYS;
    }

    /// Returns the criteria on `account` and `routed`, which have no index other than [EventSegments].
    SqlCondition getSegmentCondition() {
        SqlCondition condition = SqlCondition.ALWAYS.andText("e.account = ?", query.account());
        if (!requiresJob()) {
            condition = condition.and(createRoutedCondition(groupId));
        }
        Boolean observed = query.observed();
        return observed == null ? condition : condition.and((observed ? "NOT " : "") + UNOBSERVED_CONDITION);
    }

    /// Returns the criterion on `type`. `concat()` hides the type index from the planner.
    SqlCondition getTypeCondition() {
        return SqlCondition.ALWAYS.andText("concat(e.type, '') = ?", query.type());
    }

    /// Returns the criteria on the event `e` that no other method of this class returns.
    SqlCondition getRemainingCondition() {
        SqlCondition condition = SqlCondition.ALWAYS.andText("e.object_id = ?", query.objectId());
        if (query.since() != null) {
            condition = condition.and("e.received >= ?", EventSequenceSearch.toEpochMillis(query.since()));
        }
        if (query.until() != null) {
            condition = condition.and("e.received < ?", EventSequenceSearch.toEpochMillis(query.until()));
        }
        if (query.state() == EventState.DONE) {
            condition = condition.and(createGroupCondition(groupId).embedIn(JOB_COUNT + " = 0"));
        }
        if (Boolean.FALSE.equals(query.failing())) {
            condition = condition.and(createGroupCondition(groupId)
                    .and(FAILING_CONDITION)
                    .and(excludePrecedingStates(EventState.PENDING))
                    .embedIn(JOB_COUNT + " = 0"));
        }
        Boolean conflicting = query.conflicting();
        return conflicting == null
                ? condition
                : condition.and("(SELECT count(*) FROM cauril_conflict x WHERE x.seq = e.seq) "
                        + (conflicting ? "> 0" : "= 0"));
    }

    /// Matches the jobs `w` in the group `groupId`, or all jobs for [Group#NO_ID].
    public static SqlCondition createGroupCondition(int groupId) {
        return groupId == Group.NO_ID ? SqlCondition.ALWAYS : SqlCondition.of("w.group_id + 0 = ?", groupId);
    }

    /// Matches the events `e` that have had a job in the group `groupId`, or all events for [Group#NO_ID].
    static SqlCondition createRoutedCondition(int groupId) {
        return groupId == Group.NO_ID
                ? SqlCondition.ALWAYS
                : SqlCondition.of("e.routed LIKE ?", RoutedGroups.formatLikePattern(groupId));
    }

    /// Without a group, `state` is the event's: no other job may have a state that takes precedence over it.
    private SqlCondition excludePrecedingStates(EventState state) {
        SqlCondition condition = SqlCondition.ALWAYS;
        if (groupId == Group.NO_ID && state != EventState.DONE) {
            for (EventState other : EventRow.STATE_PRECEDENCE.subList(0, EventRow.STATE_PRECEDENCE.indexOf(state))) {
                condition = condition.and("(SELECT count(*) FROM cauril_job x WHERE x.seq = w.seq AND "
                        + formatStateCondition("x", other) + ") = 0");
            }
        }
        return condition;
    }
}
