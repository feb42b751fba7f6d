package cauril.webhooks.internal.store.queue;

import static java.util.stream.Collectors.joining;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.dialect.JobSql;
import cauril.webhooks.internal.store.dialect.QueueDialect;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.DueCursor;
import cauril.webhooks.internal.store.model.JobKey;
import cauril.webhooks.internal.store.model.Pause;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/// Reads and changes the due times of unclaimed jobs.
///
/// A pending job without a due time is *unscheduled*. It does not block the later jobs of its object.
public final class JobSchedule {
    private static final String UNSCHEDULED_CONDITION = "due IS NULL AND state = 'pending' AND after_id = 0";

    private static final String RESUMABLE_CONDITION =
            """
            w.node = 0 AND %s AND w.seq > ? AND %s IN (?...) AND NOT EXISTS (
                SELECT 1 FROM cauril_event e JOIN cauril_pause p ON p.type = e.type OR p.type = '%s'
                WHERE e.seq = w.seq AND p.group_id IN (%s, w.group_id))""".formatted(UNSCHEDULED_CONDITION, JobSql.JOB_TYPE_EXPRESSION, Pause.ALL_TYPES, Pause.ALL_GROUPS);

    /// An unclaimed job that is due.
    public record DueJob(JobType jobType, long objectKey) {}

    private JobSchedule() {}

    /// Returns the unclaimed due jobs among the `limit` jobs with the highest `seq`. They may be behind a large
    /// backlog in the order of [#findDueJobs].
    public static List<DueJob> findNewestDueJobs(SqlSession session, int limit) throws SQLException {
        return session.queryWithSessionSettings(
                """
                SELECT group_id, type_code, object_key FROM (
                    SELECT seq, group_id, type_code, object_key, node, due FROM cauril_job
                    ORDER BY seq DESC, group_id DESC LIMIT %s) newest
                WHERE %s ORDER BY seq""".formatted(limit, JobSql.UNCLAIMED_DUE_CONDITION),
                row -> new DueJob(new JobType(row.getInt(1), row.getInt(2)), row.getLong(3)));
    }

    /// Returns at most `limit` unclaimed due jobs of `jobType` after `cursor`, including jobs whose object is
    /// locked.
    public static List<DueCursor> findDueJobs(SqlSession session, JobType jobType, DueCursor cursor, int limit)
            throws SQLException {
        return session.queryWithPrefix(
                QueueDialect.of(session).getDueScanSettingsSql(),
                """
                SELECT due, seq, object_key FROM cauril_job %s
                WHERE node = 0 AND group_id = ? AND type_code = ? AND due >= ? AND due <= {now} AND (due > ? OR seq > ?)
                ORDER BY node, group_id, type_code, due, seq LIMIT %s""".formatted(QueueDialect.of(session).getDueIndexHint(), limit),
                row -> new DueCursor(row.getLong(1), row.getLong(2), row.getLong(3)),
                jobType.groupId(),
                jobType.typeCode(),
                cursor.dueMillis(),
                cursor.dueMillis(),
                cursor.seq());
    }

    /// Unschedules at most `limit` unclaimed due jobs of `jobType`, and returns their number.
    public static int unscheduleJobs(SqlSession session, JobType jobType, int limit) throws SQLException {
        List<JobKey> keys = findDueJobs(session, jobType, DueCursor.startingAt(0), limit).stream()
                .map(job -> new JobKey(job.seq(), jobType.groupId()))
                .toList();
        return JobSql.updateByKeys(session, "due = NULL", keys, JobSql.UNCLAIMED_DUE_CONDITION);
    }

    /// Schedules at most `limit` unscheduled jobs with `seq > afterSeq` that are not paused and do not wait for
    /// another group.
    ///
    /// @param runnableTypes the job types that a live node can run; jobs of other types stay unscheduled
    /// @return `afterSeq` for the next call, or empty if no such job remains
    public static Optional<Long> resumePausedJobs(
            SqlSession session, Set<JobType> runnableTypes, long afterSeq, int limit) throws SQLException {
        if (runnableTypes.isEmpty()) {
            return Optional.empty();
        }
        List<JobKey> keys = findResumableJobs(session, runnableTypes, afterSeq, limit);
        // Concatenation hides the partial index on "state" from the planner.
        JobSql.updateByKeys(
                session, "due = {now}", keys, "due + 0 IS NULL AND concat(state, '') = 'pending' AND after_id = 0");
        // The last event may have further jobs. Those that are now scheduled do not match again.
        return keys.size() < limit
                ? Optional.empty()
                : Optional.of(keys.getLast().seq() - 1);
    }

    /// Returns the first `limit` jobs by `seq`, or all in any order if there are fewer.
    ///
    /// A database that needs an index hint has no index of the unscheduled jobs by `seq`, so the ordered query
    /// also reads the due jobs. The first call therefore tries the index of `due`, which is sufficient after most
    /// changes of the live nodes.
    private static List<JobKey> findResumableJobs(SqlSession session, Set<JobType> jobTypes, long afterSeq, int limit)
            throws SQLException {
        String indexHint = QueueDialect.of(session).getDueIndexHint();
        if (afterSeq <= 0 && !indexHint.isEmpty()) {
            List<JobKey> keys = session.queryWithSessionSettings(
                    "SELECT w.seq, w.group_id FROM cauril_job w " + indexHint + " WHERE " + RESUMABLE_CONDITION
                            + " AND w.group_id IN " + formatList(jobTypes, JobType::groupId)
                            + " AND w.type_code IN " + formatList(jobTypes, JobType::typeCode) + " LIMIT " + limit,
                    JobSql.JOB_KEY_MAPPER,
                    afterSeq,
                    JobSql.encodeJobTypes(jobTypes));
            if (keys.size() < limit) {
                return keys;
            }
        }
        return session.queryWithSessionSettings(
                "SELECT w.seq, w.group_id FROM cauril_job w WHERE " + RESUMABLE_CONDITION + " ORDER BY w.seq LIMIT "
                        + limit,
                JobSql.JOB_KEY_MAPPER,
                afterSeq,
                JobSql.encodeJobTypes(jobTypes));
    }

    private static String formatList(Set<JobType> jobTypes, Function<JobType, Integer> column) {
        return jobTypes.stream().map(column).distinct().map(String::valueOf).collect(joining(", ", "(", ")"));
    }
}
