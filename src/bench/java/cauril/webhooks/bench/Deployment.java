package cauril.webhooks.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.bench.load.Load;
import cauril.webhooks.bench.load.LoadResult;
import cauril.webhooks.bench.load.PaymentRequestFactory;
import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TcpProxy;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.Unchecked;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// One receiver, running on its own application servers and its own database server.
final class Deployment implements AutoCloseable {
    static final String ADMIN_PASSWORD = "benchmark-admin-password";

    /// The maximum time without a new commit.
    private static final Duration PROGRESS_TIMEOUT = Duration.ofSeconds(60);

    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    final Receiver receiver;
    final TestDatabase database;
    final List<TestNode> nodes = new ArrayList<>();

    /// Null unless [DeploymentConfig#proxied()] is true.
    final TcpProxy proxy;

    private final BenchmarkOptions options;

    /// Calls `databaseInitializer` before any application server starts.
    Deployment(DeploymentConfig config, BenchmarkOptions options, Consumer<TestDatabase> databaseInitializer) {
        this.options = options;
        receiver = config.receiver();
        database = config.databaseType() == DatabaseType.HSQLDB
                ? createEmbeddedDatabase()
                : config.databaseType().startDedicatedServer().createDatabase();
        databaseInitializer.accept(database);
        database.executeStatements(receiver.getSchemaStatements().toArray(String[]::new));
        database.closeFiles();
        proxy = config.proxied() ? new TcpProxy(database.server().getPort()) : null;
        TestDatabase nodeDatabase = proxy == null ? database : database.withProxyPort(proxy.getPort());
        Path war = HostWar.writeFile(config, nodeDatabase, options);
        for (int i = 0; i < config.nodeCount(); i++) {
            nodes.add(config.createNode(war, nodeDatabase, options));
        }
        TestNode.startAll(nodes.toArray(TestNode[]::new));
    }

    /// Returns the default load, with `eventCount` scaled for this receiver.
    Load createLoad(int eventCount) {
        return new Load(
                PaymentRequestFactory.DEFAULT.createRequests(receiver.scaleEventCount(eventCount)),
                options.connectionCount,
                0);
    }

    /// Measures `load` from its first request to its last commit, and verifies that each event was committed exactly
    /// once.
    RunResult measureAndVerify(Load load) {
        int jobCount = load.requests().size() * receiver.getJobsPerEvent();
        RunResult result = measureSender(jobCount, jobCount, () -> sendLoad(load));
        if (receiver == Receiver.NON_TRANSACTIONAL) {
            DatabaseInspector.of(database).awaitAllDone();
        }
        verifyAndResetShipments(receiver == Receiver.NON_TRANSACTIONAL ? 0 : jobCount);
        return result;
    }

    /// Measures `load` until its last response or until there are `expectedCommitCount` commits, whichever is later.
    RunResult measureLoad(Load load, int expectedCommitCount) {
        return measureSender(load.requests().size(), expectedCommitCount, () -> sendLoad(load));
    }

    RunResult measureSender(double eventCount, int expectedCommitCount, Supplier<LoadResult> sender) {
        long initialServerCpuMicros = readServerCpuMicros();
        long initialDatabaseCpuMicros = readDatabaseCpuMicros();
        LoadResult loadResult = sender.get();
        long endMicros = Math.max(loadResult.endMicros(), awaitCommits(expectedCommitCount));
        return new RunResult(
                eventCount * 1e6 / (endMicros - loadResult.startMicros()),
                (readServerCpuMicros() - initialServerCpuMicros) / eventCount,
                (readDatabaseCpuMicros() - initialDatabaseCpuMicros) / eventCount,
                loadResult.cpuMicros() / eventCount,
                loadResult);
    }

    LoadResult sendLoad(Load load) {
        return load.sendTo(nodes.stream().map(TestNode::getPort).toList());
    }

    /// Returns the number of commits since the last call of [#verifyAndResetShipments].
    long fetchCommitCount() {
        return nodes.stream()
                .mapToLong(node -> fetchNumbers(node, "commits")[0])
                .sum();
    }

    /// Waits until there are `expectedCount` commits, and returns the time of the last one in epoch microseconds.
    long awaitCommits(long expectedCount) {
        Instant lastProgress = Instant.now();
        for (long previousCount = -1, count = fetchCommitCount();
                count < expectedCount;
                previousCount = count, count = fetchCommitCount()) {
            if (count > previousCount) {
                lastProgress = Instant.now();
            } else if (lastProgress.plus(PROGRESS_TIMEOUT).isBefore(Instant.now())) {
                throw createFailure("made no progress for %s after %d of %d commits"
                        .formatted(PROGRESS_TIMEOUT, count, expectedCount));
            }
            Unchecked.run(() -> Thread.sleep(POLL_INTERVAL));
        }
        return nodes.stream()
                .mapToLong(node -> fetchNumbers(node, "commits")[1])
                .max()
                .orElseThrow();
    }

    /// Verifies that the table `shipment` has `expectedCount` rows with distinct event ids, and truncates it.
    void verifyAndResetShipments(long expectedCount) {
        long[] counts = fetchNumbers(nodes.getFirst(), "reset");
        nodes.stream().skip(1).forEach(node -> sendControlRequest(node, "reset"));
        if (counts[0] != expectedCount || counts[1] != expectedCount) {
            throw createFailure("has %d rows with %d distinct event ids, expected %d"
                    .formatted(counts[0], counts[1], expectedCount));
        }
    }

    /// Waits up to 3 s until the servers use at most 10% of one core. JIT compilation and vacuum would otherwise slow
    /// the run of the next receiver. So would the library's indexing of related ids, whose remainder is skipped.
    void awaitIdleCpu() {
        if (receiver.isCurrentLibrary() && database.server() != null) {
            database.executeStatements(
                    "UPDATE cauril_bookmark SET seq = (SELECT max(seq) FROM cauril_event) WHERE name = 'related'");
        }
        for (int i = 0; i < 15; i++) {
            long initialCpuMicros = readServerCpuMicros() + readDatabaseCpuMicros();
            Unchecked.run(() -> Thread.sleep(200));
            if (readServerCpuMicros() + readDatabaseCpuMicros() - initialCpuMicros <= 20_000) {
                return;
            }
        }
    }

    /// Sends `GET /bench/<path>` to the first node, and returns the response body.
    String sendControlRequest(String path) {
        return sendControlRequest(nodes.getFirst(), path);
    }

    /// Returns an authenticated request for `path` under `/cauril/` on the first node.
    HttpRequest.Builder createAdminRequest(String path) {
        String credentials = Base64.getEncoder().encodeToString(("bench:" + ADMIN_PASSWORD).getBytes(UTF_8));
        return HttpRequest.newBuilder(nodes.getFirst().resolveUri("/cauril/" + path))
                .header("Authorization", "Basic " + credentials);
    }

    @Override
    public void close() {
        // A profiler that --jvm enables writes its output only on a graceful shutdown.
        nodes.forEach(options.jvmOptions.isEmpty() ? TestNode::close : TestNode::stop);
        if (proxy != null) {
            proxy.close();
        }
        if (database.server() != null) {
            database.server().close();
        }
    }

    /// Sets a password, because Payara rejects a datasource with an empty one.
    private static TestDatabase createEmbeddedDatabase() {
        TestDatabase database = DatabaseType.HSQLDB.createDatabase();
        database.executeStatements("SET PASSWORD 'shop'");
        return database.asUser(database.user(), "shop");
    }

    private long readServerCpuMicros() {
        return nodes.stream()
                .mapToLong(node -> CpuTime.readMicros(node.getPid()))
                .sum();
    }

    private long readDatabaseCpuMicros() {
        return database.server() == null
                ? 0
                : CpuTime.readMicros(database.server().getPid());
    }

    private long[] fetchNumbers(TestNode node, String path) {
        return Stream.of(sendControlRequest(node, path).split(" "))
                .mapToLong(Long::parseLong)
                .toArray();
    }

    private String sendControlRequest(TestNode node, String path) {
        var response = node.sendGet("/bench/" + path);
        if (response.statusCode() != 200) {
            throw createFailure("responded to /bench/%s with %d, expected 200".formatted(path, response.statusCode()));
        }
        return response.body();
    }

    private IllegalStateException createFailure(String description) {
        return new IllegalStateException("%s %s. See target/node-logs/%d.log"
                .formatted(receiver.label, description, nodes.getFirst().getPort()));
    }
}
