package cauril.webhooks.internal.store.queue;

import cauril.webhooks.internal.store.dialect.JobSql;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.JobKey;
import cauril.webhooks.internal.store.model.LockResult;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/// Starts non-transactional jobs, which have no object lock.
///
/// A started job gets the lowest sort key, so it remains the head job until its claim ends. That also excludes the
/// nodes that run the group in transactions, which exist while a deployment changes `transactional`.
final class JobStartSql {
    private static final String START_ASSIGNMENTS = "started = TRUE, place = " + -Long.MAX_VALUE;
    private static final String HEAD_JOB_CONDITION = "w.seq = (" + JobSql.selectHeadJob("seq", "w.object_key") + ")";
    private static final String ONLY_CLAIM_CONDITION = """
            (SELECT count(*) FROM cauril_job o
             WHERE o.object_key = w.object_key AND o.due IS NOT NULL AND o.node + 0 > 0) = 1""";

    private JobStartSql() {}

    /// Returns one result for each of `claims`, which belong to the node `nodeId`, in the same order.
    ///
    /// A job may run if it is the head job and has the only claim on its object. The claims are counted last: a
    /// claim that commits later finds that its job is not the head job. The commit of `started` also makes a claim
    /// durable that was committed asynchronously.
    static List<LockResult> startJobs(SqlSession session, List<ClaimHandle> claims, long nodeId) throws SQLException {
        List<ClaimHandle> headClaims = filterClaims(session, claims, HEAD_JOB_CONDITION);
        JobSql.updateByKeys(session, START_ASSIGNMENTS, toJobKeys(headClaims), "node + 0 = " + nodeId);
        List<ClaimHandle> acquiredClaims = filterClaims(session, headClaims, ONLY_CLAIM_CONDITION);
        return claims.stream()
                .map(claim -> {
                    if (acquiredClaims.contains(claim)) {
                        return LockResult.ACQUIRED;
                    }
                    return headClaims.contains(claim) ? LockResult.OBJECT_BUSY : LockResult.SUPERSEDED;
                })
                .toList();
    }

    /// Restores the sort keys of the started jobs among `claims`. Call in the transaction that releases them.
    static void restoreSortKeys(SqlSession session, Collection<ClaimHandle> claims) throws SQLException {
        session.executeBatch(
                "UPDATE cauril_job SET place = (SELECT " + JobSql.SORT_KEY_EXPRESSION
                        + " FROM cauril_event WHERE seq = ?) WHERE seq = ? AND group_id = ?",
                claims.stream()
                        .filter(ClaimHandle::started)
                        .map(claim -> SqlSession.toParameters(claim.seq(), claim.seq(), claim.groupId()))
                        .toList());
    }

    static List<JobKey> toJobKeys(List<ClaimHandle> claims) {
        return claims.stream().map(ClaimHandle::getJobKey).toList();
    }

    /// Returns the valid `claims` whose job `w` satisfies `condition`.
    private static List<ClaimHandle> filterClaims(SqlSession session, List<ClaimHandle> claims, String condition)
            throws SQLException {
        return JobSql.queryByKeys(
                        session,
                        JobSql.CLAIM_HANDLE_COLUMNS + ", CASE WHEN " + condition + " THEN 1 ELSE 0 END AS satisfied",
                        row -> Map.entry(JobSql.CLAIM_HANDLE_MAPPER.mapRow(row), row.getInt("satisfied") == 1),
                        toJobKeys(claims),
                        "")
                .stream()
                .filter(entry -> entry.getValue() && claims.contains(entry.getKey()))
                .map(Map.Entry::getKey)
                .toList();
    }
}
