package cauril.webhooks.testing;

import cauril.webhooks.internal.json.EventBody;
import cauril.webhooks.internal.json.MalformedEventException;
import cauril.webhooks.signature.Secret;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Signs events and posts them to an endpoint, without retries. It is thread-safe, reuses its connections and does
/// not follow redirects. It throws [UncheckedIOException] if no complete response arrives within the timeout.
public final class TestSender {
    private static final Pattern VALID_HEADER_VALUE = Pattern.compile("[ -~]+");

    // Responses are small, so reading them on the client's selector thread is faster than using a thread pool.
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .executor(Runnable::run)
            .build();
    private final URI url;
    private final Secret secret;
    private final Duration timeout;

    /// Creates a sender with a timeout of 30 seconds for each request.
    public TestSender(URI url, String secret) {
        this(url, Secret.of(secret), Duration.ofSeconds(30));
    }

    /// Creates a sender that waits at most `timeout` for each response.
    public TestSender(URI url, Secret secret, Duration timeout) {
        this.url = url;
        this.secret = secret;
        this.timeout = timeout;
    }

    /// Signs `event` with the current time and posts it.
    public Reply send(TestEvent<?> event) {
        return sendSigned(event.body(), event.id());
    }

    /// Signs `body` with the current time and posts it unchanged, even if it is not a valid event.
    public Reply send(byte[] body) {
        return sendSigned(body, findEventId(body));
    }

    /// Posts `body` with `headers` and a JSON `Content-Type`. It adds no signature, so use it to test rejected
    /// requests.
    public Reply post(byte[] body, Map<String, String> headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .timeout(timeout)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        headers.forEach(request::setHeader);
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        try {
            HttpResponse<String> response = client.send(request.build(), _ -> new BoundedBodySubscriber(deadlineNanos));
            return new Reply(response.statusCode(), response.body(), response.headers());
        } catch (IOException e) {
            throw new UncheckedIOException("No response from " + url, e);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new UncheckedIOException("No response from " + url, new InterruptedIOException("interrupted"));
        }
    }

    private Reply sendSigned(byte[] body, @Nullable String eventId) {
        Map<String, String> headers = new HashMap<>();
        headers.put("Cauril-Signature", secret.sign(body, Instant.now()));
        if (eventId != null && VALID_HEADER_VALUE.matcher(eventId).matches()) {
            headers.put("Cauril-Event-Id", eventId);
        }
        return post(body, headers);
    }

    private static @Nullable String findEventId(byte[] body) {
        try {
            return new EventBody(body).parseEnvelope().id();
        } catch (MalformedEventException _) {
            return null;
        }
    }
}
