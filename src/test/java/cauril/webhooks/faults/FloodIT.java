package cauril.webhooks.faults;

import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TcpProxy;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.testing.TestSender;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Floods of invalid requests. The node has a heap of 256 MB, and exits on its first `OutOfMemoryError`.
@Tag("faults")
class FloodIT {
    private static final int FLOOD_CLIENT_COUNT = 200;

    /// With this many slow reads, the read timeout is 2 s instead of 20 s. Their bodies still fit in the memory limit.
    private static final int SHORT_TIMEOUT_CLIENT_COUNT = 8;

    private static final int MAX_IDLE_BYTES_PER_SECOND = 2000;
    private static final TestDatabase DATABASE = DatabaseType.POSTGRESQL.createDatabase();

    @AutoClose
    private static final TcpProxy PROXY = new TcpProxy(DATABASE.server().getPort());

    @AutoClose
    private static final FaultNode NODE = new FaultNode(DATABASE.withProxyPort(PROXY.getPort()));

    @BeforeAll
    static void startNode() {
        NODE.server.withJvmOptions("-Xmx256m", "-XX:+ExitOnOutOfMemoryError").start();
    }

    @Test
    void unsignedFloodCausesNoDatabaseWorkAndFewLogLines() {
        // The bodies total 400 MB, so the node cannot retain them.
        byte[] body = createPaymentEvent("unsigned")
                .with("padding", "x".repeat(50_000))
                .body();
        TestSender sender = NODE.server.getSender();
        long initialLineCount = NODE.server.readLog().lines().count();
        long initialByteCount = PROXY.getRequestByteCount();
        Instant startTime = Instant.now();
        Map<String, String> wrongSignature =
                Map.of("Cauril-Signature", "t=" + startTime.getEpochSecond() + ",v1=" + "0".repeat(64));

        List<List<Integer>> statusesByClient = new ConcurrentClients<>(
                        16,
                        _ -> IntStream.range(0, 500)
                                .mapToObj(index -> sender.post(body, index % 2 == 0 ? Map.of() : wrongSignature)
                                        .status())
                                .toList())
                .awaitResults();

        long elapsedSeconds = Duration.between(startTime, Instant.now()).toSeconds() + 1;
        assertThat(statusesByClient).allSatisfy(statuses -> assertThat(statuses).containsOnly(400));
        assertThat(PROXY.getRequestByteCount() - initialByteCount)
                .as("bytes sent to the database")
                .isLessThan(elapsedSeconds * MAX_IDLE_BYTES_PER_SECOND);
        assertThat(NODE.server.readLog().lines().count() - initialLineCount)
                .as("new log lines")
                .isBetween(1L, 12 + elapsedSeconds / 2);
    }

    @ParameterizedTest
    @EnumSource(MalformedRequestClient.class)
    void invalidBodyGetsItsDocumentedStatus(MalformedRequestClient client) {
        int clientCount = switch (client) {
            case OVERSIZED, ENDLESS, NESTED -> 1;
            case SLOW, STALLED -> SHORT_TIMEOUT_CLIENT_COUNT;
        };

        assertThat(startClients(client, clientCount).awaitResults()).containsOnly(getExpectedStatus(client));
    }

    @ParameterizedTest
    @EnumSource(MalformedRequestClient.class)
    void floodOfInvalidBodiesIsRejectedWhileValidEventsAreAccepted(MalformedRequestClient client) {
        ConcurrentClients<Integer> flood = startClients(client, FLOOD_CLIENT_COUNT);
        Instant startTime = Instant.now();

        NODE.server.sendUntilAcknowledged(createPaymentEvent("during_" + client));

        System.out.printf(
                "A valid event among %s bodies took %s%n", client, Duration.between(startTime, Instant.now()));
        assertThat(flood.awaitResults())
                .contains(getExpectedStatus(client))
                .filteredOn(status -> status != getExpectedStatus(client))
                .isSubsetOf(getOverloadStatuses(client));
        // This body is large, so it is accepted only if the flood has released its memory.
        NODE.server.sendAndAssertAccepted(createPaymentEvent("after_" + client).with("padding", "x".repeat(900_000)));
        NODE.inspector.awaitCommittedOnce("during_" + client);
        NODE.inspector.awaitCommittedOnce("after_" + client);
    }

    private static ConcurrentClients<Integer> startClients(MalformedRequestClient client, int clientCount) {
        return new ConcurrentClients<>(clientCount, _ -> client.sendRequest(NODE.server.getWebhookUri()));
    }

    private static int getExpectedStatus(MalformedRequestClient client) {
        return switch (client) {
            // WildFly itself rejects a Content-Length above its max-post-size.
            case OVERSIZED -> TestNode.isWildFly() ? 400 : 413;
            case ENDLESS -> 413;
            case NESTED -> 400;
            case SLOW, STALLED -> 408;
        };
    }

    /// Large bodies wait for memory. One that gets none receives 503, and one that gets it late exceeds the read
    /// timeout
    /// and receives 408.
    private static Set<Integer> getOverloadStatuses(MalformedRequestClient client) {
        return switch (client) {
            case OVERSIZED, SLOW -> Set.of();
            case ENDLESS, NESTED, STALLED -> Set.of(408, 503);
        };
    }
}
