package cauril.webhooks.internal.store.dialect;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.RowMapper;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.model.JobKey;
import cauril.webhooks.internal.store.model.NewJob;
import cauril.webhooks.internal.store.model.RoutedEvent;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Implements the insert and the claim as transactions of several statements. PostgreSQL needs one statement for
/// each.
abstract sealed class MultiStatementDialect implements Dialect permits MySqlFamilyDialect, HsqlDialect {
    static final String INTO_EVENT_CLAUSE = "INTO cauril_event (" + EventInsert.EVENT_COLUMNS + ") VALUES ";
    static final String EVENT_PLACEHOLDERS = "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, {now})";

    private static final long NANOS_PER_MILLI = 1_000_000;

    /// Inserts the rows of `cauril_event`, and returns those that did not exist before, by key. `events` is not
    /// empty.
    abstract Map<String, StoredEvent> insertEvents(SqlSession session, List<RoutedEvent> events) throws SQLException;

    /// Runs `query`, which has one parameter, for each of `keys`, and returns all rows.
    abstract <T> List<T> queryForEachKey(SqlSession session, String query, RowMapper<T> mapper, Collection<Long> keys)
            throws SQLException;

    @Override
    public final Map<String, InsertedEvent> insertEventsAndJobs(SqlSession session, EventInsert insert)
            throws SQLException {
        return session.callInTransaction(_ -> {
            List<RoutedEvent> events = findInsertableEvents(session, insert);
            return events.isEmpty() ? Map.of() : insertJobs(session, insert, insertEvents(session, events));
        });
    }

    @Override
    public final List<ClaimHandle> claimHeadJobs(
            SqlSession session, Collection<Long> objectKeys, Set<JobType> jobTypes, long nodeId, long token)
            throws SQLException {
        return session.callInTransaction(_ -> {
            List<JobKey> headKeys = queryForEachKey(
                            session,
                            JobSql.selectHeadJob("seq, group_id, type_code", "?"),
                            row -> Map.entry(
                                    JobSql.JOB_KEY_MAPPER.mapRow(row), new JobType(row.getInt(2), row.getInt(3))),
                            objectKeys)
                    .stream()
                    .filter(head -> jobTypes.contains(head.getValue()))
                    .map(Map.Entry::getKey)
                    .toList();
            List<JobKey> unclaimedKeys = JobSql.queryByKeys(
                    session,
                    "seq, group_id",
                    JobSql.JOB_KEY_MAPPER,
                    headKeys,
                    " AND " + JobSql.UNCLAIMED_DUE_CONDITION + getSkipLockedClause());
            session.executeBatch(
                    "UPDATE cauril_job SET node = ?, token = ? WHERE seq = ? AND group_id = ? AND "
                            + JobSql.UNCLAIMED_DUE_CONDITION,
                    unclaimedKeys.stream()
                            .map(key -> SqlSession.toParameters(nodeId, token, key.seq(), key.groupId()))
                            .toList());
            return JobSql.queryByKeys(
                            session, JobSql.CLAIM_HANDLE_COLUMNS, JobSql.CLAIM_HANDLE_MAPPER, unclaimedKeys, "")
                    .stream()
                    .filter(claimHandle -> claimHandle.token() == token)
                    .toList();
        });
    }

    /// Returns the parameters for [#EVENT_PLACEHOLDERS].
    static @Nullable Object[] toEventParameters(RoutedEvent routedEvent) {
        IncomingEvent event = routedEvent.event();
        return SqlSession.toParameters(
                event.getEncodedId(),
                event.getAccount(),
                event.getEncodedType(),
                event.getEncodedObjectId(),
                event.getObjectKey(),
                event.getEnvelope().livemode(),
                event.getCreatedEpochNanos(),
                event.getBodyDigest(),
                routedEvent.routedGroups().toText(),
                event.getTraceParent(),
                event.getBody());
    }

    /// Returns the events whose id is not imported, or none if the registry has another generation.
    private static List<RoutedEvent> findInsertableEvents(SqlSession session, EventInsert insert) throws SQLException {
        // The row of the registry has an empty account.
        Set<String> keys = Set.copyOf(session.queryRows(
                "SELECT account, id FROM cauril_imported WHERE id IN (?...)"
                        + " UNION ALL SELECT '', '' FROM cauril_registry WHERE generation = ?",
                row -> IncomingEvent.formatKey(row.getString(1), row.getString(2)),
                insert.events().stream()
                        .map(event -> event.event().getEncodedId())
                        .toList(),
                insert.generation()));
        return keys.contains(IncomingEvent.formatKey("", ""))
                ? insert.events().stream()
                        .filter(event -> !keys.contains(event.event().getKey()))
                        .toList()
                : List.of();
    }

    /// Inserts the jobs of the events that are in `newRows`.
    private Map<String, InsertedEvent> insertJobs(
            SqlSession session, EventInsert insert, Map<String, StoredEvent> newRows) throws SQLException {
        List<NewJob> jobs = insert.events().stream()
                .filter(event -> newRows.containsKey(event.event().getKey()))
                .flatMap(event -> event.jobs().stream())
                .toList();
        Set<Long> keysWithHeadJob = Set.copyOf(queryForEachKey(
                session,
                JobSql.selectHeadJob("object_key", "?"),
                SqlSession.LONG_COLUMN,
                jobs.stream()
                        .filter(insert.claimableJobs()::contains)
                        .map(NewJob::getObjectKey)
                        .toList()));

        Map<String, InsertedEvent> insertedEvents = new HashMap<>();
        newRows.forEach((key, row) -> insertedEvents.put(key, new InsertedEvent(row.seq(), new ArrayList<>())));
        List<@Nullable Object[]> jobRows = new ArrayList<>();
        for (NewJob job : jobs) {
            IncomingEvent event = job.event();
            StoredEvent row = Objects.requireNonNull(newRows.get(event.getKey()));
            boolean claimed = insert.claimableJobs().contains(job) && !keysWithHeadJob.contains(job.getObjectKey());
            if (claimed) {
                Objects.requireNonNull(insertedEvents.get(event.getKey()))
                        .claimedJobs()
                        .add(job);
            }
            jobRows.add(SqlSession.toParameters(
                    row.seq(),
                    job.route().groupId(),
                    event.getTypeCode(),
                    job.route().afterId(),
                    job.route().hasDependents(),
                    job.getObjectKey(),
                    Objects.requireNonNullElse(event.getSortKey(), row.receivedMillis() * NANOS_PER_MILLI),
                    event.getInitialState(),
                    job.isDue() ? row.receivedMillis() : null,
                    claimed ? insert.nodeId() : 0,
                    insert.token()));
        }
        session.executeBatch(
                "INSERT INTO cauril_job (" + JobSql.NEW_JOB_COLUMNS + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                jobRows);
        return insertedEvents;
    }
}
