package cauril.webhooks.internal.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.internal.boot.DispatchComponents;
import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.config.SchemaPolicy;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.store.TestClaims;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.model.NodeIdentity;
import cauril.webhooks.internal.store.queue.Inbox;
import cauril.webhooks.internal.store.queue.JobQueue;
import cauril.webhooks.internal.store.queue.NodeRegistry;
import cauril.webhooks.internal.store.registry.GroupRegistry;
import cauril.webhooks.internal.store.report.StatsQuery;
import cauril.webhooks.internal.telemetry.MetricsListener;
import cauril.webhooks.internal.time.ManualTimeSource;
import cauril.webhooks.internal.time.Timing;
import cauril.webhooks.internal.worker.AttemptResult;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/// The scheduler on a real database, with an executor that starts no worker.
class StalledNodeStoreTest {
    @Test
    void overdueGaugeNeverDropsWhileAJobIsClaimedAndReleasedRepeatedly() throws SQLException, InterruptedException {
        TestDatabase testDatabase = DatabaseType.getSelected().createDatabase();
        Database database = new Database(testDatabase.createDataSource());
        database.initialize(SchemaPolicy.MIGRATE);
        NodeIdentity identity = new NodeIdentity("stalled");
        ManualTimeSource timeSource = new ManualTimeSource();
        NodeRegistry nodeRegistry = new NodeRegistry(identity);
        GroupRegistry groupRegistry = new GroupRegistry(identity, TestDispatch.DEFAULT_APPLICATION);
        database.runWithSession(session -> groupRegistry.registerNode(session, nodeRegistry::sendHeartbeat));
        try (SchedulerStore store =
                new JdbcSchedulerStore(database, new JobQueue(identity), nodeRegistry, groupRegistry)) {
            DispatchComponents dispatch = DispatchComponents.create(
                    new Settings.Dispatch(1, null, List.of(), Duration.ofMinutes(5), Map.of()),
                    _ -> Mode.ANY,
                    store,
                    TestDispatch.createWorkerResources(_ -> {}, _ -> AttemptResult.COMMITTED),
                    new MetricsListener() {},
                    timeSource);
            Inbox inbox = new Inbox(identity, dispatch.dispatcher());
            database.callWithSession(session -> inbox.storeEvents(session, TestClaims.createIncomingEvents(1)));
            testDatabase.executeStatements(
                    "UPDATE cauril_job SET due = due - " + Duration.ofHours(1).toMillis());
            Set<Long> tokens = new HashSet<>();

            for (int i = 0; i < 10; i++) {
                dispatch.scheduler().runIteration();
                timeSource.advance(Timing.POLL_INTERVAL);
                tokens.add(testDatabase.queryLong("SELECT token FROM cauril_job"));
                assertThat(database.callWithSession(StatsQuery::getStats).maxClaimDelay())
                        .isGreaterThanOrEqualTo(Duration.ofHours(1));
            }

            assertThat(tokens)
                    .as("the tokens of three claims, and 0 between them")
                    .hasSize(4)
                    .contains(0L);
        } finally {
            testDatabase.closeFiles();
        }
    }
}
