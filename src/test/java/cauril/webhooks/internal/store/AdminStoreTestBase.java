package cauril.webhooks.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.EventDetails;
import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.EventSummary;
import cauril.webhooks.inbox.EventTarget;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.inbox.Job;
import cauril.webhooks.inbox.Page;
import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.config.SchemaPolicy;
import cauril.webhooks.internal.routing.ApplicationDeclaration;
import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredGroup;
import cauril.webhooks.internal.routing.ApplicationDeclaration.DeclaredObserver;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.RoutedGroups;
import cauril.webhooks.internal.routing.RoutingTable;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.command.ActionLog;
import cauril.webhooks.internal.store.command.JobCommands;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.connection.DedicatedConnection;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.NodeIdentity;
import cauril.webhooks.internal.store.model.Operator;
import cauril.webhooks.internal.store.queue.NodeRegistry;
import cauril.webhooks.internal.store.registry.GroupRegistry;
import cauril.webhooks.internal.store.registry.GroupStore;
import cauril.webhooks.internal.store.report.EventDetailsQuery;
import cauril.webhooks.internal.store.search.EventFinder;
import cauril.webhooks.internal.text.ExternalName;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/// Gives each test a new database with one live node, and inserts events with SQL.
///
/// The groups are `default` and `analytics` for all types, and `receipts` (after `default`) and `mail` (after
/// `receipts`) for `payment.succeeded`. Events are numbered from 1, and event `n` has `seq = 3 * n`, because real
/// sequence numbers have gaps.
public abstract class AdminStoreTestBase {
    protected static final Operator OPERATOR = new Operator("ana", false);
    protected static final Function<String, Mode> MODES = account -> account.equals("sandbox") ? Mode.TEST : Mode.LIVE;
    protected static final EventQuery ALL = EventQuery.all();
    protected static final EventTarget ALL_JOBS = EventTarget.of("unused");

    private static final String TYPE = "payment.succeeded";

    protected final TestDatabase testDatabase = DatabaseType.getSelected().createDatabase();
    protected final Database database = new Database(testDatabase.createDataSource());
    protected final JobCommands commands = new JobCommands(MODES, OPERATOR);

    /// The number of events inserted so far, which is also the number of the last one.
    protected int eventCount;

    private final Instant startTime = Instant.now().minus(Duration.ofDays(10)).truncatedTo(ChronoUnit.SECONDS);
    private final DedicatedConnection connection = new DedicatedConnection(database);
    private RoutingTable routingTable;

    @BeforeEach
    protected void initializeDatabase() throws SQLException {
        database.initialize(SchemaPolicy.MIGRATE);
        Set<Integer> allTypes = IntStream.range(0, TypeCodes.COUNT).boxed().collect(Collectors.toSet());
        List<DeclaredGroup> groups = List.of(
                new DeclaredGroup("default", null, true, 1),
                new DeclaredGroup("analytics", null, true, 1),
                new DeclaredGroup("receipts", "default", true, 1),
                new DeclaredGroup("mail", "receipts", true, 1));
        List<DeclaredObserver> observers = groups.stream()
                .map(group -> new DeclaredObserver(
                        "shop.Observers." + group.name() + "(CaurilEvent)",
                        group.name(),
                        group.after() == null ? allTypes : Set.of(TypeCodes.toCode(TYPE))))
                .toList();
        NodeIdentity identity = new NodeIdentity("test");
        GroupRegistry registry = new GroupRegistry(
                identity, new ApplicationDeclaration("default", true, groups, observers, true, false));
        runWithSession(session -> {
            registry.registerNode(session, new NodeRegistry(identity)::registerNode);
            session.executeUpdate("UPDATE cauril_node SET heartbeat = heartbeat + 3600000");
        });
        routingTable = callWithSession(GroupStore::readRoutingTable);
    }

    @AfterEach
    protected void closeDatabase() {
        connection.close();
        testDatabase.closeFiles();
    }

    protected <T> T callWithSession(SqlSession.SqlFunction<T> action) {
        return Unchecked.get(() -> connection.callWithSession(action));
    }

    protected void runWithSession(SqlSession.SqlConsumer action) {
        callWithSession(action.toFunction());
    }

    /// Calls `processBatch` until it returns false.
    protected void runBatches(SqlSession.SqlFunction<Boolean> processBatch) {
        for (int batchCount = 1; callWithSession(processBatch); batchCount++) {
            assertThat(batchCount).isLessThan(20);
        }
    }

    protected void assertRejected(Reason expectedReason, SqlSession.SqlConsumer command) {
        ThrowingCallable call = () -> connection.callWithSession(command.toFunction());
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        InboxException.class, e -> assertThat(e.getReason()).isEqualTo(expectedReason));
    }

    protected static long toSeq(int eventNumber) {
        return 3L * eventNumber;
    }

    protected int getGroupId(String groupName) {
        return routingTable.findGroup(groupName).orElseThrow().id();
    }

    /// Events are received 20 s apart, starting 10 days ago.
    protected Instant getReceiptTime(int eventNumber) {
        return startTime.plusSeconds(20L * eventNumber);
    }

    protected EventDetails getDetails(int eventNumber) {
        return callWithSession(session -> EventDetailsQuery.getDetails(session, toSeq(eventNumber)));
    }

    /// Describes an event's jobs in the form that [#insertEvents(String...)] takes, sorted by group.
    protected String describeJobs(int eventNumber) {
        return getDetails(eventNumber).jobs().stream()
                .map(job -> job.group() + "=" + describeState(job))
                .sorted()
                .collect(Collectors.joining(" "));
    }

    /// Returns the numbers of the events that match `query`. Reads pages of 3, and asserts that the count is the
    /// same.
    protected List<Integer> findEventNumbers(EventQuery query) {
        return callWithSession(session -> {
            List<Integer> eventNumbers = new ArrayList<>();
            Long cursor = Long.MAX_VALUE;
            while (cursor != null) {
                Page<EventSummary> page =
                        EventFinder.findPage(session, query.withLimit(3).withCursor(cursor));
                page.items().forEach(event -> eventNumbers.add((int) event.seq() / 3));
                cursor = page.nextCursor();
            }
            assertThat(EventFinder.countEvents(session, query))
                    .as("count of " + query)
                    .isEqualTo(eventNumbers.size());
            return eventNumbers;
        });
    }

    protected long countEvents(EventQuery query) {
        return callWithSession(session -> EventFinder.countEvents(session, query));
    }

    protected Action getLastAction() {
        return callWithSession(session -> ActionLog.findPage(session, Long.MAX_VALUE, 1))
                .items()
                .getFirst();
    }

    protected void setBody(int eventNumber, String body) {
        runWithSession(session -> session.executeUpdate(
                "UPDATE cauril_event SET body = ? WHERE seq = ?", body.getBytes(UTF_8), toSeq(eventNumber)));
    }

    /// Runs `sql` in a transaction that stays open until the result is closed, like that of an attempt.
    protected AutoCloseable holdRowLocks(String sql) throws SQLException {
        Connection attemptConnection = testDatabase.createDataSource().getConnection();
        attemptConnection.setAutoCommit(false);
        try (Statement statement = attemptConnection.createStatement()) {
            statement.execute(sql);
        }
        return () -> {
            try (attemptConnection) {
                attemptConnection.rollback();
            }
        };
    }

    protected void insertEvents(int count, String jobs) {
        insertEvents(Collections.nCopies(count, jobs).toArray(String[]::new));
    }

    /// Inserts one event for each description, such as `default=dead receipts=waiting`. Besides the states there
    /// are `failing`, `running` and `waiting`. A job waits if the group that its `after` names has a job that is
    /// not done. A failing, dead or dismissed job has one failed attempt with an error text.
    protected void insertEvents(String... descriptions) {
        Map<String, List<String>> rowsByTable = new LinkedHashMap<>();
        for (String description : descriptions) {
            addEventRows(++eventCount, description, rowsByTable);
        }
        runWithSession(session -> session.runInTransaction(_ -> {
            for (Map.Entry<String, List<String>> table : rowsByTable.entrySet()) {
                session.executeStatement(
                        "INSERT INTO " + table.getKey() + " VALUES " + String.join(",", table.getValue()));
            }
            session.executeUpdate(
                    "UPDATE cauril_event SET body = ? WHERE seq > ?",
                    "{}".getBytes(UTF_8),
                    toSeq(eventCount - descriptions.length));
        }));
    }

    private void addEventRows(int eventNumber, String description, Map<String, List<String>> rowsByTable) {
        long seq = toSeq(eventNumber);
        long receivedMillis = getReceiptTime(eventNumber).toEpochMilli();
        Map<Integer, String> statesByGroupId = Stream.of(description.split(" ", -1))
                .filter(job -> !job.isEmpty())
                .map(job -> job.split("=", 2))
                .collect(Collectors.toMap(job -> getGroupId(job[0]), job -> job[1]));
        RoutedGroups routed = new RoutedGroups(statesByGroupId.keySet().stream()
                .map(groupId -> new RoutedGroups.Entry(groupId, routingTable.getGeneration()))
                .toList());
        addRow(
                rowsByTable,
                "cauril_event (seq, object_key, received, digest, livemode, id, type, routed)",
                seq,
                seq,
                receivedMillis,
                0,
                true,
                "evt_" + eventNumber,
                TYPE,
                routed.toText());
        statesByGroupId.values().removeIf("done"::equals);
        statesByGroupId.forEach((groupId, state) -> {
            int afterId = routingTable.findGroup(groupId).orElseThrow().afterId();
            boolean waiting = statesByGroupId.containsKey(afterId);
            boolean pending =
                    List.of("pending", "failing", "running", "waiting").contains(state);
            int failureCount =
                    !waiting && List.of("failing", "dead", "dismissed").contains(state) ? 1 : 0;
            addRow(
                    rowsByTable,
                    "cauril_job (seq, group_id, type_code, object_key, place, state, due, after_id, node, attempts, failures, cause)",
                    seq,
                    groupId,
                    TypeCodes.toCode(TYPE),
                    Group.convertObjectKey(seq, groupId),
                    0,
                    pending ? "pending" : state,
                    pending && !waiting ? receivedMillis : null,
                    waiting ? afterId : 0,
                    state.equals("running") ? 7 : 0,
                    failureCount,
                    failureCount,
                    failureCount > 0 ? "IOException" : null);
            if (failureCount > 0) {
                addRow(
                        rowsByTable,
                        "cauril_attempt (seq, group_id, started, millis, n, outcome, node, cause, error)",
                        seq,
                        groupId,
                        receivedMillis,
                        1,
                        1,
                        "failed",
                        "a",
                        "IOException",
                        "card 4242\nat Shop");
            }
        });
    }

    private static void addRow(Map<String, List<String>> rowsByTable, String table, Object... values) {
        rowsByTable
                .computeIfAbsent(table, _ -> new ArrayList<>())
                .add(Stream.of(values)
                        .map(value -> value instanceof String ? "'" + value + "'" : String.valueOf(value))
                        .collect(Collectors.joining(",", "(", ")")));
    }

    private static String describeState(Job job) {
        if (job.running() || job.failing()) {
            return job.running() ? "running" : "failing";
        }
        return job.waitReason() == Job.WaitReason.PREREQUISITE ? "waiting" : ExternalName.format(job.state());
    }
}
