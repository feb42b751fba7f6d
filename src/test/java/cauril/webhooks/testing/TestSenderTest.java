package cauril.webhooks.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.PaymentEvent;
import cauril.webhooks.signature.Secret;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class TestSenderTest {
    @AutoClose
    private final MockReceiver receiver = new MockReceiver();

    private final URI url = receiver.getUrl();
    private final String secret = MockReceiver.SECRET;

    @Test
    void eventSentTwiceIsADuplicate() {
        TestSender cauril = new TestSender(url, secret);
        var event = TestEvent.of(PaymentEvent.Succeeded.class).livemode(true);

        assertThat(cauril.send(event).accepted()).isTrue();
        assertThat(cauril.send(event).duplicate()).isTrue();

        assertThat(receiver.getRequests().getFirst().getHeaders().getFirst("Cauril-Event-Id"))
                .isEqualTo(event.id());
    }

    @Test
    void bodyIsSentUnchangedWhenItsIdIsNotAValidHeaderValue() {
        byte[] body = "\uFEFF{ \"id\": \"₲\\r\\nX: y\", \"type\": \"t\" }\r\n".getBytes(UTF_8);

        assertThat(new TestSender(url, secret).send(body).accepted()).isTrue();
        assertThat(receiver.getRequests().getFirst().body().copyBytes()).isEqualTo(body);
        assertThat(receiver.getRequests().getFirst().getHeaders().containsKey("X"))
                .isFalse();
    }

    @Test
    void redirectIsNotFollowed() {
        receiver.setHandler(request -> request.sendResponse(307, "", Map.of("Location", "/login")));

        assertThat(new TestSender(url, secret)
                        .send(TestEvent.of("invoice.paid"))
                        .acknowledged())
                .isFalse();
        assertThat(receiver.getRequests()).hasSize(1);
    }

    @Test
    void responseWithoutBodyIsRead() {
        receiver.setHandler(request -> request.exchange().sendResponseHeaders(204, -1));

        assertThat(new TestSender(url, secret).send(TestEvent.of("invoice.paid")))
                .hasToString("204");
    }

    @Test
    void longResponseIsTruncated() {
        receiver.setHandler(request -> request.sendResponse(200, "x".repeat(5_000_000)));

        assertThat(new TestSender(url, secret)
                        .send(TestEvent.of("invoice.paid"))
                        .text())
                .hasSize(8192);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void incompleteResponseTimesOut(boolean headersSent) {
        receiver.setHandler(request -> {
            if (headersSent) {
                request.exchange().sendResponseHeaders(200, 9);
                request.exchange().getResponseBody().flush();
            }
            new CountDownLatch(1).await();
        });
        TestSender sender = new TestSender(url, Secret.of(secret), Duration.ofMillis(300));

        assertThatThrownBy(() -> sender.send(TestEvent.of("invoice.paid"))).isInstanceOf(UncheckedIOException.class);
    }
}
