package cauril.webhooks.internal.observer;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.internal.observer.Stubs.createStub;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.internal.routing.ApplicationDeclaration;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.TestRegistry;
import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.model.NodeIdentity;
import cauril.webhooks.internal.store.registry.DeadNoticeStore;
import cauril.webhooks.internal.store.registry.GroupRegistry;
import jakarta.enterprise.context.control.RequestContextController;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.transaction.Status;
import jakarta.transaction.UserTransaction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DeadJobNotifierTest {
    private final TestDatabase testDatabase = DatabaseType.HSQLDB.createDatabase();
    private final StoreFixture fixture = new StoreFixture(testDatabase);
    private final AtomicInteger callCount = new AtomicInteger();
    private final Semaphore unblock = new Semaphore(0);

    @AfterEach
    void closeDatabase() throws SQLException {
        fixture.close();
        testDatabase.closeFiles();
    }

    @Test
    void otherNodeTakesOverFromHungObserver() {
        DeadJobNotifier hungNode = createNotifier(Duration.ofSeconds(1), () -> {
            unblock.acquireUninterruptibly();
            throw new IllegalStateException("The delivery has timed out");
        });
        DeadJobNotifier otherNode = createNotifier(Duration.ofMinutes(1), callCount::incrementAndGet);
        fixture.storeEvents(StoreFixture.createPaymentEvent("evt_1", "pay_1", 1));
        testDatabase.executeStatements("UPDATE cauril_job SET state = 'dead', due = NULL");
        long seq = testDatabase.queryLong("SELECT seq FROM cauril_job");
        fixture.runWithSession(session -> DeadNoticeStore.insertNotice(session, seq, Group.DEFAULT_ID));
        try {
            hungNode.start();
            awaitWithTimeout().until(unblock::hasQueuedThreads);

            otherNode.start();

            awaitWithTimeout().until(() -> testDatabase.queryLong("SELECT count(*) FROM cauril_dead_notice") == 0);
            assertThat(callCount).hasValue(1);
            assertThat(unblock.getQueueLength()).isOne();
        } finally {
            hungNode.stop();
            otherNode.stop();
            unblock.release();
        }
    }

    private DeadJobNotifier createNotifier(Duration timeout, Runnable observer) {
        ApplicationDeclaration shop =
                TestRegistry.createApplication(TestRegistry.createObserver("shop.Orders.pay", "default"));
        GroupRegistry registry = new GroupRegistry(
                new NodeIdentity("test"),
                new ApplicationDeclaration("default", true, shop.groups(), shop.observers(), true, true));
        fixture.runWithSession(session -> registry.registerNode(session, _ -> {}));
        return new DeadJobNotifier(
                fixture.database,
                registry,
                createStub(UserTransaction.class, Map.of("getStatus", Status.STATUS_NO_TRANSACTION)),
                ObserverInvoker.createFactory(createBeanManager(observer)),
                Thread.ofPlatform().daemon().factory(),
                timeout);
    }

    private static BeanManager createBeanManager(Runnable observer) {
        RequestContextController controller = createStub(RequestContextController.class, Map.of("activate", true));
        return createStub(
                BeanManager.class,
                Map.of(
                        "getEvent",
                                createStub(
                                        Event.class,
                                        Map.of("select", createStub(Event.class, Map.of("fire", observer)))),
                        "createInstance",
                                createStub(
                                        Instance.class,
                                        Map.of("select", createStub(Instance.class, Map.of("get", controller))))));
    }
}
