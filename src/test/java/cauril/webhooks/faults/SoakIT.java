package cauril.webhooks.faults;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import cauril.webhooks.cli.simulate.SimulationReport;
import cauril.webhooks.faults.soak.GroupObservers;
import cauril.webhooks.faults.soak.TemporaryObserver;
import cauril.webhooks.fixture.BackgroundLoad;
import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestNode;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// Injects random faults under load. Each fault is injected in the middle of its own batch of events, so the faults
/// are distributed over the whole load on a machine of any speed. The seed determines the events and the faults, but
/// not the timing of threads.
@Tag("soak")
class SoakIT {
    private static final int EVENT_COUNT = Integer.getInteger("soak.events", 1800);
    private static final long SEED = Long.getLong("soak.seed", 1);
    private static final DatabaseType DATABASE_TYPE =
            DatabaseType.valueOf(System.getProperty("soak.db", "postgresql").toUpperCase(Locale.ROOT));

    /// Has two rolling deployments: one adds an observer, and one removes it.
    private static final List<FaultType> FAULT_TYPES = Stream.concat(
                    Stream.of(FaultType.ROLLING_DEPLOYMENT), Stream.of(FaultType.values()))
            .filter(type -> type.isSupportedBy(DATABASE_TYPE))
            .toList();
    private static final int FAULT_COUNT = Integer.getInteger("soak.faults", FAULT_TYPES.size());

    /// Short, so that a suspended node delays the deliveries to the other node only briefly.
    private static final Duration SENDER_TIMEOUT = Duration.ofSeconds(2);

    /// The load of a rolling deployment lasts this long, so that both versions receive events.
    private static final int ROLLING_DEPLOYMENT_SECONDS = 8;

    private static final String ATTEMPT_COUNTS_SQL =
            "SELECT concat(outcome, '=', CAST(count(*) AS CHAR(20))) FROM cauril_attempt GROUP BY outcome";

    private final Random random = new Random(SEED);
    private final List<BackgroundLoad> loads = new ArrayList<>();

    @Test
    void noFaultLosesRepeatsOverlapsOrReordersEvents() {
        List<FaultType> faults = planFaults();
        try (SoakCluster cluster = new SoakCluster(DATABASE_TYPE)) {
            TestNode node = cluster.getNodes()[0];
            // Only the server can open an HSQLDB database. The event's id is not booked.
            node.getInspector()
                    .awaitCommittedOnce(node.sendUntilAcknowledged(
                            createPaymentEvent("setup").with("sql", GroupObservers.INSERT_ROWS_SQL)));
            Instant startTime = Instant.now();
            faults.forEach(fault -> injectFaultUnderLoad(cluster, fault));
            cluster.awaitRecovery();
            SimulationReport[] reports =
                    loads.stream().map(BackgroundLoad::awaitReport).toArray(SimulationReport[]::new);
            DatabaseInspector inspector = node.getInspector();
            var audit = new SoakAudit(inspector);
            audit.checkTemporaryObserver(cluster.getAddedObserverPeriods());
            deleteTemporaryGroup(node);

            System.out.printf(
                    "Soak with seed %d on %s, %d s%nFaults: %s%nResponses: %s%nAttempts: %s%n",
                    SEED,
                    DATABASE_TYPE,
                    Duration.between(startTime, Instant.now()).toSeconds(),
                    faults.stream().collect(groupingBy(Function.identity(), TreeMap::new, counting())),
                    sumResponseCounts(reports),
                    inspector.queryColumn(ATTEMPT_COUNTS_SQL));
            audit.checkPermanentObservers(reports);
        } finally {
            loads.forEach(BackgroundLoad::close);
        }
    }

    private void injectFaultUnderLoad(SoakCluster cluster, FaultType fault) {
        int batchSize = Math.ceilDiv(EVENT_COUNT, FAULT_COUNT);
        Runnable injectFault = cluster.prepareFault(fault, random);
        BackgroundLoad load =
                new BackgroundLoad(BackgroundLoad.createConfig(SEED * FAULT_COUNT + loads.size(), cluster.getNodes())
                        .events(batchSize)
                        .rate(fault == FaultType.ROLLING_DEPLOYMENT ? batchSize / ROLLING_DEPLOYMENT_SECONDS : 0)
                        .concurrency(32)
                        .timeout(SENDER_TIMEOUT));
        loads.add(load);
        load.awaitAcknowledged(random.nextInt(batchSize / 10, batchSize * 6 / 10));
        System.out.printf("%s fault %d of %d: %s%n", Instant.now(), loads.size(), FAULT_COUNT, fault);
        injectFault.run();
        load.awaitAcknowledged(batchSize * 8 / 10);
    }

    /// The response is 409 while a node that had the group still counts as live.
    private static void deleteTemporaryGroup(TestNode node) {
        String credentials = Base64.getEncoder().encodeToString(("soak:" + SoakCluster.ADMIN_PASSWORD).getBytes(UTF_8));
        var request = HttpRequest.newBuilder(
                        node.resolveUri("/cauril/api/groups/" + TemporaryObserver.GROUP_NAME + "/delete"))
                .headers("Authorization", "Basic " + credentials, "Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.noBody());
        awaitWithTimeout("the deletion of the group")
                .until(() -> node.sendRequest(request).statusCode() == 200);
    }

    /// Returns the fault types in equal shares and in random order.
    private List<FaultType> planFaults() {
        List<FaultType> faults = new ArrayList<>();
        for (int index = 0; index < FAULT_COUNT; index++) {
            faults.add(FAULT_TYPES.get(index % FAULT_TYPES.size()));
        }
        Collections.shuffle(faults, random);
        return faults;
    }

    private static Map<String, Long> sumResponseCounts(SimulationReport[] reports) {
        Map<String, Long> totals = new TreeMap<>();
        for (SimulationReport report : reports) {
            report.responseCounts().forEach((response, count) -> totals.merge(response, count, Long::sum));
        }
        return totals;
    }
}
