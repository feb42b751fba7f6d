package cauril.webhooks.internal.store.command;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.BulkPreview;
import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.Operator;
import cauril.webhooks.internal.store.search.ClusterState;
import cauril.webhooks.internal.store.search.EventFinder;
import cauril.webhooks.internal.store.search.EventLoader;
import cauril.webhooks.internal.store.search.EventRow;
import cauril.webhooks.internal.store.search.EventSummaries;
import cauril.webhooks.internal.store.search.JobRow;
import cauril.webhooks.internal.store.search.SeqRange;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// One replay or dismissal of the events that match a query, oldest first, in short transactions.
///
/// [#start] selects the events, so each is changed at most once, and none that matches only later. Only the jobs
/// that match the query change: `state=dead` does not replay a dismissed job of an event that also has a dead one.
public final class BulkCommand {
    private static final int SAMPLE_COUNT = 3;
    private static final Pattern VERSION_PATTERN = Pattern.compile("(\\d{1,18})\\.(\\d{1,18})\\..*");

    /// The events to which the command applies.
    ///
    /// @param seqs in ascending order. It includes the running events, so that it is stable while jobs are retried.
    /// @param changeableCount the number of those events that are not running
    @SuppressWarnings("ArrayRecordComponent") // A list would need three times the memory.
    private record Selection(long[] seqs, long changeableCount) {}

    private final Action.Kind kind;
    private final EventQuery query;
    private final Function<String, Mode> modes;

    private long[] selectedSeqs = {};
    private int nextIndex;
    private long actionNumber;
    private long maxChangedCount = Long.MAX_VALUE;
    private long changedCount;

    /// @param kind `REPLAY_ALL` or `DISMISS_ALL`
    /// @param modes returns the mode of an account
    /// @throws InboxException unless [#isAllowed]
    public BulkCommand(Action.Kind kind, EventQuery query, Function<String, Mode> modes) {
        if (!isAllowed(kind, query)) {
            throw new InboxException(kind == Action.Kind.REPLAY_ALL ? Reason.REPLAY_STATE : Reason.DISMISS_STATE);
        }
        this.kind = kind;
        this.query = query;
        this.modes = modes;
    }

    /// Whether `query` has a state to which the bulk command `kind` applies.
    public static boolean isAllowed(Action.Kind kind, EventQuery query) {
        EventState state = query.state();
        return kind == Action.Kind.REPLAY_ALL
                ? state != null && state != EventState.DONE
                : state == EventState.DEAD || state == EventState.PENDING;
    }

    /// Returns what the command would change now.
    public BulkPreview preview(SqlSession session) throws SQLException {
        long lastActionNumber = ActionLog.getLastNumber(session);
        long endSeq = EventFinder.getCurrentCursor(session);
        ClusterState cluster = ClusterState.read(session);
        Selection selection = selectEvents(session, cluster, endSeq);
        List<Long> sampleSeqs =
                Arrays.stream(selection.seqs()).limit(SAMPLE_COUNT).boxed().toList();
        return new BulkPreview(
                selection.changeableCount(),
                formatVersion(endSeq, selection.changeableCount(), hashSeqs(selection.seqs()), lastActionNumber),
                EventSummaries.loadSummaries(session, cluster, sampleSeqs));
    }

    /// Selects the events, records the command, and returns the number of its audit entry.
    ///
    /// @param version from [#preview]. The command then changes only the events that were selected there, and at
    ///     most as many as were counted. It fails with `CHANGED` if that selection differs now, or if another
    ///     command has started since.
    public long start(SqlSession session, Operator operator, @Nullable String version) throws SQLException {
        Matcher versionParts = VERSION_PATTERN.matcher(Objects.requireNonNullElse(version, ""));
        boolean hasVersion = versionParts.matches();
        long endSeq = hasVersion ? Long.parseLong(versionParts.group(1)) : EventFinder.getCurrentCursor(session);
        maxChangedCount = hasVersion ? Long.parseLong(versionParts.group(2)) : Long.MAX_VALUE;

        // The selection may take seconds, so it runs without the lock. Each batch checks its events again.
        ClusterState cluster = ClusterState.read(session);
        Selection selection = selectEvents(session, cluster, endSeq);
        UUID seqsHash = hashSeqs(selection.seqs());
        ActionLog.Entry entry =
                new ActionLog.Entry(operator, kind, query.toString(), cluster.getGroupId(query.group()));
        actionNumber = AdminLock.callWithLock(session, _ -> {
            Versions.verifyVersion(
                    version, formatVersion(endSeq, maxChangedCount, seqsHash, ActionLog.getLastNumber(session)));
            return ActionLog.startEntry(session, entry, Math.min(selection.changeableCount(), maxChangedCount));
        });
        selectedSeqs = selection.seqs();
        return actionNumber;
    }

    /// Changes one batch after [#start]. Returns false if the command is finished.
    public boolean processBatch(SqlSession session) throws SQLException {
        int endIndex = Math.min(selectedSeqs.length, nextIndex + EventLoader.BATCH_SIZE);
        List<Long> seqs =
                Arrays.stream(selectedSeqs, nextIndex, endIndex).boxed().toList();
        boolean lastBatch = endIndex == selectedSeqs.length;
        changedCount += AdminLock.callWithLock(session, _ -> {
            if (lastBatch) {
                ActionLog.finishEntry(session, actionNumber);
            }
            return seqs.isEmpty() ? 0 : changeEvents(session, seqs);
        });
        nextIndex = endIndex;
        return !lastBatch;
    }

    /// Returns the number of events that have been changed.
    public long getResult() {
        return changedCount;
    }

    private int changeEvents(SqlSession session, List<Long> seqs) throws SQLException {
        JobRules rules = new JobRules(ClusterState.read(session), modes);
        int groupId = rules.cluster().getGroupId(query.group());
        JobWriter writer = new JobWriter(session, rules.cluster());
        List<Long> changedSeqs = new ArrayList<>();
        for (EventRow event : JobLocker.lockEvents(session, seqs)) {
            if (changedCount + changedSeqs.size() < maxChangedCount
                    && decide(rules, event, groupId) instanceof JobRules.Change change) {
                writer.addChange(event, change);
                changedSeqs.add(event.seq());
            }
        }
        writer.writeChanges();
        ActionLog.addEvents(session, actionNumber, changedSeqs);
        return changedSeqs.size();
    }

    private Selection selectEvents(SqlSession session, ClusterState cluster, long endSeq) throws SQLException {
        JobRules rules = new JobRules(cluster, modes);
        int groupId = cluster.getGroupId(query.group());
        EventFinder finder = new EventFinder(session, cluster, query);
        LongStream.Builder seqs = LongStream.builder();
        long changeableCount = 0;
        SeqRange range = EventFinder.getCursorRange(query).keepBefore(endSeq);
        while (true) {
            List<Long> candidateSeqs = finder.findSeqs(range, SeqRange.Order.OLDEST_FIRST, EventFinder.MAX_COUNT);
            for (EventRow event : EventLoader.loadEvents(session, candidateSeqs)) {
                EventRow releasedEvent = event.withJobs(
                        event.jobs().stream().map(job -> job.withClaimed(false)).toList());
                if (decide(rules, releasedEvent, groupId) instanceof JobRules.Change) {
                    seqs.add(event.seq());
                    changeableCount += decide(rules, event, groupId) instanceof JobRules.Change ? 1 : 0;
                }
            }
            if (candidateSeqs.size() < EventFinder.MAX_COUNT) {
                return new Selection(seqs.build().toArray(), changeableCount);
            }
            range = range.keepAfter(candidateSeqs.getLast());
        }
    }

    private JobRules.Decision decide(JobRules rules, EventRow event, int groupId) {
        Boolean failing = query.failing();
        List<JobRow> matchingJobs = event.jobs().stream()
                .filter(job -> groupId == Group.NO_ID || job.groupId() == groupId)
                .filter(job -> job.state() == query.state())
                .filter(job -> failing == null || job.isFailing() == failing)
                .filter(job -> query.cause() == null || query.cause().equals(job.cause()))
                .toList();
        return kind == Action.Kind.REPLAY_ALL
                ? rules.decideReplay(event, matchingJobs)
                : rules.decideDismissal(matchingJobs);
    }

    private String formatVersion(long endSeq, long eventCount, UUID seqsHash, long lastActionNumber) {
        return endSeq + "." + eventCount + "."
                + Versions.computeVersion(kind, query, eventCount, seqsHash, lastActionNumber);
    }

    private static UUID hashSeqs(long[] seqs) {
        ByteBuffer buffer = ByteBuffer.allocate(seqs.length * Long.BYTES);
        buffer.asLongBuffer().put(seqs);
        return UUID.nameUUIDFromBytes(buffer.array());
    }
}
