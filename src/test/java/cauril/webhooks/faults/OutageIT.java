package cauril.webhooks.faults;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.BackgroundLoad;
import cauril.webhooks.fixture.DatabaseServer;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.InvariantCheck;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.testing.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/// The database becomes unavailable under load. Each nested class has its own node and database server.
@Tag("faults")
@Execution(ExecutionMode.CONCURRENT)
class OutageIT {
    /// The guarantee is 5 s. The margin is for a loaded machine, and is still below the network timeout of 10 s.
    private static final Duration MAX_RESPONSE_TIME = Duration.ofSeconds(8);

    /// Well below the 4.5 s that a request waits for its commit.
    private static final Duration MAX_IMMEDIATE_RESPONSE_TIME = Duration.ofSeconds(2);

    private static final int WORKER_COUNT = 8;

    private enum PoolType {
        DEMO,
        PLAIN
    }

    @Nested
    class PostgresWithDemoPool extends OutageTests {
        PostgresWithDemoPool() {
            super(DatabaseType.POSTGRESQL, PoolType.DEMO);
        }
    }

    @Nested
    class PostgresWithPlainPool extends OutageTests {
        PostgresWithPlainPool() {
            super(DatabaseType.POSTGRESQL, PoolType.PLAIN);
        }
    }

    @Nested
    class MariaDbWithPlainPool extends OutageTests {
        MariaDbWithPlainPool() {
            super(DatabaseType.MARIADB, PoolType.PLAIN);
        }
    }

    @Nested
    @EnabledIfSystemProperty(named = "db", matches = "mysql")
    class MySqlWithPlainPool extends OutageTests {
        MySqlWithPlainPool() {
            super(DatabaseType.MYSQL, PoolType.PLAIN);
        }
    }

    /// JUnit runs the methods of a `PER_CLASS` instance on one thread.
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class OutageTests {
        private final DatabaseType databaseType;
        private final PoolType poolType;
        private DatabaseServer databaseServer;
        private FaultNode node;

        private OutageTests(DatabaseType databaseType, PoolType poolType) {
            this.databaseType = databaseType;
            this.poolType = poolType;
        }

        @BeforeAll
        void startServers() {
            databaseServer = databaseType.startDedicatedServer();
            TestDatabase database = databaseServer.createDatabase();
            node = switch (poolType) {
                case DEMO -> new FaultNode(database);
                case PLAIN -> new FaultNode(database, new TestNode(FaultNode.createPlainPoolWar(database, "")));
            };
            node.start();
        }

        @AfterAll
        void stopServers() {
            node.close();
            databaseServer.close();
        }

        @Test
        void stoppedDatabaseCauses503UntilItRestarts() {
            assertRecoversFromOutage("stop", 1, databaseServer::stop, databaseServer::start);
        }

        @Test
        void killedDatabaseCauses503UntilItRestarts() {
            assertRecoversFromOutage("kill", 2, databaseServer::kill, databaseServer::start);
        }

        @Test
        void suspendedDatabaseCausesImmediate503WhileACommitIsOverdue() {
            assertRecoversFromOutage("suspend", 3, databaseServer::suspendProcess, () -> {
                awaitWithTimeout("an immediate 503")
                        .until(() ->
                                measure503ResponseTime("suspend_overdue").compareTo(MAX_IMMEDIATE_RESPONSE_TIME) < 0);
                databaseServer.resumeProcess();
            });
        }

        @Test
        void restartWhileIdleLeavesNoDeadConnectionInThePool() {
            useAllWorkerConnections("before");

            databaseServer.stop();
            databaseServer.start();

            useAllWorkerConnections("after");
            assertThat(node.countRetriesUsed()).isZero();
        }

        private void assertRecoversFromOutage(String outageName, int seed, Runnable injectFault, Runnable recover) {
            String runningId = outageName + "_running";
            String rejectedId = outageName + "_rejected";
            try (BackgroundLoad load = BackgroundLoad.startAtConstantRate(node.server, seed)) {
                node.server.sendUntilAcknowledged(createPaymentEvent(runningId).with("latch", outageName));
                node.observer.awaitStartedRun(runningId);
                load.awaitAcknowledged(100);

                injectFault.run();
                node.observer.releaseLatch(outageName);
                assertThat(measure503ResponseTime(rejectedId)).isLessThan(MAX_RESPONSE_TIME);
                recover.run();

                node.server.sendUntilAcknowledged(createPaymentEvent(rejectedId));
                load.awaitMoreAcknowledged(100);
                InvariantCheck.of(node.inspector, load.stopAndAwaitReport()).assertNoViolations();
            }
            node.inspector.awaitCommittedOnce(runningId);
            node.inspector.awaitCommittedOnce(rejectedId);
            assertThat(node.server
                            .readLog()
                            .lines()
                            .filter(line -> line.contains("Error resetting auto-commit"))
                            .count())
                    .as("dead connections that were returned to WildFly's pool")
                    .isLessThan(256);
            assertThat(node.countRetriesUsed()).isZero();
        }

        /// Sends an event, and asserts that the response is 503 with `Retry-After`.
        private Duration measure503ResponseTime(String eventId) {
            Instant startTime = Instant.now();
            Reply response = node.server.getSender().send(createPaymentEvent(eventId));
            assertThat(response.status()).as(response.text()).isEqualTo(503);
            assertThat(response.headers().firstValue("Retry-After")).isPresent();
            return Duration.between(startTime, Instant.now());
        }

        /// Makes all workers hold a connection concurrently, and then commit.
        private void useAllWorkerConnections(String latchName) {
            List<String> eventIds = IntStream.range(0, WORKER_COUNT)
                    .mapToObj(index -> latchName + index)
                    .toList();
            eventIds.forEach(id ->
                    node.server.sendUntilAcknowledged(createPaymentEvent(id).with("latch", latchName)));
            eventIds.forEach(node.observer::awaitStartedRun);
            node.observer.releaseLatch(latchName);
            eventIds.forEach(node.inspector::awaitCommittedOnce);
        }
    }
}
