package cauril.webhooks.internal.store.queue;

import static cauril.webhooks.internal.store.StoreFixture.createEvent;
import static cauril.webhooks.internal.store.StoreFixture.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.DueCursor;
import cauril.webhooks.internal.store.model.IncomingEvent;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/// No frequent operation of the scheduler or the writer may scan a backlog.
@EnabledIfSystemProperty(named = "db", matches = "mariadb|mysql")
class InnoDbQueryPlanStoreTest extends QueueStoreTestBase {
    private static final JobType JOB_TYPE = new JobType(Group.DEFAULT_ID, TypeCodes.toCode("payment.created"));
    private static final long MAX_ROW_COUNT = 500;

    /// Inserts 10,000 jobs of two types. The first half has no due time.
    private static final String INSERT_BACKLOG_SQL = """
            INSERT INTO cauril_job (seq, type_code, object_key, place, state, due)
            WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < 99)
            SELECT -1 - a.n * 100 - b.n, 1 + mod(b.n, 2), a.n * 100 + b.n, 0, 'pending',
                   CASE WHEN a.n >= 50 THEN a.n END FROM numbers a, numbers b""";

    private final SoftAssertions softly = new SoftAssertions();

    @Test
    void eachOperationReadsFewRows() {
        node.pollClusterState();
        testDatabase.executeStatements(INSERT_BACKLOG_SQL);
        node.hasCapacity = false;
        IncomingEvent event = createPaymentEvent("a", "p", 1);

        assertReadsFewRows("store", _ -> node.storeEvents(event));
        assertReadsFewRows("poll", node.nodeRegistry::pollClusterState);
        assertReadsFewRows(
                "find due", session -> JobSchedule.findDueJobs(session, JOB_TYPE, DueCursor.startingAt(0), 50));
        assertReadsFewRows("find newest", session -> JobSchedule.findNewestDueJobs(session, 50));
        assertReadsFewRows("unschedule", session -> JobSchedule.unscheduleJobs(session, JOB_TYPE, 20));
        assertReadsFewRows("find unregistered nodes", node.nodeRegistry::findUnregisteredNodes);
        assertReadsFewRows("claim, start and complete", session -> {
            List<ClaimedJob> jobs = node.jobQueue.claimJobs(session, List.of(event.getObjectKey()), Set.of(JOB_TYPE));
            node.jobQueue.startJobs(session, jobs);
            assertThat(node.jobQueue.completeJobs(session, jobs).released()).hasSize(1);
        });
        node.storeEvents(createEvent("payment.failed", "paused", "q", 1));
        JobType pausedType = new JobType(Group.DEFAULT_ID, TypeCodes.toCode("payment.failed"));
        testDatabase.executeStatements("UPDATE cauril_job SET due = NULL WHERE seq > 0");
        assertReadsFewRows("resume", session -> JobSchedule.resumePausedJobs(session, Set.of(pausedType), -20_000, 50));
        softly.assertThat(describeJobs()).containsExactly("paused 1 pending due");
        softly.assertAll();
    }

    private void assertReadsFewRows(String description, SqlConsumer operation) {
        node.runWithSession(session -> {
            long initialRowCount = countRowsRead(session);
            operation.accept(session);
            softly.assertThat(countRowsRead(session) - initialRowCount)
                    .as(description)
                    .isBetween(1L, MAX_ROW_COUNT);
        });
    }

    private static long countRowsRead(SqlSession session) throws SQLException {
        return session
                .queryScript(
                        "SHOW SESSION STATUS WHERE Variable_name REGEXP '^Handler_(read|icp_attempts)'",
                        row -> row.getLong(2))
                .stream()
                .mapToLong(Long::longValue)
                .sum();
    }
}
