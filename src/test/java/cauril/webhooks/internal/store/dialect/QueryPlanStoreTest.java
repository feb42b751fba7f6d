package cauril.webhooks.internal.store.dialect;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.internal.store.StoreFixture.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.EventTarget;
import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.TestClaims;
import cauril.webhooks.internal.store.command.JobCommands;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.DueCursor;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.model.LockResult;
import cauril.webhooks.internal.store.model.Operator;
import cauril.webhooks.internal.store.queue.JobSchedule;
import cauril.webhooks.internal.store.search.EventFinder;
import cauril.webhooks.internal.store.search.EventLoader;
import cauril.webhooks.internal.telemetry.AttemptOutcome;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// PostgreSQL's statistics describe an almost empty queue, and a backlog was inserted afterward. No operation may
/// scan that backlog.
@EnabledIfSystemProperty(named = "db", matches = "postgresql")
class QueryPlanStoreTest {
    private static final int ANALYZED_EVENT_COUNT = 100;
    private static final int BACKLOG_EVENT_COUNT = 20_000;
    private static final JobType JOB_TYPE = new JobType(Group.DEFAULT_ID, TypeCodes.toCode("payment.created"));

    /// The last digit of `seq` determines the state: 0 is done, 2 dead, 3 skipped, 4 awaits a retry, and the rest
    /// are due.
    private static final String INSERT_EVENTS_SQL = """
            WITH new_events AS (
                INSERT INTO cauril_event (id, type, object_id, object_key, livemode, created, received, digest, body)
                SELECT 'evt_' || gen_random_uuid(), 'payment.created', 'pay_' || n, n, TRUE, n, n, 0, '{}'
                FROM generate_series(1, %d) n RETURNING seq, object_key)
            INSERT INTO cauril_job (type_code, seq, object_key, place, state, due, failures)
            SELECT 1, seq, object_key, seq, CASE digit WHEN 2 THEN 'dead' WHEN 3 THEN 'skipped' ELSE 'pending' END,
                   CASE WHEN digit = 4 THEN 9e15 WHEN digit NOT IN (2, 3) THEN seq END, (digit IN (2, 4))::INTEGER
            FROM new_events, mod(seq, 10) digit WHERE digit > 0 ORDER BY 6""";

    @FunctionalInterface
    private interface StoreOperation {
        void runOn(StoreFixture node) throws SQLException;
    }

    private final TestDatabase testDatabase = DatabaseType.POSTGRESQL.createDatabase();
    private final SoftAssertions softly = new SoftAssertions();

    @ParameterizedTest
    @CsvSource({"0, due", "0, object", "0, pkey", "20, due"})
    void eachOperationReadsFewRows(int maxJobSeqAtLastVacuum, String bloatedIndex) throws SQLException {
        new StoreFixture(testDatabase).close();
        testDatabase.executeStatements(
                "ALTER TABLE cauril_job SET (autovacuum_enabled = false)",
                "ALTER TABLE cauril_event SET (autovacuum_enabled = false)",
                INSERT_EVENTS_SQL.formatted(ANALYZED_EVENT_COUNT),
                "DELETE FROM cauril_job WHERE seq > " + maxJobSeqAtLastVacuum,
                "VACUUM ANALYZE",
                // If the statistics show all indexes as empty, the planner chooses by tree height.
                "ALTER INDEX cauril_job_" + bloatedIndex + " SET (fillfactor = 10)",
                INSERT_EVENTS_SQL.formatted(BACKLOG_EVENT_COUNT));
        JobCommands commands = new JobCommands(_ -> Mode.ANY, new Operator("test", false));

        assertReadsFewRows("store and complete", node -> {
            IncomingEvent event = createPaymentEvent("a", "a", 1);
            StoreFixture.Attempt attempt = node.beginAttempt(node.storeAndClaim(event));
            assertThat(attempt.isStale(event)).isFalse();
            attempt.callInTransaction(_ -> attempt.guard.claimNextJob(node.identity, Set.of(JOB_TYPE)));
            attempt.commit();
        });
        assertReadsFewRows("store duplicate", node -> node.storeEvents(createPaymentEvent("a", "a", 1)));
        assertReadsFewRows("claim from backlog", node -> {
            node.hasCapacity = false;
            node.storeEvents(createPaymentEvent("b", "b", 1));
            assertThat(node.claimJobs(createPaymentEvent("b", "b", 1))).hasSize(1);
        });
        assertReadsFewRows("release after failure", node -> {
            ClaimHandle claimHandle =
                    node.storeAndClaim(createPaymentEvent("c", "c", 1)).getClaimHandle();
            node.runWithSession(session -> node.jobQueue.markAttemptStarted(session, claimHandle));
            node.runWithSession(session -> node.jobQueue.terminateSession(session, claimHandle));
            AttemptRecord attempt = new AttemptRecord(
                    claimHandle, AttemptOutcome.FAILED, "test", System.nanoTime(), 1, "cause", "error");
            node.releaseClaim(new ClaimRelease(claimHandle, EventState.PENDING, Duration.ofHours(1), 1, 0, attempt));
        });
        assertReadsFewRows("complete batch", node -> {
            node.storeEvents(TestClaims.createIncomingEvents(10).toArray(IncomingEvent[]::new));
            ClaimedJob[] jobs = node.dispatchedJobs.toArray(ClaimedJob[]::new);
            StoreFixture.Attempt batch = node.beginAttempt(jobs);
            assertThat(batch.lockResults).hasSize(10).containsOnly(LockResult.ACQUIRED);
            batch.commit();
        });
        assertReadsFewRows("complete non-transactional job", node -> {
            List<ClaimedJob> jobs = List.of(node.storeAndClaim(createPaymentEvent("d", "d", 1)));
            node.runWithSession(session -> node.jobQueue.startJobs(session, jobs));
            node.runWithSession(session -> node.jobQueue.completeJobs(session, jobs));
        });
        assertReadsFewRows(
                "find newest jobs", node -> node.runWithSession(session -> JobSchedule.findNewestDueJobs(session, 50)));
        assertReadsFewRows(
                "unschedule jobs",
                node -> node.runWithSession(session -> JobSchedule.unscheduleJobs(session, JOB_TYPE, 50)));
        assertReadsFewRows("poll cluster state", StoreFixture::pollClusterState);
        assertReadsFewRows(
                "find due jobs",
                node -> node.callWithSession(
                        session -> JobSchedule.findDueJobs(session, JOB_TYPE, DueCursor.startingAt(0), 50)));
        assertReadsFewRows(
                "find unregistered nodes", node -> node.callWithSession(node.nodeRegistry::findUnregisteredNodes));
        assertReadsFewRows(
                "find local claims",
                node -> node.callWithSession(
                        session -> node.nodeRegistry.findClaims(session, node.nodeRegistry.getLocalNode())));
        assertReadsFewRows(
                "resume paused jobs",
                node -> node.callWithSession(
                        session -> JobSchedule.resumePausedJobs(session, Set.of(JOB_TYPE), 0, 50)));
        assertReadsFewRows(
                "get event",
                node -> node.callWithSession(session -> EventLoader.loadEvent(session, ANALYZED_EVENT_COUNT + 1)));
        assertReadsFewRows(
                "replay event",
                node -> node.runWithSession(session ->
                        commands.replayEvent(session, ANALYZED_EVENT_COUNT + 2, EventTarget.of("dead"), false)));
        EventQuery all = EventQuery.all().withLimit(20);
        for (EventQuery query : List.of(
                all,
                all.withState(EventState.DONE),
                all.withState(EventState.PENDING),
                all.withState(EventState.DEAD),
                all.withType("payment.created"),
                all.withObjectId("pay_1"))) {
            assertReadsFewRows(
                    "list " + query, node -> node.callWithSession(session -> EventFinder.findPage(session, query)));
        }
        softly.assertAll();
    }

    private void assertReadsFewRows(String description, StoreOperation operation) throws SQLException {
        long initialRowCount = countRowsRead();
        try (StoreFixture node = new StoreFixture(testDatabase)) {
            operation.runOn(node);
        }
        softly.assertThat(countRowsRead() - initialRowCount).as(description).isBetween(1L, BACKLOG_EVENT_COUNT / 20L);
    }

    /// Waits until all other sessions have ended, because a session flushes its statistics when it ends.
    private long countRowsRead() {
        awaitWithTimeout()
                .until(() -> testDatabase.queryLong("SELECT count(*) FROM pg_stat_activity WHERE usename = user") == 1);
        return testDatabase.queryLong("""
                SELECT (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes)
                     + (SELECT sum(seq_tup_read) FROM pg_stat_user_tables)""");
    }
}
