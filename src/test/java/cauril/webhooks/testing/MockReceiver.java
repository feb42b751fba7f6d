package cauril.webhooks.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.internal.json.Envelope;
import cauril.webhooks.internal.json.EventBody;
import cauril.webhooks.internal.json.MalformedEventException;
import cauril.webhooks.signature.Secret;
import cauril.webhooks.signature.Secrets;
import cauril.webhooks.signature.Verdict;
import cauril.webhooks.signature.Verifier;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/// A loopback endpoint that records each request and responds with a replaceable [RequestHandler].
public final class MockReceiver implements AutoCloseable {
    public static final String SECRET = "mock_secret";

    static {
        // Without TCP_NODELAY, each response body waits 40 ms for the ACK of its headers.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    public interface RequestHandler {
        void handle(Request request) throws IOException, InterruptedException;
    }

    public record Request(HttpExchange exchange, EventBody body) {
        public Headers getHeaders() {
            return exchange.getRequestHeaders();
        }

        public Envelope parseEnvelope() {
            return body.parseEnvelope();
        }

        public String getBodyText() {
            return new String(body.copyBytes(), UTF_8);
        }

        public void sendResponse(int status, String text) throws IOException {
            sendResponse(status, text, Map.of());
        }

        public void sendResponse(int status, String text, Map<String, String> headers) throws IOException {
            headers.forEach(exchange.getResponseHeaders()::add);
            byte[] bytes = (text + "\n").getBytes(UTF_8);
            exchange.sendResponseHeaders(status, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }

    private final ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private final HttpServer server;
    private volatile RequestHandler handler = createConformingHandler(Duration.ofMinutes(5));

    public MockReceiver() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 64);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(executor);
        server.createContext("/", exchange -> {
            try (exchange) {
                Request request = new Request(
                        exchange, new EventBody(exchange.getRequestBody().readAllBytes()));
                requests.add(request);
                handler.handle(request);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        });
        server.start();
    }

    /// Creates a handler that responds as this library's receiver does.
    public static RequestHandler createConformingHandler(Duration tolerance) {
        Verifier verifier = new Verifier(tolerance, Clock.systemUTC());
        Secrets secrets = new Secrets(List.of(Secret.of(SECRET)), List.of());
        Set<String> storedIds = ConcurrentHashMap.newKeySet();
        return request -> {
            String signature = request.getHeaders().getFirst("Cauril-Signature");
            if (verifier.verify(signature, request.body().copyBytes(), secrets) instanceof Verdict.Refused rejection) {
                request.sendResponse(400, rejection.message());
                return;
            }
            try {
                request.sendResponse(200, storedIds.add(request.parseEnvelope().id()) ? "accepted" : "duplicate");
            } catch (MalformedEventException e) {
                request.sendResponse(400, e.getMessage());
            }
        };
    }

    public void setHandler(RequestHandler handler) {
        this.handler = handler;
    }

    public URI getUrl() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/webhooks/cauril");
    }

    public List<Request> getRequests() {
        return List.copyOf(requests);
    }

    @Override
    public void close() {
        executor.shutdownNow();
        server.stop(0);
    }
}
