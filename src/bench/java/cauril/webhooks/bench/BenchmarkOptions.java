package cauril.webhooks.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/// The command-line options of [Benchmark].
final class BenchmarkOptions {
    @Option(
            names = "--receivers",
            paramLabel = "RECEIVER",
            split = ",",
            defaultValue = "library,batched,db-scheduler,jpa,jpa-batched,jobrunr,no-inbox",
            description = "The receivers to compare.")
    private List<Receiver> selectedReceivers;

    @Option(
            names = "--case-receiver",
            paramLabel = "RECEIVER",
            defaultValue = "library",
            description = "The receiver of the scenarios that measure only one: library or batched.")
    Receiver caseReceiver;

    @Option(
            names = "--reference-jar",
            description =
                    "The library jar of another commit. It is added to the comparison as the receiver 'reference'.")
    Path referenceJar;

    @Option(
            names = "--events",
            description = "Events per run. Slow receivers and scenarios use a fraction of this number.")
    int eventCount = 20_000;

    @Option(names = "--runs", description = "Measured runs per receiver, interleaved.")
    int runCount = 9;

    @Option(names = "--case-runs", description = "Measured runs in the other scenarios.")
    int caseRunCount = 3;

    @Option(names = "--warm-up", description = "Events before the first measured run of a server.")
    int warmUpEventCount = 240_000;

    @Option(names = "--warm-up-seconds", description = "No warm-up run starts after this time.")
    int warmUpSeconds = 120;

    @Option(names = "--connections", description = "HTTP connections.")
    int connectionCount = 64;

    @Option(names = "--workers", description = "Worker threads in each receiver.")
    int workerCount = 8;

    @Option(names = "--pool", description = "Maximum size of each database connection pool.")
    int poolSize = 64;

    @Option(names = "--heap", description = "Heap size of each server.")
    String heapSize = "1g";

    @Option(names = "--rate", description = "Events per second in the scenario latency.")
    int eventsPerSecond = 1000;

    @Option(names = "--seconds", description = "Duration of a run in the scenario latency.")
    int latencyRunSeconds = 10;

    @Option(names = "--latency-runs", description = "Measured runs per receiver in the scenario latency.")
    int latencyRunCount = 5;

    @Option(
            names = "--delay-micros",
            description = "Delay of each database request in the scenarios delay and delay-32.")
    int delayMicros = 1000;

    @Option(names = "--stored", description = "Done events in the scenario stored.")
    int storedEventCount = 2_000_000;

    @Option(names = "--backlog", description = "Pending events in the scenario backlog.")
    int backlogEventCount = 500_000;

    @Option(
            names = "--jvm",
            description =
                    "A JVM option for each server, such as --jvm=-XX:+UseParallelGC. File paths must be absolute.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--setting", description = "A setting of the library, such as --setting timeout=PT1M.")
    Map<String, String> settings = new LinkedHashMap<>();

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description =
                    "After each warm-up, prints the server's pid and the database URL, and waits for this time or for Enter.")
    int waitSeconds;

    @Option(names = "--out", description = "Output directory for the report and the charts.")
    Path outputDirectory = Path.of("target/bench");

    /// Returns the receivers in `--receivers`, and [Receiver#REFERENCE] if `--reference-jar` is set.
    List<Receiver> getReceivers() {
        return referenceJar == null
                ? selectedReceivers
                : Stream.concat(selectedReceivers.stream(), Stream.of(Receiver.REFERENCE))
                        .distinct()
                        .toList();
    }
}
