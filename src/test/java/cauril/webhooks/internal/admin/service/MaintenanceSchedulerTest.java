package cauril.webhooks.internal.admin.service;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.Await;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.internal.config.Accounts;
import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.config.SchemaPolicy;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.connection.DedicatedConnection;
import cauril.webhooks.internal.store.report.ThroughputCounts;
import cauril.webhooks.internal.store.search.EventEntityRepository;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class MaintenanceSchedulerTest {
    @Test
    void stopFlushesRemainingThroughputAndEndsFactoryThread() throws Exception {
        TestDatabase testDatabase = DatabaseType.getSelected().createDatabase();
        Database database = new Database(testDatabase.createDataSource());
        database.initialize(SchemaPolicy.MIGRATE);
        NodeServices services = new NodeServices(
                database,
                new DedicatedConnection(database),
                new EventEntityRepository(),
                new Accounts(List.of(), "/webhooks", Mode.LIVE),
                new ReportCaches(),
                () -> true,
                () -> true,
                () -> true);
        AtomicReference<ThroughputCounts> throughput = new AtomicReference<>(new ThroughputCounts(2, 0, 0));
        List<Thread> threads = new ArrayList<>();
        MaintenanceScheduler scheduler = new MaintenanceScheduler(services, throughput::get, null, worker -> {
            threads.add(new Thread(worker));
            return threads.getLast();
        });
        String receivedSql = "SELECT coalesce(sum(received), 0) FROM cauril_traffic";

        scheduler.start();
        awaitWithTimeout().until(() -> testDatabase.queryLong(receivedSql) == 2);
        throughput.set(new ThroughputCounts(5, 0, 0));
        scheduler.stop();
        scheduler.awaitTermination(Await.AWAIT_TIMEOUT);

        assertThat(testDatabase.queryLong(receivedSql)).isEqualTo(5);
        assertThat(threads).extracting(Thread::getName).containsExactly("cauril-maintenance");
        assertThat(threads.getFirst().join(Await.AWAIT_TIMEOUT)).isTrue();
    }
}
