package cauril.webhooks.internal.store.command;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.EventState;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.RoutedGroups;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.dialect.JobSql;
import cauril.webhooks.internal.store.jdbc.DatabaseClock;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.JobKey;
import cauril.webhooks.internal.store.search.ClusterState;
import cauril.webhooks.internal.store.search.EventRow;
import cauril.webhooks.internal.store.search.JobRow;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Collects changes to the jobs of a batch of events, and writes them with a few set-based statements. The events
/// must come from [JobLocker], in a transaction that holds the [AdminLock].
///
/// It keeps this invariant: a dependent is dismissed or skipped if its prerequisite is, and otherwise pending.
final class JobWriter {
    private static final String REPLAY_ASSIGNMENTS = "state = 'pending', due = {now}, failures = 0, crashes = 0";
    private static final String REPLAY_DEPENDENT_ASSIGNMENTS = "state = 'pending'";
    private static final String DISMISS_ASSIGNMENTS = "state = 'dismissed', due = NULL";

    private final SqlSession session;
    private final int generation;
    private final long nowMillis;
    private final Map<String, List<JobKey>> keysByAssignments = new LinkedHashMap<>();
    private final List<@Nullable Object[]> deletedKeys = new ArrayList<>();
    private final List<@Nullable Object[]> newJobs = new ArrayList<>();
    private final Map<EventRow, RoutedGroups> newRoutedGroups = new LinkedHashMap<>();

    JobWriter(SqlSession session, ClusterState cluster) throws SQLException {
        this.session = session;
        this.generation = cluster.getRoutingTable().getGeneration();
        this.nowMillis = DatabaseClock.getEpochMillis(session);
    }

    /// Adds the replay or dismissal `change` of `event`.
    void addChange(EventRow event, JobRules.Change change) throws SQLException {
        boolean dismissal = change.kind() == Action.Kind.DISMISS;
        for (JobRow job : change.jobs()) {
            if (job.groupId() == Group.NO_ID) {
                deletedKeys.add(SqlSession.toParameters(event.seq(), job.groupId()));
            } else {
                addUpdate(event, job, dismissal ? DISMISS_ASSIGNMENTS : REPLAY_ASSIGNMENTS);
            }
            for (JobRow dependent : event.getDependents(job)) {
                addUpdate(event, dependent, dismissal ? DISMISS_ASSIGNMENTS : REPLAY_DEPENDENT_ASSIGNMENTS);
            }
        }
        addJobs(event, change.newGroups());
    }

    /// Creates a job of `event` in each of `groups`. None of them may have a job, or a claimed prerequisite.
    void addJobs(EventRow event, List<Group> groups) throws SQLException {
        RoutedGroups routed = event.routed();
        for (Group group : groups) {
            Optional<JobRow> rootPrerequisite = JobRules.findRootPrerequisite(event, group);
            if (rootPrerequisite.isPresent()) {
                addUpdate(event, event.findJob(group.afterId()).orElseThrow(), "has_dependents = TRUE");
            }
            boolean waiting =
                    rootPrerequisite.isPresent() || groups.stream().anyMatch(other -> other.id() == group.afterId());
            boolean repeated = routed.containsGroup(group.id());
            newJobs.add(SqlSession.toParameters(
                    event.seq(),
                    group.id(),
                    TypeCodes.toCode(event.type()),
                    Group.convertObjectKey(event.objectKey(), group.id()),
                    event.sortKey(),
                    rootPrerequisite
                            .filter(JobRow::isAbandoned)
                            .map(JobRow::state)
                            .orElse(EventState.PENDING),
                    waiting ? null : nowMillis,
                    waiting ? group.afterId() : Group.NO_ID,
                    groups.stream().anyMatch(other -> other.afterId() == group.id()),
                    repeated ? countAttemptsOfDoneJob(event.seq(), group.id()) : 0));
            if (!repeated) {
                routed = routed.withEntry(new RoutedGroups.Entry(group.id(), generation));
                newRoutedGroups.put(event, routed);
            }
        }
    }

    /// Deletes `job`, whose root must not be claimed. Its dependents inherit its prerequisite, if it has one.
    ///
    /// @param doneBefore whether the job was done before a forced replay. If not, the event no longer counts as
    ///     routed to its group, so that a backfill runs the observers that have moved from there.
    void addDeletion(EventRow event, JobRow job, boolean doneBefore) {
        if (job.state() == EventState.SKIPPED && event.getRoutedGroupIds().size() == 1 && !doneBefore) {
            addUpdate(event, job, "group_id = " + Group.NO_ID);
        } else {
            deletedKeys.add(SqlSession.toParameters(event.seq(), job.groupId()));
        }
        for (JobRow dependent : event.jobs()) {
            if (dependent.afterId() == job.groupId()) {
                boolean due = !job.hasPrerequisite() && dependent.state() == EventState.PENDING;
                addUpdate(event, dependent, "after_id = " + job.afterId() + (due ? ", due = {now}" : ""));
            }
        }
        if (!doneBefore) {
            newRoutedGroups.put(
                    event,
                    new RoutedGroups(event.routed().entries().stream()
                            .filter(entry -> entry.groupId() != job.groupId())
                            .toList()));
        }
    }

    void writeChanges() throws SQLException {
        for (Map.Entry<String, List<JobKey>> update : keysByAssignments.entrySet()) {
            JobSql.updateByKeys(session, update.getKey(), update.getValue(), "node + 0 = 0");
        }
        // One row per statement. Given a list, MariaDB may scan the table and wait for a row that an attempt has
        // locked.
        session.executeBatch("DELETE FROM cauril_job WHERE seq = ? AND group_id = ?", deletedKeys);
        RowInserter.insertRows(
                session,
                "cauril_job (seq, group_id, type_code, object_key, place, state, due, after_id, has_dependents, attempts)",
                newJobs);
        SegmentWriter.updateRoutedGroups(session, newRoutedGroups);
    }

    private void addUpdate(EventRow event, JobRow job, String assignments) {
        keysByAssignments
                .computeIfAbsent(assignments, _ -> new ArrayList<>())
                .add(new JobKey(event.seq(), job.groupId()));
    }

    /// A done attempt is recorded after its commit, so its row may not exist yet, or at all after a crash. Every
    /// other attempt has its row, and the job was done once more than it was forcibly replayed.
    private int countAttemptsOfDoneJob(long seq, int groupId) throws SQLException {
        int doneCount =
                ActionLog.findForcedReplays(session, List.of(seq), groupId).size() + 1;
        return session.queryRows("""
                        SELECT max(CASE WHEN outcome = 'done' THEN n ELSE n + 1 END),
                               sum(CASE WHEN outcome = 'done' THEN 0 ELSE 1 END)
                        FROM cauril_attempt WHERE seq = ? AND group_id = ?""", row -> Math.max(row.getInt(1), row.getInt(2) + doneCount), seq, groupId)
                .getFirst();
    }
}
