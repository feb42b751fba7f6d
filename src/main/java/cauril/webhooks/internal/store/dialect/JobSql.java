package cauril.webhooks.internal.store.dialect;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.RowMapper;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.JobKey;
import cauril.webhooks.internal.store.model.LifecycleOrder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The SQL for `cauril_job` that all databases share.
///
/// A statement that locks rows names their whole primary key. With `seq` alone, MariaDB would also lock the event's
/// jobs in other groups, and the gap in which new jobs are inserted.
public final class JobSql {
    /// The columns that [#CLAIM_HANDLE_MAPPER] reads, for the table alias `w`.
    public static final String CLAIM_HANDLE_COLUMNS = """
            w.seq, w.group_id, w.type_code, w.token, w.object_key, w.has_dependents, w.attempts, w.failures, w.crashes,
            w.started""";

    public static final RowMapper<ClaimHandle> CLAIM_HANDLE_MAPPER = row -> new ClaimHandle(
            row.getLong(1),
            row.getInt(2),
            row.getInt(3),
            row.getLong(4),
            row.getLong(5),
            row.getBoolean(6),
            row.getInt(7),
            row.getInt(8),
            row.getInt(9),
            row.getBoolean(10));

    /// Maps the columns `seq, group_id`.
    public static final RowMapper<JobKey> JOB_KEY_MAPPER = row -> new JobKey(row.getLong(1), row.getInt(2));

    /// `+ 0` hides the indexes on these columns from the planner.
    public static final String UNCLAIMED_DUE_CONDITION = "node + 0 = 0 AND due + 0 <= {now}";

    /// A job's type as one number, to be compared with the result of [#encodeJobTypes].
    public static final String JOB_TYPE_EXPRESSION = "group_id * " + TypeCodes.COUNT + " + type_code";

    /// The value of `place` for a row of `cauril_event`: its creation time plus its [LifecycleOrder] rank in
    /// nanoseconds, or else its receipt time.
    public static final String SORT_KEY_EXPRESSION = LifecycleOrder.getRankedTypes().stream()
            .map(type -> " WHEN '" + type + "' THEN " + LifecycleOrder.getRank(type))
            .collect(joining(
                    "",
                    "coalesce(created + CASE type",
                    " ELSE " + LifecycleOrder.UNKNOWN_TYPE_RANK + " END, received * 1000000)"));

    static final String NEW_JOB_COLUMNS =
            "seq, group_id, type_code, after_id, has_dependents, object_key, place, state, due, node, token";

    private static final String KEY_CONDITION = " WHERE group_id = ? AND seq IN (?...)";
    private static final String HEAD_JOB_TOKEN_QUERY = selectHeadJob("seq, token", "?");

    private JobSql() {}

    public static List<Long> encodeJobTypes(Collection<JobType> jobTypes) {
        return jobTypes.stream()
                .map(jobType -> (long) jobType.groupId() * TypeCodes.COUNT + jobType.typeCode())
                .toList();
    }

    /// Returns a query for `columns` of the head job of the object whose key is the SQL expression `objectKey`.
    public static String selectHeadJob(String columns, String objectKey) {
        return "SELECT " + columns + " FROM cauril_job WHERE object_key = " + objectKey
                + " AND due <= {now} ORDER BY object_key, place, seq LIMIT 1";
    }

    /// Reads `columns` of the jobs `w` with `keys`, with one statement for each group.
    ///
    /// @param suffix follows the `WHERE` condition, and has no parameters
    public static <T> List<T> queryByKeys(
            SqlSession session, String columns, RowMapper<T> mapper, Collection<JobKey> keys, String suffix)
            throws SQLException {
        List<T> rows = new ArrayList<>();
        for (Map.Entry<Integer, List<Long>> group : groupSeqsByGroupId(keys).entrySet()) {
            rows.addAll(session.queryWithSessionSettings(
                    "SELECT " + columns + " FROM cauril_job w" + KEY_CONDITION + suffix,
                    mapper,
                    group.getKey(),
                    group.getValue()));
        }
        return rows;
    }

    /// Applies `assignments` to the jobs with `keys` that satisfy `condition`, with one statement for each group,
    /// and returns their number. The isolation level must be `READ COMMITTED`.
    public static int updateByKeys(SqlSession session, String assignments, Collection<JobKey> keys, String condition)
            throws SQLException {
        int rowCount = 0;
        for (Map.Entry<Integer, List<Long>> group : groupSeqsByGroupId(keys).entrySet()) {
            rowCount += session.executeWithSessionSettings(
                    "UPDATE cauril_job SET " + assignments + KEY_CONDITION + " AND " + condition,
                    group.getKey(),
                    group.getValue());
        }
        return rowCount;
    }

    /// Makes the jobs due that wait for `jobs`. Call in the transaction that deletes `jobs`.
    public static void promoteDependents(SqlSession session, List<ClaimedJob> jobs) throws SQLException {
        List<@Nullable Object[]> parameterRows = new ArrayList<>();
        for (ClaimedJob job : jobs) {
            ClaimHandle prerequisite = job.getClaimHandle();
            for (int groupId : job.getDependentGroupIds()) {
                parameterRows.add(SqlSession.toParameters(prerequisite.seq(), groupId, prerequisite.groupId()));
            }
        }
        session.executeBatch("""
                UPDATE cauril_job SET after_id = 0, due = CASE WHEN state = 'pending' THEN {now} END
                WHERE seq = ? AND group_id = ? AND after_id = ?""", parameterRows);
    }

    /// Whether `claimHandle` is valid and its job is the head job of its object.
    static boolean isHeadJob(SqlSession session, ClaimHandle claimHandle) throws SQLException {
        return session.queryRows(
                        HEAD_JOB_TOKEN_QUERY,
                        row -> row.getLong(1) == claimHandle.seq() && row.getLong(2) == claimHandle.token(),
                        claimHandle.objectKey())
                .contains(true);
    }

    /// Marks a job done by deleting its row. Returns false if no row has both `key` and `token`.
    static boolean deleteJob(SqlSession session, JobKey key, long token) throws SQLException {
        return session.executeUpdate(
                        "DELETE FROM cauril_job WHERE seq = ? AND group_id = ? AND token = ?",
                        key.seq(),
                        key.groupId(),
                        token)
                == 1;
    }

    private static Map<Integer, List<Long>> groupSeqsByGroupId(Collection<JobKey> keys) {
        return keys.stream().collect(groupingBy(JobKey::groupId, TreeMap::new, mapping(JobKey::seq, toList())));
    }
}
