package cauril.webhooks.host;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createEvent;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.fixture.TestEvents.createUniqueId;
import static cauril.webhooks.host.HostWars.createRecordingWar;
import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.cli.simulate.SimulationConfig;
import cauril.webhooks.cli.simulate.SimulationReport;
import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.InvariantCheck;
import cauril.webhooks.fixture.ObserverClient;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.fixture.observer.ObserverRun;
import cauril.webhooks.signature.Secret;
import cauril.webhooks.testing.TestEvent;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/// Two nodes in different time zones, with clocks [#CLOCK_SKEW] apart, that deploy concurrently on an empty database.
@Tag("host")
@Tag("cluster")
@ParameterizedClass
@MethodSource("cauril.webhooks.fixture.DatabaseType#getServerTypes")
class ClusterIT {
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);
    private static final Duration RETRY_DELAY = Duration.ofSeconds(4);
    private static final String REFERENCE = "reference";
    private static final String SKEWED = "skewed";

    /// The system property `cluster.events` selects a longer run.
    private static final int SIMULATED_EVENT_COUNT = Integer.getInteger("cluster.events", 2_000);

    private static TestNode referenceNode;
    private static TestNode skewedNode;
    private static TestDatabase database;
    private static DatabaseInspector inspector;

    @Parameter
    DatabaseType databaseType;

    private final String latchName = createUniqueId("latch");

    @BeforeAll
    static void startNodes() {
        referenceNode = new TestNode().withName(REFERENCE).withJvmOptions("-Duser.timezone=America/Asuncion");
        skewedNode = new TestNode()
                .withName(SKEWED)
                .withJvmOptions("-Duser.timezone=Asia/Tokyo")
                // Debian's faketime shifts only the wall clock, as on a machine whose clock is wrong.
                .withEnvironmentVariable("LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1")
                .withEnvironmentVariable("FAKETIME", "+" + CLOCK_SKEW.toSeconds())
                .withEnvironmentVariable("FAKETIME_DONT_FAKE_MONOTONIC", "1")
                .withEnvironmentVariable("FAKETIME_FORCE_MONOTONIC_FIX", "0")
                // With shifted file times, Payara would detect a modified WAR at every scan.
                .withEnvironmentVariable("NO_FAKE_STAT", "1")
                .withEnvironmentVariable("FAKE_UTIME", "0");
        TestNode.startAll(referenceNode, skewedNode);
    }

    @BeforeParameterizedClassInvocation
    static void deployConcurrently(DatabaseType databaseType) {
        database = databaseType.createDatabase();
        inspector = DatabaseInspector.of(database);
        Path war = createRecordingWar(database)
                .withSetting("retry-delays", RETRY_DELAY.toString())
                .writeFile("shop");
        List<TestNode> nodes = List.of(referenceNode, skewedNode);
        nodes.forEach(TestNode::undeploy);
        nodes.forEach(node -> node.deployAsync(war));
        nodes.forEach(TestNode::awaitDeployed);
        awaitWithTimeout().until(() -> inspector.countRows("cauril_node") == 2);
    }

    @AfterAll
    static void stopNodes() {
        referenceNode.close();
        skewedNode.close();
    }

    @AfterEach
    void deleteRuns() {
        releaseLatch();
        inspector.awaitAllDone();
        database.executeStatements("DELETE FROM observer_run");
    }

    @Test
    void eachMigrationCompletesOnExactlyOneNode() {
        String logs = referenceNode.readDeploymentLog() + skewedNode.readDeploymentLog();

        String linePrefix = "Migrated the schema with cauril/webhooks/schema/" + databaseType.toLowerCaseName();
        assertThat(logs)
                .containsOnlyOnce(linePrefix + "/001.sql")
                .containsOnlyOnce(linePrefix + "/002.sql")
                .doesNotContain("Webhooks get 503");
    }

    @Test
    void skewedNodeStartsNoRetryEarlyAndTakesNoValidClaim() {
        ObserverRun skewedRun = skewedNode.sendAndAwaitCommittedRun(createPaymentEvent());
        assertThat(skewedRun.node).isEqualTo(SKEWED);
        assertThat(Instant.ofEpochMilli(skewedRun.started / 1000))
                .as("faketime")
                .isInTheFuture();
        ObserverClient observerClient = referenceNode.getObserverClient();

        String blockedId =
                referenceNode.sendAndAssertAccepted(createPaymentEvent().with("latch", latchName));
        String failingId = referenceNode.sendAndAssertAccepted(
                createPaymentEvent().with("then", "throw").with("times", 1));

        ObserverRun failedRun = observerClient.awaitStartedRun(failingId);
        ObserverRun retriedRun = observerClient.awaitCommittedRun(failingId);
        assertThat(removeSkew(retriedRun, retriedRun.started) - failedRun.started)
                .isGreaterThan(TimeUnit.MICROSECONDS.convert(RETRY_DELAY) / 2);
        awaitWithTimeout()
                .during(Duration.ofSeconds(2))
                .until(() -> skewedNode.getObserverClient().getStartedRuns(blockedId), List::isEmpty);
        releaseLatch();
        ObserverRun blockedRun = observerClient.awaitCommittedRun(blockedId);
        assertThat(blockedRun.node).isEqualTo(REFERENCE);
        assertThat(blockedRun.attempt).isOne();
    }

    @Test
    void staleCheckIncludesEventsCommittedByOtherNode() {
        Instant createdAt = Instant.parse("2026-03-01T12:00:00Z");
        var succeededEvent = createPaymentEvent().objectId("pay_stale").createdAt(createdAt);
        var olderEvent = createEvent("payment.processing").objectId("pay_stale").createdAt(createdAt.minusSeconds(1));
        var earlierStageEvent =
                createEvent("payment.processing").objectId("pay_stale").createdAt(createdAt);
        var sameStageEvent = succeededEvent.id(createUniqueId("evt"));

        assertThat(referenceNode.sendAndAwaitCommittedRun(succeededEvent).stale).isFalse();

        assertThat(skewedNode.sendAndAwaitCommittedRun(olderEvent).stale).isTrue();
        assertThat(skewedNode.sendAndAwaitCommittedRun(earlierStageEvent).stale).isTrue();
        assertThat(skewedNode.sendAndAwaitCommittedRun(sameStageEvent).stale).isFalse();
    }

    @Test
    void eventsOfOneObjectSentToBothNodesConcurrentlyDoNotOverlap() {
        IntStream.range(0, 20)
                .forEach(objectIndex -> sendConcurrently(
                        2,
                        () -> createPaymentEvent()
                                .objectId("pay_pair_" + objectIndex)
                                .with("sleep_ms", 100)));

        inspector.awaitAllDone();
        assertNoOverlap(40);
    }

    @Test
    void backlogOfOneNodeIsDistributedToBothNodes() {
        for (int i = 0; i < 200; i++) {
            referenceNode.sendAndAssertAccepted(
                    createPaymentEvent().with("latch", latchName).with("on_node", REFERENCE));
        }

        awaitWithTimeout().until(() -> inspector.countRows("observer_run WHERE node = '" + SKEWED + "'") >= 100);
        releaseLatch();

        inspector.awaitAllDone();
        assertBothNodesCommitted();
        assertNoOverlap(200);
    }

    @Test
    void thousandEventsOfOneObjectDoNotStarveOtherObjects() {
        sendConcurrently(1000, () -> createPaymentEvent().objectId("pay_hot").with("latch", latchName));

        for (int i = 0; i < 10; i++) {
            selectNode(i).sendAndAwaitCommittedRun(createPaymentEvent());
        }

        assertThat(inspector.countRows("observer_run")).isEqualTo(10);
        releaseLatch();
        inspector.awaitAllDone();
        assertNoOverlap(1010);
    }

    @Test
    void everyEventSentToBothNodesCommitsOnce() throws InterruptedException {
        SimulationReport report = new SimulationConfig(
                        List.of(referenceNode.getWebhookUri(), skewedNode.getWebhookUri()), Secret.of(TestNode.SECRET))
                .events(SIMULATED_EVENT_COUNT)
                .objects(SIMULATED_EVENT_COUNT / 40)
                .everyUrl(true)
                .concurrency(32)
                .speed(1000)
                .createSimulator()
                .run();

        inspector.awaitAllDone();
        InvariantCheck.of(inspector, report).assertEachEventCommittedOnce();
        assertBothNodesCommitted();
        assertNoOverlap(SIMULATED_EVENT_COUNT);
    }

    private void releaseLatch() {
        List.of(referenceNode, skewedNode)
                .forEach(node -> node.getObserverClient().releaseLatch(latchName));
    }

    private static TestNode selectNode(int index) {
        return index % 2 == 0 ? referenceNode : skewedNode;
    }

    /// Sends `eventCount` events, alternating between the nodes, with up to 8 concurrent requests.
    private static void sendConcurrently(int eventCount, Supplier<TestEvent<?>> eventFactory) {
        try (var executor = Executors.newFixedThreadPool(8)) {
            IntStream.range(0, eventCount)
                    .mapToObj(
                            index -> executor.submit(() -> selectNode(index).sendAndAssertAccepted(eventFactory.get())))
                    .toList()
                    .forEach(response -> Unchecked.get(response::get));
        }
    }

    private static void assertBothNodesCommitted() {
        assertThat(inspector.queryColumn("SELECT DISTINCT node FROM observer_run"))
                .containsExactlyInAnyOrder(REFERENCE, SKEWED);
    }

    /// Asserts the number of committed runs, and that no two runs of one object overlap in time.
    private static void assertNoOverlap(int expectedRunCount) {
        List<ObserverRun> runs = referenceNode.getObserverClient().getCommittedRuns();
        assertThat(runs.size()).as("committed run count").isEqualTo(expectedRunCount);
        Map<String, ObserverRun> latestRunByObjectId = new HashMap<>();
        runs.stream().sorted(comparingLong(run -> removeSkew(run, run.started))).forEachOrdered(run -> {
            ObserverRun previousRun = latestRunByObjectId.put(run.objectId, run);
            if (previousRun != null) {
                assertThat(removeSkew(run, run.started))
                        .as("%s after %s", run, previousRun)
                        .isGreaterThanOrEqualTo(removeSkew(previousRun, previousRun.ended));
            }
        });
    }

    /// Converts `epochMicros`, a timestamp of `run`, to the clock of the reference node.
    private static long removeSkew(ObserverRun run, long epochMicros) {
        return run.node.equals(SKEWED) ? epochMicros - TimeUnit.MICROSECONDS.convert(CLOCK_SKEW) : epochMicros;
    }
}
