package cauril.webhooks.host;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.host.OtlpReceiver.getAttributes;
import static io.opentelemetry.proto.trace.v1.Status.StatusCode.STATUS_CODE_ERROR;
import static io.opentelemetry.proto.trace.v1.Status.StatusCode.STATUS_CODE_UNSET;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.demo.launch.Ports;
import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TcpProxy;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.host.app.TracedObserver;
import cauril.webhooks.signature.Secret;
import cauril.webhooks.testing.TestEvent;
import cauril.webhooks.testing.TestSender;
import io.opentelemetry.proto.trace.v1.Span;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.io.StringReader;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/// A server that has MicroProfile Health and Telemetry, and an application that has no account `default`.
@Tag("host")
@Execution(ExecutionMode.SAME_THREAD)
class MicroProfileIT {
    private static final String GATEWAY_TRACE_ID = "0af7651916cd43dd8448eb211c80319c";

    private static OtlpReceiver receiver;
    private static TestNode node;
    private static URI readinessUri;

    private final TestDatabase database = DatabaseType.POSTGRESQL.createDatabase();
    private final TcpProxy proxy = new TcpProxy(database.server().getPort());
    private final WarBuilder war = new WarBuilder()
            .addDataSource(HostWars.DATA_SOURCE, database.withProxyPort(proxy.getPort()), HostWars.POOL_XML)
            .addClasses(TracedObserver.class);

    @BeforeAll
    static void startNode() {
        receiver = new OtlpReceiver();
        node = new TestNode()
                .withContextPath("/shop")
                .withSetting("secret", null)
                .withSetting("accounts", "mx-retail")
                .withSetting("accounts.mx-retail.secret", TestNode.SECRET)
                .withSetting("datasource", HostWars.DATA_SOURCE)
                .withEnvironmentVariable("OTEL_EXPORTER_OTLP_ENDPOINT", receiver.getEndpoint())
                .withEnvironmentVariable("OTEL_EXPORTER_OTLP_PROTOCOL", "http/protobuf")
                .withEnvironmentVariable("OTEL_BSP_SCHEDULE_DELAY", "100")
                .withEnvironmentVariable("OTEL_TRACES_EXPORTER", "otlp")
                .withEnvironmentVariable("OTEL_METRICS_EXPORTER", "none")
                .withEnvironmentVariable("OTEL_LOGS_EXPORTER", "none");
        int healthPort = TestNode.isWildFly() ? Ports.findFreePort() : node.getPort();
        if (TestNode.isWildFly()) {
            node.withArguments(
                    "--server-config=standalone-microprofile.xml", "-Djboss.management.http.port=" + healthPort);
        }
        readinessUri = URI.create("http://" + Ports.LOOPBACK + ":" + healthPort + "/health/ready");
        node.start();
    }

    @AfterEach
    void undeployWar() {
        node.undeploy();
        proxy.close();
    }

    @AfterAll
    static void stopNode() {
        node.close();
        receiver.close();
    }

    @Test
    void attemptsAreLinkedConsumerSpansAndReadinessFollowsTheDatabase() {
        war.addFile("WEB-INF/classes/META-INF/microprofile-config.properties", "otel.sdk.disabled=false");
        node.deploy(war.writeFile("shop"));
        awaitReadiness("UP", true);

        String eventId = sendPayment();

        assertSpans(eventId);
        proxy.setRejectConnections(true);
        proxy.closeConnections();
        awaitReadiness("DOWN", false);
        assertThat(List.of("live", "started"))
                .allSatisfy(probe -> assertThat(node.sendRequest(HttpRequest.newBuilder(readinessUri.resolve(probe)))
                                .statusCode())
                        .isEqualTo(200));
    }

    @Test
    void tracingIsOffByDefaultAndReadinessCanIgnoreTheDatabase() {
        node.deploy(war.withSetting("readiness.require-database", "false").writeFile("shop"));

        sendPayment();

        assertThat(DatabaseInspector.of(database).countRows("cauril_event WHERE trace IS NULL"))
                .isOne();
        assertThat(new TestSender(node.getWebhookUri(), TestNode.SECRET)
                        .send(createPaymentEvent())
                        .toString())
                .startsWith("404 no account has this path");
        proxy.setRejectConnections(true);
        proxy.closeConnections();
        awaitReadiness("UP", false);
    }

    private static void assertSpans(String eventId) {
        awaitWithTimeout().untilAsserted(() -> {
            assertThat(receiver.findSpans("send payment.succeeded")).hasSize(1);
            assertThat(receiver.findSpans("process payment.succeeded")).hasSize(2);
        });
        Span request = receiver.findSpans("send payment.succeeded").getFirst();
        List<Span> attempts = receiver.findSpans("process payment.succeeded");

        assertThat(HexFormat.of().formatHex(request.getTraceId().toByteArray())).isEqualTo(GATEWAY_TRACE_ID);
        assertThat(getAttributes(request)).containsEntry("messaging.cauril.outcome", "accepted");
        assertThat(attempts).allSatisfy(attempt -> {
            assertThat(attempt.getKind()).isEqualTo(Span.SpanKind.SPAN_KIND_CONSUMER);
            assertThat(attempt.getParentSpanId()).isEmpty();
            assertThat(attempt.getLinksList()).extracting(Span.Link::getSpanId).containsExactly(request.getSpanId());
            assertThat(getAttributes(attempt))
                    .containsAllEntriesOf(Map.of(
                            "messaging.system", "cauril",
                            "messaging.operation.type", "process",
                            "messaging.destination.name", "payment.succeeded",
                            "messaging.message.id", eventId,
                            "messaging.consumer.group.name", "default",
                            "messaging.cauril.account", "mx-retail"));
        });
        assertThat(attempts)
                .extracting(attempt -> getAttributes(attempt).get("messaging.cauril.attempt"))
                .containsExactly(1L, 2L);
        assertThat(attempts)
                .extracting(attempt -> attempt.getStatus().getCode())
                .containsExactly(STATUS_CODE_ERROR, STATUS_CODE_UNSET);
        assertThat(getAttributes(attempts.getFirst())).containsEntry("error.type", "java.lang.IllegalStateException");
        assertThat(receiver.findSpans("mark paid"))
                .extracting(Span::getParentSpanId)
                .isEqualTo(attempts.stream().map(Span::getSpanId).toList());
        assertThat(request + " " + attempts).doesNotContain("payer@example.com");
    }

    /// Returns the event id.
    private static String sendPayment() {
        TestEvent<?> event = createPaymentEvent().with("email", "payer@example.com");
        Map<String, String> headers = Map.of(
                "Cauril-Signature",
                Secret.of(TestNode.SECRET).sign(event.body(), Instant.now()),
                "traceparent",
                "00-" + GATEWAY_TRACE_ID + "-b7ad6b7169203331-01");
        var sender = new TestSender(node.resolveUri("/webhooks/cauril/mx-retail"), TestNode.SECRET);
        assertThat(sender.post(event.body(), headers)).hasToString("200 accepted");
        return event.id();
    }

    private static void awaitReadiness(String expectedStatus, boolean expectedReceiving) {
        awaitWithTimeout().untilAsserted(() -> {
            String body = node.sendRequest(HttpRequest.newBuilder(readinessUri)).body();
            JsonObject response = Json.createReader(new StringReader(body)).readObject();
            assertThat(response.getString("status")).as(body).isEqualTo(expectedStatus);
            assertThat(response.getJsonArray("checks").getValuesAs(JsonObject.class))
                    .filteredOn(check -> check.getString("name").equals("cauril-webhooks"))
                    .extracting(check -> check.getJsonObject("data")
                            .get("receiving")
                            .toString()
                            .replace("\"", ""))
                    .containsExactly(Boolean.toString(expectedReceiving));
        });
    }
}
