package cauril.webhooks.host;

import static java.util.stream.Collectors.toMap;

import cauril.webhooks.demo.launch.Ports;
import cauril.webhooks.fixture.Unchecked;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.zip.GZIPInputStream;

/// Receives spans with the protocol `http/protobuf` on the loopback address.
final class OtlpReceiver implements AutoCloseable {
    private final Queue<Span> spans = new ConcurrentLinkedQueue<>();
    private final HttpServer server =
            Unchecked.get(() -> HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral(Ports.LOOPBACK), 0), 0));

    OtlpReceiver() {
        server.createContext("/v1/traces", this::receiveSpans);
        server.start();
    }

    String getEndpoint() {
        return "http://" + Ports.LOOPBACK + ":" + server.getAddress().getPort();
    }

    /// Returns the spans with `name`, in the order of their export.
    List<Span> findSpans(String name) {
        return spans.stream().filter(span -> span.getName().equals(name)).toList();
    }

    /// Returns the string and integer attributes of `span`.
    static Map<String, Object> getAttributes(Span span) {
        return span.getAttributesList().stream()
                .collect(toMap(
                        KeyValue::getKey,
                        attribute -> attribute.getValue().hasIntValue()
                                ? attribute.getValue().getIntValue()
                                : attribute.getValue().getStringValue()));
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void receiveSpans(HttpExchange exchange) throws IOException {
        try (exchange) {
            InputStream body = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"))
                    ? new GZIPInputStream(exchange.getRequestBody())
                    : exchange.getRequestBody();
            ExportTraceServiceRequest.parseFrom(body).getResourceSpansList().stream()
                    .flatMap(resource -> resource.getScopeSpansList().stream())
                    .forEach(scope -> spans.addAll(scope.getSpansList()));
            exchange.getResponseHeaders().set("Content-Type", "application/x-protobuf");
            exchange.sendResponseHeaders(200, -1);
        }
    }
}
