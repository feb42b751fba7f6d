package cauril.webhooks.internal.store.dialect;

import cauril.webhooks.internal.store.dialect.QueueDialect.InsertedEvent;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.model.NewJob;
import cauril.webhooks.internal.store.model.RoutedEvent;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/// The statement that inserts events with their jobs on PostgreSQL, and claims jobs, in one round trip.
final class PostgresInsert {
    // The parameters are one array for each column of the events, and one for each column of the jobs. The jobs of an
    // event are a range of indexes in the latter, because a join would compare each event with each job.
    private static final String INSERT_SQL = """
            WITH new_events AS (
                INSERT INTO cauril_event (%s)
                SELECT incoming.*, {now} FROM (
                    SELECT unnest(?::TEXT[]) AS id, unnest(?::TEXT[]) AS account, unnest(?::TEXT[]), unnest(?::TEXT[]),
                           unnest(?::BIGINT[]), unnest(?::BOOLEAN[]), unnest(?::BIGINT[]), unnest(?::BIGINT[]),
                           unnest(?::TEXT[]), unnest(?::TEXT[]), unnest(?::BYTEA[])) incoming
                WHERE EXISTS (SELECT FROM cauril_registry WHERE generation = ?)
                  AND NOT EXISTS (
                      SELECT FROM cauril_imported i WHERE i.id = incoming.id AND i.account = incoming.account OFFSET 0)
                ON CONFLICT (id, account) DO NOTHING
                RETURNING seq, received, routed = ',' AS unobserved, %s AS place,
                          array_position(?::TEXT[], account || ' ' || id) AS event_index),
            routed_jobs AS (
                SELECT e.*, CASE WHEN (?::BOOLEAN[])[job_index] THEN (%s) IS NULL ELSE FALSE END AS claimed
                FROM (SELECT *, generate_series((?::INT[])[event_index] + 1, (?::INT[])[event_index + 1]) AS job_index
                      FROM new_events) e),
            new_jobs AS (
                INSERT INTO cauril_job (%s)
                SELECT seq, (?::INT[])[job_index], (?::INT[])[job_index], (?::INT[])[job_index],
                       (?::BOOLEAN[])[job_index], (?::BIGINT[])[job_index], place,
                       CASE WHEN (?::BOOLEAN[])[job_index] THEN 'skipped' ELSE 'pending' END,
                       CASE WHEN (?::BOOLEAN[])[job_index] THEN received END, CASE WHEN claimed THEN ? ELSE 0 END, ?
                FROM routed_jobs)
            SELECT event_index, seq, CASE WHEN claimed THEN job_index END FROM routed_jobs
            UNION ALL SELECT event_index, seq, NULL FROM new_events WHERE unobserved""".formatted(
                    EventInsert.EVENT_COLUMNS,
                    JobSql.SORT_KEY_EXPRESSION,
                    JobSql.selectHeadJob("seq", "(?::BIGINT[])[e.job_index]"),
                    JobSql.NEW_JOB_COLUMNS);

    /// The indexes start at 1.
    ///
    /// @param claimedJobIndex 0 unless the row is a claimed job
    private record ResultRow(int eventIndex, long seq, int claimedJobIndex) {}

    private PostgresInsert() {}

    /// Implements [QueueDialect#insertEventsAndJobs].
    static Map<String, InsertedEvent> executeInsert(SqlSession session, EventInsert insert) throws SQLException {
        List<IncomingEvent> events =
                insert.events().stream().map(RoutedEvent::event).toList();
        List<NewJob> jobs = new ArrayList<>();
        int[] jobOffsets = new int[events.size() + 1];
        for (int i = 0; i < events.size(); i++) {
            jobs.addAll(insert.events().get(i).jobs());
            jobOffsets[i + 1] = jobs.size();
        }
        long[] jobObjectKeys = jobs.stream().mapToLong(NewJob::getObjectKey).toArray();

        List<ResultRow> rows = session.queryWithSessionSettings(
                INSERT_SQL,
                row -> new ResultRow(row.getInt(1), row.getLong(2), row.getInt(3)),
                events.stream().map(IncomingEvent::getEncodedId).toArray(String[]::new),
                events.stream().map(IncomingEvent::getAccount).toArray(String[]::new),
                events.stream().map(IncomingEvent::getEncodedType).toArray(String[]::new),
                events.stream().map(IncomingEvent::getEncodedObjectId).toArray(String[]::new),
                events.stream().mapToLong(IncomingEvent::getObjectKey).toArray(),
                mapToBooleans(events, event -> event.getEnvelope().livemode()),
                events.stream().map(IncomingEvent::getCreatedEpochNanos).toArray(Long[]::new),
                events.stream().mapToLong(IncomingEvent::getBodyDigest).toArray(),
                insert.events().stream()
                        .map(event -> event.routedGroups().toText())
                        .toArray(String[]::new),
                events.stream().map(IncomingEvent::getTraceParent).toArray(String[]::new),
                events.stream().map(IncomingEvent::getBody).toArray(byte[][]::new),
                insert.generation(),
                events.stream().map(IncomingEvent::getKey).toArray(String[]::new),
                mapToBooleans(jobs, insert.claimableJobs()::contains),
                jobObjectKeys,
                jobOffsets,
                jobOffsets,
                jobs.stream().mapToInt(job -> job.route().groupId()).toArray(),
                jobs.stream().mapToInt(job -> job.event().getTypeCode()).toArray(),
                jobs.stream().mapToInt(job -> job.route().afterId()).toArray(),
                mapToBooleans(jobs, job -> job.route().hasDependents()),
                jobObjectKeys,
                mapToBooleans(jobs, job -> job.event().isSkipped()),
                mapToBooleans(jobs, NewJob::isDue),
                insert.nodeId(),
                insert.token());

        Map<String, InsertedEvent> insertedEvents = new HashMap<>();
        for (ResultRow row : rows) {
            InsertedEvent event = insertedEvents.computeIfAbsent(
                    events.get(row.eventIndex() - 1).getKey(), _ -> new InsertedEvent(row.seq(), new ArrayList<>()));
            if (row.claimedJobIndex() > 0) {
                event.claimedJobs().add(jobs.get(row.claimedJobIndex() - 1));
            }
        }
        return insertedEvents;
    }

    private static <T> boolean[] mapToBooleans(List<T> elements, Predicate<T> predicate) {
        boolean[] values = new boolean[elements.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = predicate.test(elements.get(i));
        }
        return values;
    }
}
