package cauril.webhooks.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.signature.Secret;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/// Creates serialized HTTP requests for `payment.succeeded` events with random ids and a body of exactly `bodySize`
/// bytes.
///
/// @param objectId the `data.object.id` of every event, or null for a different one in each event
public record PaymentRequestFactory(int bodySize, String objectId, String secret) {
    public static final PaymentRequestFactory DEFAULT = new PaymentRequestFactory(1024, null, TestNode.SECRET);

    private static final String BODY_SUFFIX = "],\"note\":\"%s\"}}}";

    public PaymentRequestFactory withBodySize(int newBodySize) {
        return new PaymentRequestFactory(newBodySize, objectId, secret);
    }

    public PaymentRequestFactory withObjectId(String newObjectId) {
        return new PaymentRequestFactory(bodySize, newObjectId, secret);
    }

    public PaymentRequestFactory withSecret(String newSecret) {
        return new PaymentRequestFactory(bodySize, objectId, newSecret);
    }

    /// Signs with the current time, so the requests must be sent within the signature tolerance of 5 minutes.
    public List<SignedRequest> createRequests(int count) {
        Secret signingSecret = Secret.of(secret);
        return Stream.generate(() -> createRequest(signingSecret)).limit(count).toList();
    }

    public String createBody(String eventId, String paymentId) {
        String prefix = """
                {"id":"%s","type":"payment.succeeded","api_version":"2026-01-01","created_at":"%s","livemode":true,\
                "data":{"object":{"id":"%s","order_id":"order_%s","amount":4990,"currency":"USD","status":"succeeded",\
                "customer":{"id":"cus_%s","name":"Example Customer","email":"customer@example.com"},\
                "method":{"kind":"card","last4":"4242","exp_month":12,"exp_year":2030},"items":[""".formatted(eventId, Instant.now(), paymentId, createRandomId(), createRandomId());
        var json = new StringBuilder(bodySize).append(prefix);
        for (String separator = ""; json.length() < bodySize - 120; separator = ",") {
            json.append(separator)
                    .append("{\"sku\":\"")
                    .append(createRandomId())
                    .append("\",\"quantity\":1,\"amount\":499}");
        }
        String padding = "x".repeat(bodySize - json.length() - BODY_SUFFIX.length() + "%s".length());
        return json.append(BODY_SUFFIX.formatted(padding)).toString();
    }

    private SignedRequest createRequest(Secret signingSecret) {
        String eventId = "evt_" + createRandomId();
        byte[] body = createBody(eventId, objectId == null ? "pay_" + createRandomId() : objectId)
                .getBytes(UTF_8);
        byte[] headers = """
                POST /webhooks/cauril HTTP/1.1\r
                Host: localhost\r
                Content-Type: application/json\r
                Cauril-Event-Id: %s\r
                Cauril-Signature: %s\r
                Content-Length: %d\r
                \r
                """.formatted(eventId, signingSecret.sign(body, Instant.now()), body.length)
                .getBytes(UTF_8);
        ByteBuffer request = ByteBuffer.allocate(headers.length + body.length)
                .put(headers)
                .put(body)
                .flip();
        return new SignedRequest(eventId, request, secret.equals(TestNode.SECRET) ? 200 : 400);
    }

    private static String createRandomId() {
        var random = ThreadLocalRandom.current();
        return HexFormat.of().toHexDigits(random.nextLong()) + HexFormat.of().toHexDigits(random.nextLong());
    }
}
