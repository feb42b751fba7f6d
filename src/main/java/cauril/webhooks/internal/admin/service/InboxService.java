package cauril.webhooks.internal.admin.service;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.BackfillResult;
import cauril.webhooks.inbox.BulkPreview;
import cauril.webhooks.inbox.EventDetails;
import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.EventSummary;
import cauril.webhooks.inbox.EventTarget;
import cauril.webhooks.inbox.FailureCause;
import cauril.webhooks.inbox.GroupStatus;
import cauril.webhooks.inbox.ImportResult;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.inbox.InboxStats;
import cauril.webhooks.inbox.Page;
import cauril.webhooks.inbox.Pause;
import cauril.webhooks.inbox.WebhookInbox;
import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.store.command.ActionLog;
import cauril.webhooks.internal.store.command.Backfill;
import cauril.webhooks.internal.store.command.BulkCommand;
import cauril.webhooks.internal.store.command.GroupDeletion;
import cauril.webhooks.internal.store.command.IdImport;
import cauril.webhooks.internal.store.command.JobCommands;
import cauril.webhooks.internal.store.command.PauseCommands;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.Operator;
import cauril.webhooks.internal.store.report.EventDetailsQuery;
import cauril.webhooks.internal.store.report.FailureCauseQuery;
import cauril.webhooks.internal.store.report.GroupAvailability;
import cauril.webhooks.internal.store.report.GroupStatusQuery;
import cauril.webhooks.internal.store.report.StatsQuery;
import cauril.webhooks.internal.store.report.ThroughputCounts;
import cauril.webhooks.internal.store.search.BodyStore;
import cauril.webhooks.internal.store.search.ClusterState;
import cauril.webhooks.internal.store.search.EventFinder;
import cauril.webhooks.internal.store.search.EventSegments;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The one service behind the Java API, the HTTP API and the console. The methods that [WebhookInbox] lacks serve
/// only the presentation in the latter two.
public final class InboxService implements WebhookInbox {
    /// The size of a page of the audit log.
    public static final int ACTION_PAGE_SIZE = 50;

    @FunctionalInterface
    private interface EventCommand {
        void run(JobCommands commands, SqlSession session, long seq) throws SQLException;
    }

    private final InboxDatabase database;
    private final EventResolver resolver;
    private final Supplier<Operator> operator;

    /// Creates a service that calls `operator` on the caller's thread, once for each command.
    public InboxService(InboxDatabase database, Supplier<Operator> operator) {
        this.database = database;
        this.resolver = new EventResolver(database);
        this.operator = operator;
    }

    @Override
    public Optional<EventDetails> findEvent(String id) {
        return findEvent(EventTarget.of(id));
    }

    @Override
    public Optional<EventDetails> findEvent(String account, String id) {
        return findEvent(EventTarget.of(id).withAccount(account));
    }

    /// Like `findEvent`, but fails with `NO_SUCH_EVENT`.
    public EventDetails getEvent(EventTarget target) {
        return database.runQuery(resolver.bindEvent(target, EventDetailsQuery::getDetails));
    }

    /// Returns the events with `id` in all accounts.
    public List<EventSummary> findEventsById(String id) {
        return database.runQuery(session -> resolver.findSummaries(session, id));
    }

    @Override
    public Page<EventSummary> findEvents(EventQuery query) {
        resolver.validateAccount(query.account());
        return database.runQuery(session -> EventFinder.findPage(session, query));
    }

    /// Returns the cursor of the page before the one that `query` selects, or empty on the first page.
    public Optional<Long> findNewerCursor(EventQuery query) {
        return database.runQuery(session -> EventFinder.findNewerCursor(session, query));
    }

    /// Returns at most [EventFinder#MAX_COUNT] + 1.
    public long countEvents(EventQuery query) {
        return database.runQuery(session -> EventFinder.countEvents(session, query));
    }

    /// Unlike [#getStats()], it reads no job.
    public long countAllEvents() {
        return database.runQuery(EventSegments::countAllEvents);
    }

    /// Returns a cursor that excludes the events that are received after this call.
    public long getCurrentCursor() {
        return database.runQuery(EventFinder::getCurrentCursor);
    }

    @Override
    public byte[] getBody(EventTarget target) {
        return database.runQuery(resolver.bindEvent(target, BodyStore::findBody))
                .orElseThrow(() -> new InboxException(Reason.NO_BODY));
    }

    @Override
    public InboxStats getStats() {
        return database.runCachedQuery(caches -> caches.stats, StatsQuery::getStats);
    }

    @Override
    public List<GroupStatus> getGroups() {
        return List.copyOf(database.runCachedQuery(caches -> caches.groups, GroupStatusQuery::getGroups));
    }

    public List<GroupAvailability> getGroupAvailability() {
        return database.runCachedQuery(caches -> caches.groupAvailability, GroupStatusQuery::getAvailability);
    }

    /// Returns the names of the configured accounts.
    public List<String> getAccounts() {
        return database.getNode().accounts().listNames();
    }

    /// Returns the numbers of events of each account that is configured or has events, sorted by name.
    public Map<String, Map<EventState, Long>> getAccountCounts() {
        Map<String, Map<EventState, Long>> counts = new TreeMap<>();
        List<String> storedAccounts = database.runQuery(EventSegments::findAccounts);
        if (storedAccounts.size() == 1) {
            // The query by account reads every unfinished event, so it is slow for a large backlog.
            counts.put(storedAccounts.getFirst(), getStats().countByState());
        } else {
            counts.putAll(database.runCachedQuery(caches -> caches.accountCounts, StatsQuery::getAccountCounts));
        }
        getAccounts().forEach(account -> counts.putIfAbsent(account, Map.of()));
        return counts;
    }

    @Override
    public List<FailureCause> getFailureCauses() {
        return List.copyOf(database.runCachedQuery(
                caches -> caches.causes, session -> FailureCauseQuery.findCauses(session, null)));
    }

    @Override
    public List<FailureCause> getFailureCauses(String group) {
        Objects.requireNonNull(group, "group");
        return List.copyOf(database.runQuery(session -> FailureCauseQuery.findCauses(session, group)));
    }

    public Map<Instant, ThroughputCounts> getThroughput(Duration interval, int intervalCount) {
        return database.runQuery(session -> ThroughputCounts.queryRecentIntervals(session, interval, intervalCount));
    }

    @Override
    public Page<Action> findActions(long cursor) {
        return database.runQuery(session -> ActionLog.findPage(session, cursor, ACTION_PAGE_SIZE));
    }

    /// Returns the commands that `event` accepts now.
    public Set<JobCommands.AllowedCommand> findAllowedCommands(EventSummary event) {
        return database.runQuery(session -> JobCommands.findAllowedCommands(session, event.seq(), getModes()));
    }

    @Override
    public EventDetails replayEvent(EventTarget target) {
        return runEventCommand(target, (commands, session, seq) -> commands.replayEvent(session, seq, target, false));
    }

    @Override
    public EventDetails forceReplayEvent(EventTarget target) {
        return runEventCommand(target, (commands, session, seq) -> commands.replayEvent(session, seq, target, true));
    }

    @Override
    public EventDetails dismissEvent(EventTarget target) {
        return runEventCommand(target, (commands, session, seq) -> commands.dismissEvent(session, seq, target));
    }

    @Override
    public EventDetails eraseBody(EventTarget target) {
        return runEventCommand(target, (commands, session, seq) -> commands.eraseBody(session, seq, target));
    }

    @Override
    public BulkPreview previewReplay(EventQuery query) {
        return database.runQuery(createBulkCommand(Action.Kind.REPLAY_ALL, query)::preview);
    }

    @Override
    public long replayEvents(EventQuery query) {
        return runBulkCommand(Action.Kind.REPLAY_ALL, query, null);
    }

    @Override
    public long replayEvents(EventQuery query, String version) {
        return runBulkCommand(Action.Kind.REPLAY_ALL, query, Objects.requireNonNull(version, "version"));
    }

    @Override
    public BulkPreview previewDismiss(EventQuery query) {
        return database.runQuery(createBulkCommand(Action.Kind.DISMISS_ALL, query)::preview);
    }

    @Override
    public long dismissEvents(EventQuery query) {
        return runBulkCommand(Action.Kind.DISMISS_ALL, query, null);
    }

    @Override
    public long dismissEvents(EventQuery query, String version) {
        return runBulkCommand(Action.Kind.DISMISS_ALL, query, Objects.requireNonNull(version, "version"));
    }

    /// Unlike [InboxStats#pauses()], the result is not cached.
    public List<Pause> getPauses() {
        return database.runQuery(session -> ClusterState.read(session).pauses());
    }

    /// Returns the pauses, with exact names, that [#pauseProcessing(Pause)] would add, and changes nothing.
    public List<Pause> resolvePause(Pause pause) {
        return database.runQuery(session -> PauseCommands.resolvePause(session, pause));
    }

    @Override
    public List<Pause> pauseProcessing(Pause pause) {
        Operator caller = operator.get();
        return database.runCommand(session -> PauseCommands.pauseProcessing(session, pause, caller));
    }

    @Override
    public List<Pause> resumeProcessing(Pause pause) {
        return resumeProcessing(pause, null);
    }

    /// Fails with `CHANGED` unless `version` is null or the [#computePauseVersion] of the active pauses.
    public List<Pause> resumeProcessing(Pause pause, @Nullable String version) {
        Operator caller = operator.get();
        return database.runCommand(session -> PauseCommands.resumeProcessing(session, pause, caller, version));
    }

    public static String computePauseVersion(List<Pause> pauses) {
        return PauseCommands.computeVersion(pauses);
    }

    @Override
    public BackfillResult previewBackfill(String group, EventQuery query) {
        return database.runQuery(createBackfill(group, query)::preview);
    }

    @Override
    public BackfillResult backfillGroup(String group, EventQuery query) {
        Backfill backfill = beginBackfill(group, query);
        database.runBatches(backfill::processBatch);
        return backfill.getResult();
    }

    /// Returns as soon as the backfill is in the audit log, whose entry shows its progress.
    public void startBackfill(String group, EventQuery query) {
        database.startBatches(beginBackfill(group, query)::processBatch);
    }

    @Override
    public void deleteGroup(String group) {
        Operator caller = operator.get();
        SqlSession.SqlConsumer command = session -> GroupDeletion.deleteGroup(session, group, caller);
        database.runCommand(command.toFunction());
    }

    @Override
    public ImportResult importProcessedIds(String account, Stream<String> ids) {
        resolver.validateAccount(Objects.requireNonNull(account, "account"));
        IdImport idImport = new IdImport(account, operator.get(), ids.iterator());
        SqlSession.SqlConsumer command = idImport::storeBatch;
        while (idImport.readBatch()) {
            database.runQuery(command.toFunction());
        }
        return idImport.getResult();
    }

    private Optional<EventDetails> findEvent(EventTarget target) {
        resolver.validateAccount(target.account());
        return database.runQuery(session -> {
            Optional<Long> seq = resolver.findSeq(session, target);
            return seq.isEmpty() ? Optional.empty() : Optional.of(EventDetailsQuery.getDetails(session, seq.get()));
        });
    }

    private EventDetails runEventCommand(EventTarget target, EventCommand command) {
        JobCommands commands = new JobCommands(getModes(), operator.get());
        return database.runCommand(resolver.bindEvent(target, (session, seq) -> {
            command.run(commands, session, seq);
            return EventDetailsQuery.getDetails(session, seq);
        }));
    }

    private BulkCommand createBulkCommand(Action.Kind kind, EventQuery query) {
        resolver.validateAccount(query.account());
        return new BulkCommand(kind, query, getModes());
    }

    /// Runs `REPLAY_ALL` or `DISMISS_ALL`, with `version` as its precondition unless it is null.
    public long runBulkCommand(Action.Kind kind, EventQuery query, @Nullable String version) {
        BulkCommand command = createBulkCommand(kind, query);
        Operator caller = operator.get();
        database.runCommand(session -> command.start(session, caller, version));
        database.runBatches(command::processBatch);
        return command.getResult();
    }

    private Backfill createBackfill(String group, EventQuery query) {
        resolver.validateAccount(query.account());
        return new Backfill(group, query, getModes());
    }

    private Backfill beginBackfill(String group, EventQuery query) {
        Backfill backfill = createBackfill(group, query);
        Operator caller = operator.get();
        database.runCommand(session -> backfill.start(session, caller));
        return backfill;
    }

    private Function<String, Mode> getModes() {
        return database.getNode().accounts()::getMode;
    }
}
