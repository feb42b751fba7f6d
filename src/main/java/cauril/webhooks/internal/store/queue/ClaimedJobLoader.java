package cauril.webhooks.internal.store.queue;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import cauril.webhooks.internal.routing.RoutedGroups;
import cauril.webhooks.internal.store.dialect.JobSql;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.JobKey;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Reads the events of jobs that were claimed from the backlog.
final class ClaimedJobLoader {
    /// A larger body is read by its attempt, which bounds the memory of claimed jobs that wait for a worker.
    private static final int MAX_PREFETCHED_BODY_BYTES = 16 << 10;

    /// The columns of `cauril_event` that [#mapEventData] reads.
    static final String EVENT_COLUMNS = """
            id, type, livemode, account, routed, trace,
            CASE WHEN octet_length(body) <= %s THEN body END AS prefetched_body""".formatted(MAX_PREFETCHED_BODY_BYTES);

    private ClaimedJobLoader() {}

    /// Returns the jobs of `claimHandles`, which is not empty, ordered by `seq`.
    static List<ClaimedJob> loadJobs(SqlSession session, List<ClaimHandle> claimHandles) throws SQLException {
        Map<Long, ClaimedJob.EventData> eventsBySeq = session
                .queryWithSessionSettings(
                        "SELECT seq, " + EVENT_COLUMNS + " FROM cauril_event WHERE seq IN (?...)",
                        row -> Map.entry(row.getLong(1), mapEventData(row)),
                        claimHandles.stream().map(ClaimHandle::seq).distinct().toList())
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
        Map<JobKey, List<Integer>> dependents = findDependentGroupIds(session, claimHandles);
        return claimHandles.stream()
                .sorted(Comparator.comparingLong(ClaimHandle::seq))
                .map(claim -> new ClaimedJob(
                        claim,
                        Objects.requireNonNull(eventsBySeq.get(claim.seq())),
                        dependents.getOrDefault(claim.getJobKey(), List.of())))
                .toList();
    }

    static ClaimedJob.EventData mapEventData(ResultSet row) throws SQLException {
        return new ClaimedJob.EventData(
                TextColumnCodec.decode(row.getString("id")),
                TextColumnCodec.decode(row.getString("type")),
                row.getBoolean("livemode"),
                row.getString("account"),
                RoutedGroups.parse(row.getString("routed")),
                row.getString("trace"),
                row.getBytes("prefetched_body"),
                null);
    }

    /// Returns empty if the body was erased.
    static Optional<byte[]> findBody(SqlSession session, ClaimedJob job, String lockingClause) throws SQLException {
        return session.queryFirstRow(
                "SELECT body FROM cauril_event WHERE seq = ? AND body IS NOT NULL" + lockingClause,
                row -> row.getBytes(1),
                job.getClaimHandle().seq());
    }

    /// Throws `IllegalStateException` if `body`, the body of the event of `job`, is null.
    static byte[] requireBody(ClaimedJob job, byte @Nullable [] body) {
        if (body == null) {
            throw new IllegalStateException(
                    "The body of the event with seq=" + job.getClaimHandle().seq() + " was erased");
        }
        return body;
    }

    /// Returns the groups that wait for a job, by the key of that job. They do not change while it is claimed.
    private static Map<JobKey, List<Integer>> findDependentGroupIds(SqlSession session, List<ClaimHandle> claimHandles)
            throws SQLException {
        List<Long> seqs = claimHandles.stream()
                .filter(ClaimHandle::hasDependents)
                .map(ClaimHandle::seq)
                .distinct()
                .toList();
        if (seqs.isEmpty()) {
            return Map.of();
        }
        return session
                .queryWithSessionSettings(
                        "SELECT seq, after_id, group_id FROM cauril_job WHERE seq IN (?...) AND after_id <> 0",
                        row -> Map.entry(JobSql.JOB_KEY_MAPPER.mapRow(row), row.getInt(3)),
                        seqs)
                .stream()
                .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
    }
}
