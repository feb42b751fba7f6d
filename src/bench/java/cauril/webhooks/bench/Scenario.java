package cauril.webhooks.bench;

import cauril.webhooks.bench.load.PaymentRequestFactory;
import cauril.webhooks.bench.observer.ObserverMode;
import cauril.webhooks.fixture.DatabaseType;
import java.util.EnumSet;
import java.util.Set;

/// The scenarios in execution order. A scenario that fills a shared database runs after the others that use it.
enum Scenario {
    MAIN,
    LATENCY,
    COUNTS,
    BASELINE,
    ONE_CONNECTION,
    MANY_CONNECTIONS,
    DUPLICATES,
    BAD_SIGNATURES,
    ONE_OBJECT,
    STALE,
    BIND,
    FAILING,
    WAITING,
    LONG_OBSERVER,
    SIMULATOR,
    LARGE_BODIES,
    MARIADB,
    MYSQL,
    HSQLDB,
    TWO_NODES,
    NON_TRANSACTIONAL,
    STORED,
    BACKLOG,
    BACKFILL,
    QUERIES,
    DELAY,
    DELAY_32,
    DEPLOYMENT;

    /// Returns the scenarios that share the library's deployment and take only seconds each.
    static Set<Scenario> getWorkloadScenarios() {
        return EnumSet.range(BASELINE, LARGE_BODIES);
    }

    void run(BenchmarkContext context) {
        var workloads = new WorkloadScenarios(context);
        PaymentRequestFactory requests = PaymentRequestFactory.DEFAULT;
        switch (this) {
            case MAIN -> ThroughputComparison.measureWithoutDelay(context);
            case LATENCY -> LatencyComparison.measureReceivers(context);
            case COUNTS -> DatabaseStatistics.measureReceivers(context);
            case BASELINE -> workloads.measureRequests("The default load", requests, 1);
            case ONE_CONNECTION -> workloads.measureConnections("1 connection", 1, 8);
            case MANY_CONNECTIONS -> workloads.measureConnections("512 connections", 512, 1);
            case DUPLICATES -> workloads.measureDuplicates();
            case BAD_SIGNATURES -> workloads.measureInvalidSignatures();
            case ONE_OBJECT ->
                workloads.measureRequests("All events have the same object", requests.withObjectId("pay_1"), 8);
            case STALE -> workloads.measureObserverMode("Observers call `stale()`", ObserverMode.CALL_STALE, 1);
            case BIND -> workloads.measureObserverMode("Observers call `as(Class)`", ObserverMode.BIND_OBJECT, 1);
            case FAILING ->
                workloads.measureObserverMode(
                        "10% fail once, including their retry delay", ObserverMode.FAIL_TEN_PERCENT, 1);
            case WAITING -> workloads.measureObserverMode("Observers sleep for 50 ms", ObserverMode.SLEEP_50_MS, 40);
            case LONG_OBSERVER -> workloads.measureBlockedObserver();
            case SIMULATOR -> workloads.measureSimulator();
            case LARGE_BODIES -> workloads.measureRequests("100 KiB bodies", requests.withBodySize(100 * 1024), 20);
            case MARIADB ->
                workloads.measureDeployment("MariaDB", config -> config.withDatabaseType(DatabaseType.MARIADB));
            case MYSQL -> workloads.measureDeployment("MySQL", config -> config.withDatabaseType(DatabaseType.MYSQL));
            case NON_TRANSACTIONAL ->
                workloads.measureDeployment(
                        "Non-transactional observers sleep for 50 ms; 200 workers, 10 connections",
                        _ -> DeploymentConfig.of(Receiver.NON_TRANSACTIONAL, context.options)
                                .withPoolSize(10));
            case HSQLDB ->
                workloads.measureDeployment("HSQLDB", config -> config.withDatabaseType(DatabaseType.HSQLDB));
            case TWO_NODES -> workloads.measureDeployment("Two nodes", config -> config.withNodeCount(2));
            case STORED -> DataVolumeScenarios.measureWithStoredEvents(context);
            case BACKLOG -> DataVolumeScenarios.measureBacklog(context);
            case BACKFILL -> DataVolumeScenarios.measureBackfill(context);
            case QUERIES -> QueryScenario.measureQueries(context);
            case DELAY -> ThroughputComparison.measureWithDelay(context, context.options.workerCount);
            case DELAY_32 -> ThroughputComparison.measureWithDelay(context, 32);
            case DEPLOYMENT -> DeploymentTime.measureDeployments(context);
        }
    }
}
