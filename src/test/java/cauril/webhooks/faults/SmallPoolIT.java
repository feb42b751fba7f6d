package cauril.webhooks.faults;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The connection pool is too small. Each test deploys its own pool and database to one shared server.
@Tag("faults")
class SmallPoolIT {
    /// The log must name this setting.
    private static final String POOL_SIZE_SETTING = "max-pool-size";

    /// The library keeps one connection for storing events and one for scheduling.
    private static final int DEDICATED_CONNECTION_COUNT = 2;

    /// By default, Payara waits 60 s for a free connection before it throws.
    private static final String SHORT_POOL_TIMEOUT_XML =
            "<property><name>fish.payara.max-wait-time-in-millis</name><value>5000</value></property>";

    @AutoClose
    private static final TestNode SERVER = new TestNode().start();

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void undersizedPoolDoesNotDeadlock(int poolSize) {
        FaultNode node = deployPool(poolSize, "");
        List<String> eventIds = createEventIds(8);

        eventIds.forEach(
                id -> SERVER.sendUntilAcknowledged(createPaymentEvent(id).with("sleep_ms", 500)));

        assertCommittedWithoutRetries(node, eventIds);
    }

    @Test
    void eventsResumeWhenTheApplicationReleasesThePool() {
        int poolSize = 6;
        FaultNode node = deployPool(poolSize, "");
        SERVER.sendAndAssertAccepted(createPaymentEvent("before"));
        node.inspector.awaitCommittedOnce("before");

        // With no free connection left, the library shares its dedicated connections with the workers.
        ConcurrentClients<Integer> firstHolders = holdConnections(poolSize - DEDICATED_CONNECTION_COUNT);
        awaitWithTimeout("the application to hold all free connections")
                .until(() -> getHeldConnectionCount() == poolSize - DEDICATED_CONNECTION_COUNT);
        SERVER.sendAndAssertAccepted(createPaymentEvent("shared"));
        node.inspector.awaitCommittedOnce("shared");

        // The application can then take those too. Each new event makes the library share them again.
        ConcurrentClients<Integer> lastHolders = holdConnections(DEDICATED_CONNECTION_COUNT);
        awaitWithTimeout("the application to hold the whole pool").until(() -> {
            if (getHeldConnectionCount() == poolSize) {
                return true;
            }
            SERVER.getSender().send(createPaymentEvent(UUID.randomUUID().toString()));
            return false;
        });
        assertThat(SERVER.getSender().send(createPaymentEvent("exhausted")).status())
                .isEqualTo(503);

        SERVER.sendGet("/connections/release");

        assertThat(firstHolders.awaitResults()).containsOnly(200);
        assertThat(lastHolders.awaitResults()).containsOnly(200);
        SERVER.sendUntilAcknowledged(createPaymentEvent("exhausted"));
        assertCommittedWithoutRetries(node, List.of("exhausted"));
    }

    @Test
    void observersThatEachNeedASecondConnectionDoNotDeadlock() {
        int observerCount = 4;
        FaultNode node = deployPool(observerCount + DEDICATED_CONNECTION_COUNT, SHORT_POOL_TIMEOUT_XML);
        List<String> eventIds = createEventIds(observerCount);
        eventIds.forEach(id -> SERVER.sendUntilAcknowledged(
                createPaymentEvent(id).with("latch", "all").with("separate_sql", "SELECT 1")));
        eventIds.forEach(node.observer::awaitStartedRun);

        node.observer.releaseLatch("all");

        assertCommittedWithoutRetries(node, eventIds);
    }

    private static FaultNode deployPool(int maxPoolSize, String propertiesXml) {
        TestDatabase database = DatabaseType.POSTGRESQL.createDatabase();
        SERVER.deploy(FaultNode.createPlainPoolWar(database, propertiesXml + """
                <initial-pool-size>1</initial-pool-size><max-pool-size>%d</max-pool-size><min-pool-size>1</min-pool-size>
                """.formatted(maxPoolSize)));
        return new FaultNode(database, SERVER);
    }

    /// Also asserts that the log of this deployment names the pool size as the cause of the delay.
    private static void assertCommittedWithoutRetries(FaultNode node, List<String> eventIds) {
        eventIds.forEach(node.inspector::awaitCommittedOnce);
        assertThat(node.countRetriesUsed()).isZero();
        SERVER.awaitLog(POOL_SIZE_SETTING);
    }

    private static List<String> createEventIds(int eventCount) {
        return IntStream.range(0, eventCount).mapToObj(index -> "evt_" + index).toList();
    }

    private static ConcurrentClients<Integer> holdConnections(int connectionCount) {
        return new ConcurrentClients<>(
                connectionCount, _ -> SERVER.sendGet("/connections/hold").statusCode());
    }

    private static int getHeldConnectionCount() {
        return Integer.parseInt(SERVER.sendGet("/connections/count").body());
    }
}
