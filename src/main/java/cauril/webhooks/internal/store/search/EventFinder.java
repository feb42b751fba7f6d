package cauril.webhooks.internal.store.search;

import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.EventSummary;
import cauril.webhooks.inbox.Page;
import cauril.webhooks.internal.store.dialect.SearchDialect;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/// Lists and counts the events that match an [EventQuery]. It reads the index with the fewest non-matching rows.
public final class EventFinder {
    /// The highest exact result of [#countEvents].
    public static final int MAX_COUNT = 10_000;

    private final SqlSession session;
    private final EventQuery query;
    private final int groupId;
    private final QueryConditions conditions;
    private final SeqRange timeRange;

    /// @throws InboxException if the query's group is not registered
    public EventFinder(SqlSession session, ClusterState cluster, EventQuery query) throws SQLException {
        this.session = session;
        this.query = query;
        this.groupId = cluster.getGroupId(query.group());
        this.conditions = new QueryConditions(query, groupId);
        this.timeRange = EventSequenceSearch.findRange(session, query.since(), query.until());
    }

    /// Returns the newest events before the cursor of `query`.
    public static Page<EventSummary> findPage(SqlSession session, EventQuery query) throws SQLException {
        ClusterState cluster = ClusterState.read(session);
        List<Long> seqs = new EventFinder(session, cluster, query)
                .findSeqs(getCursorRange(query), SeqRange.Order.NEWEST_FIRST, query.limit() + 1);
        List<Long> pageSeqs = seqs.stream().limit(query.limit()).toList();
        return new Page<>(
                EventSummaries.loadSummaries(session, cluster, pageSeqs),
                seqs.size() > pageSeqs.size() ? pageSeqs.getLast() : null);
    }

    /// Returns the cursor of the page that precedes the page of `query`, or empty if no newer event matches.
    public static Optional<Long> findNewerCursor(SqlSession session, EventQuery query) throws SQLException {
        List<Long> newerSeqs = new EventFinder(session, ClusterState.read(session), query)
                .findSeqs(
                        SeqRange.ALL.keepAfter(getCursorRange(query).last()),
                        SeqRange.Order.OLDEST_FIRST,
                        query.limit());
        return newerSeqs.isEmpty() ? Optional.empty() : Optional.of(newerSeqs.getLast() + 1);
    }

    /// Returns the cursor that includes all events received so far and excludes all later ones.
    public static long getCurrentCursor(SqlSession session) throws SQLException {
        return EventSequenceSearch.getLastSeq(session) + 1;
    }

    /// Returns `MAX_COUNT + 1` if more than [#MAX_COUNT] events match.
    public static long countEvents(SqlSession session, EventQuery query) throws SQLException {
        return countEvents(session, query, MAX_COUNT + 1);
    }

    /// Returns the number of matching events, or `limit` if that is lower.
    public static long countEvents(SqlSession session, EventQuery query, int limit) throws SQLException {
        EventFinder finder = new EventFinder(session, ClusterState.read(session), query);
        long countedSeq = finder.isCountedBySegments() ? ProgressCursor.SEGMENTED.getSeq(session) : 0;
        long count = countedSeq == 0
                ? 0
                : EventSegments.countEvents(session, finder.getSegmentColumnsCondition(), countedSeq);
        if (count < limit) {
            count += finder.findSeqs(getCursorRange(query).keepAfter(countedSeq), SeqRange.Order.NEWEST_FIRST, limit)
                    .size();
        }
        return Math.min(count, limit);
    }

    /// Returns the sequence numbers that the cursor of `query` includes.
    public static SeqRange getCursorRange(EventQuery query) {
        Long cursor = query.cursor();
        return cursor == null ? SeqRange.ALL : SeqRange.ALL.keepBefore(cursor);
    }

    /// Returns the first `limit` matching events in `range`. The cursor and the limit of the query are ignored.
    public List<Long> findSeqs(SeqRange range, SeqRange.Order order, int limit) throws SQLException {
        SeqRange bounds = range.intersect(timeRange);
        String relatedId = query.relatedId();
        if (relatedId != null) {
            return new RelatedIdSearch(session, relatedId, getEventCondition()).findSeqs(bounds, order, limit);
        }
        return matchesMostDoneEvents()
                ? new DoneEventSearch(session, groupId, createScan()).findSeqs(bounds, order, limit)
                : createScan().findSeqs(session, bounds, order, limit);
    }

    /// Returns a range outside of which no event matches `since` and `until`.
    public SeqRange getTimeRange() {
        return timeRange;
    }

    private IndexScan createScan() throws SQLException {
        List<SeqRange> allSeqs = List.of(SeqRange.ALL);
        if (query.objectId() != null) {
            return new IndexScan("cauril_event e", "e.seq + 0", null, getEventCondition(), allSeqs);
        }
        if (Boolean.TRUE.equals(query.conflicting())) {
            return new IndexScan(
                    "cauril_conflict c JOIN cauril_event e ON e.seq = c.seq + 0",
                    "c.seq",
                    null,
                    getEventCondition(),
                    allSeqs);
        }
        List<SeqRange> ranges = conditions.getSegmentCondition().isAlways()
                ? allSeqs
                : EventSegments.findRanges(session, getSegmentColumnsCondition());
        SqlCondition untypedCondition = conditions.getSegmentCondition().and(conditions.getRemainingCondition());
        if (conditions.requiresJob()) {
            // A subquery instead of a join, so that no planner starts with the events.
            SqlCondition eventCondition = untypedCondition.and(conditions.getTypeCondition());
            SqlCondition condition = conditions
                    .getJobCondition()
                    .and(
                            eventCondition.isAlways()
                                    ? eventCondition
                                    : eventCondition.embedIn(
                                            "(SELECT count(*) FROM cauril_event e WHERE e.seq = w.seq AND %s) > 0"));
            return new IndexScan("cauril_job w", "w.seq", null, condition, ranges);
        }
        String type = query.type();
        if (type == null) {
            return new IndexScan("cauril_event e", "e.seq", null, untypedCondition, ranges);
        }
        SearchDialect dialect = SearchDialect.of(session);
        SqlCondition typeCondition = dialect.requiresTypeInList()
                ? SqlCondition.of("e.type IN (?...)", List.of(TextColumnCodec.encodeTruncated(type)))
                : SqlCondition.ALWAYS.andText("e.type = ?", type);
        return new IndexScan(
                "cauril_event e",
                "e.seq",
                dialect.requiresTypeInOrderBy() ? "e.type" : null,
                typeCondition.and(untypedCondition),
                ranges);
    }

    /// Whether the query is for done events, and has no criterion that may match only a few of them.
    private boolean matchesMostDoneEvents() {
        return query.state() == EventState.DONE
                && Stream.of(
                                query.type(),
                                query.objectId(),
                                query.account(),
                                query.observed(),
                                query.conflicting(),
                                query.failing(),
                                query.cause())
                        .allMatch(Objects::isNull);
    }

    /// Returns all criteria except `related`, as a condition on the event `e`.
    public SqlCondition getEventCondition() {
        return getSegmentColumnsCondition()
                .and(conditions.getRemainingCondition())
                .and(conditions.getJobExistsCondition());
    }

    private SqlCondition getSegmentColumnsCondition() {
        return conditions.getSegmentCondition().and(conditions.getTypeCondition());
    }

    private boolean isCountedBySegments() {
        return query.cursor() == null
                && query.relatedId() == null
                && !conditions.requiresJob()
                && conditions.getRemainingCondition().isAlways();
    }
}
