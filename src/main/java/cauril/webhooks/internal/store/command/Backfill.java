package cauril.webhooks.internal.store.command;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.BackfillResult;
import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.RoutedGroups;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.Operator;
import cauril.webhooks.internal.store.search.ClusterState;
import cauril.webhooks.internal.store.search.EventFinder;
import cauril.webhooks.internal.store.search.EventLoader;
import cauril.webhooks.internal.store.search.EventRow;
import cauril.webhooks.internal.store.search.JobRow;
import cauril.webhooks.internal.store.search.QueryConditions;
import cauril.webhooks.internal.store.search.SeqRange;
import cauril.webhooks.internal.store.search.SqlCondition;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// One backfill: it creates jobs in a group for the stored events that never had one there, in short transactions.
///
/// Each transaction holds the [AdminLock] and adds the group to the events' `routed`. So a concurrent or repeated
/// backfill creates no second job, and no body is erased between its check and the creation of the job.
public final class Backfill {
    /// The maximum number of `seq` values that one statement reads. It may share its connection with new events.
    static final int WINDOW_SIZE = 100_000;

    /// The number of events that have the same values in the columns that decide about a job.
    private record Tally(String account, boolean livemode, long eventCount, long bodyCount, long unknownHistoryCount) {}

    private final String groupName;
    private final EventQuery query;
    private final Function<String, Mode> modes;

    /// Matches the events `e` that lack the job.
    private SqlCondition condition = SqlCondition.ALWAYS;

    private SeqRange remainingRange = SeqRange.ALL;
    private long actionNumber;
    private long missingBodyCount;
    private long createdCount;
    private long unknownHistoryCount;

    // The events of the current pass whose prerequisite was claimed.
    private long busyCount;
    private long firstBusySeq;
    private long createdCountAtFirstBusy;

    /// @param modes returns the mode of an account
    /// @throws InboxException if `query` has no `since`, or a criterion other than `until`, `type` and `account`
    public Backfill(String groupName, EventQuery query, Function<String, Mode> modes) {
        boolean unsupported = Stream.of(
                        query.state(),
                        query.failing(),
                        query.cause(),
                        query.objectId(),
                        query.relatedId(),
                        query.group(),
                        query.observed(),
                        query.conflicting())
                .anyMatch(Objects::nonNull);
        if (unsupported || query.since() == null) {
            throw new InboxException(Reason.BACKFILL_QUERY);
        }
        this.groupName = groupName;
        this.query = query;
        this.modes = modes;
    }

    /// Returns what the backfill would do now.
    public BackfillResult preview(SqlSession session) throws SQLException {
        ClusterState cluster = ClusterState.read(session);
        selectEvents(session, cluster);
        return countEvents(session, cluster);
    }

    /// Records the backfill, and returns the number of its audit entry. Events that are received later are routed
    /// by their insert.
    public long start(SqlSession session, Operator operator) throws SQLException {
        BackfillResult expected = preview(session);
        missingBodyCount = expected.missingBodyCount();
        actionNumber = AdminLock.callWithLock(session, _ -> {
            int groupId = ClusterState.read(session).getGroupId(groupName);
            return ActionLog.startEntry(
                    session,
                    new ActionLog.Entry(operator, Action.Kind.BACKFILL, query.toString(), groupId),
                    expected.count());
        });
        return actionNumber;
    }

    /// Creates one batch of jobs after [#start]. Returns false if the backfill is finished.
    ///
    /// It cannot make a job wait for a claimed prerequisite, and does not wait for the attempt, which may be its
    /// caller. It passes over those events again for as long as it makes progress.
    public boolean processBatch(SqlSession session) throws SQLException {
        if (!remainingRange.isEmpty()) {
            // The search may be slow, so it runs without the lock.
            SeqRange window = findFirstWindow(session, remainingRange);
            List<Long> seqs = condition
                    .and("e.body IS NOT NULL")
                    .andInRange("e.seq", window)
                    .queryRows(
                            session,
                            "SELECT e.seq FROM cauril_event e WHERE %s ORDER BY e.seq LIMIT " + EventLoader.BATCH_SIZE,
                            SqlSession.LONG_COLUMN);
            if (!seqs.isEmpty()) {
                AdminLock.runWithLock(session, _ -> createJobs(session, seqs));
            }
            remainingRange =
                    remainingRange.keepAfter(seqs.size() < EventLoader.BATCH_SIZE ? window.last() : seqs.getLast());
            return true;
        }
        if (busyCount > 0 && createdCount > createdCountAtFirstBusy) {
            remainingRange = new SeqRange(firstBusySeq, remainingRange.last());
            busyCount = 0;
            return true;
        }
        ActionLog.finishEntry(session, actionNumber);
        return false;
    }

    /// Returns what has been done so far.
    public BackfillResult getResult() {
        return new BackfillResult(createdCount, missingBodyCount, unknownHistoryCount, busyCount);
    }

    private void createJobs(SqlSession session, List<Long> seqs) throws SQLException {
        JobRules rules = new JobRules(ClusterState.read(session), modes);
        // The group may have been deleted, or may have lost a type, since the start.
        Group group = rules.cluster().getGroup(groupName);
        JobWriter writer = new JobWriter(session, rules.cluster());
        List<Long> changedSeqs = new ArrayList<>();
        for (EventRow event : JobLocker.lockEvents(session, seqs)) {
            if (event.routed().containsGroup(group.id())
                    || !event.hasBody()
                    || !group.typeCodes().contains(TypeCodes.toCode(event.type()))
                    || !rules.matchesMode(event.account(), event.livemode())) {
                continue;
            }
            if (JobRules.findRootPrerequisite(event, group)
                    .filter(JobRow::claimed)
                    .isPresent()) {
                if (busyCount++ == 0) {
                    firstBusySeq = event.seq();
                    createdCountAtFirstBusy = createdCount;
                }
                continue;
            }
            writer.addJobs(event, List.of(group));
            changedSeqs.add(event.seq());
            if (event.routed().entries().stream()
                    .anyMatch(entry -> entry.generation() == RoutedGroups.DONE_BEFORE_MIGRATION)) {
                unknownHistoryCount++;
            }
        }
        writer.writeChanges();
        ActionLog.addEvents(session, actionNumber, changedSeqs);
        createdCount += changedSeqs.size();
    }

    /// An event that was skipped without any job is left out, because its replay routes it to every group.
    private void selectEvents(SqlSession session, ClusterState cluster) throws SQLException {
        Group group = cluster.getGroup(groupName);
        EventFinder finder = new EventFinder(session, cluster, query);
        remainingRange = EventFinder.getCursorRange(query)
                .intersect(finder.getTimeRange())
                .keepBefore(EventFinder.getCurrentCursor(session));
        condition = finder.getEventCondition()
                .and("e.routed NOT LIKE ?", RoutedGroups.formatLikePattern(group.id()))
                .and(createTypeCondition(group))
                .and("(NOT " + QueryConditions.UNOBSERVED_CONDITION
                        + " OR (SELECT count(*) FROM cauril_job w WHERE w.seq = e.seq) = 0)");
    }

    private BackfillResult countEvents(SqlSession session, ClusterState cluster) throws SQLException {
        JobRules rules = new JobRules(cluster, modes);
        List<Tally> tallies = new ArrayList<>();
        for (SeqRange range = remainingRange; !range.isEmpty(); ) {
            SeqRange window = findFirstWindow(session, range);
            tallies.addAll(queryTallies(session, window));
            range = range.keepAfter(window.last());
        }
        tallies.removeIf(tally -> !rules.matchesMode(tally.account(), tally.livemode()));
        return new BackfillResult(
                tallies.stream().mapToLong(Tally::bodyCount).sum(),
                tallies.stream()
                        .mapToLong(tally -> tally.eventCount() - tally.bodyCount())
                        .sum(),
                tallies.stream().mapToLong(Tally::unknownHistoryCount).sum(),
                0);
    }

    private List<Tally> queryTallies(SqlSession session, SeqRange window) throws SQLException {
        return condition
                .andInRange("e.seq", window)
                .queryRows(
                        session,
                        "SELECT e.account, e.livemode, count(*), sum(CASE WHEN e.body IS NULL THEN 0 ELSE 1 END),"
                                + " sum(CASE WHEN e.body IS NOT NULL AND e.routed LIKE '%%@"
                                + RoutedGroups.DONE_BEFORE_MIGRATION + ",%%' THEN 1 ELSE 0 END)"
                                + " FROM cauril_event e WHERE %s GROUP BY e.account, e.livemode",
                        row -> new Tally(
                                row.getString(1), row.getBoolean(2), row.getLong(3), row.getLong(4), row.getLong(5)));
    }

    /// Returns the part of `range` that starts at its first event and has at most [#WINDOW_SIZE] values, or `range`
    /// if it has no event.
    private static SeqRange findFirstWindow(SqlSession session, SeqRange range) throws SQLException {
        return session.queryFirstRow(
                        "SELECT seq FROM cauril_event WHERE seq >= ? AND seq <= ? ORDER BY seq LIMIT 1",
                        SqlSession.LONG_COLUMN,
                        range.first(),
                        range.last())
                .map(firstSeq -> new SeqRange(firstSeq, Math.min(range.last(), firstSeq + WINDOW_SIZE - 1)))
                .orElse(range);
    }

    /// Lists the types that `group` observes or, if it observes the undocumented types, the others.
    private static SqlCondition createTypeCondition(Group group) {
        boolean observesUnknown = group.typeCodes().contains(TypeCodes.UNKNOWN);
        // No type is empty. That element keeps the list from being empty.
        List<String> types = Stream.concat(
                        Stream.of(""),
                        IntStream.range(0, TypeCodes.COUNT)
                                .filter(code -> group.typeCodes().contains(code) != observesUnknown)
                                .mapToObj(TypeCodes::findType)
                                .flatMap(Optional::stream))
                .toList();
        return SqlCondition.of((observesUnknown ? "NOT " : "") + "(concat(e.type, '') IN (?...))", types);
    }
}
