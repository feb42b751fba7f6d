package cauril.webhooks.server;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.testing.Reply;
import com.stripe.net.Webhook;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The signatures are computed by stripe-java, an independent implementation of Cauril's scheme.
class SignatureIT extends DefaultSettingsTestBase {
    private static final String WRONG_DIGEST = "0".repeat(64);

    private byte[] body = createPaymentEvent().body();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t=$T,v1=$VALID",
                "t=$T,v1=$VALID,v1=$WRONG",
                "t=$T,v1=$WRONG,v1=$VALID",
                "v1=$VALID,t=$T",
                "t=$T , v1=$VALID",
                "t=$T,v0=$WRONG,v1=$VALID,next=1",
                "t=$T,v1=$UPPERCASE"
            })
    void headerWithOneValidSignatureIsAccepted(String headerTemplate) {
        assertAccepted(postBody(expandTemplate(headerTemplate)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t=$T,v1=$WRONG",
                "t=$T,v0=$VALID",
                "t=$T,v1=",
                "t=$T,v1=zz",
                "t=$T",
                "v1=$VALID",
                "t=$T,t=$T,v1=$VALID",
                "t=now,v1=$VALID",
                "$VALID"
            })
    void wrongOrMalformedSignatureIsRejectedAndStoresNothing(String headerTemplate) {
        assertRejected(postBody(expandTemplate(headerTemplate)));

        assertAccepted(sender.send(body));
    }

    @Test
    void missingSignatureIsRejectedWithHeaderName() {
        Reply response = sender.post(body, Map.of());

        assertRejected(response);
        assertThat(response.text()).contains("Cauril-Signature");
    }

    @Test
    void bodyModifiedAfterSigningIsRejected() {
        String header = signBody(body);
        body = (new String(body, UTF_8) + "\n").getBytes(UTF_8);

        Reply response = postBody(header);

        assertRejected(response);
        assertThat(response.text()).containsIgnoringCase("signature");
    }

    @ParameterizedTest
    @CsvSource({"-300, 200", "300, 200", "-301, 400", "301, 400"})
    void toleranceIsFiveMinutesInBothDirections(long offsetSeconds, int expectedStatus) {
        assertThat(postWithTimestampOffset(offsetSeconds).status()).isEqualTo(expectedStatus);
    }

    @Test
    void timestampInMillisecondsIsRejected() {
        assertRejected(postBody(createHeader(String.valueOf(System.currentTimeMillis()))));
    }

    @Test
    void timestampOf25DigitsIsRejected() {
        assertRejected(postBody(createHeader("1".repeat(25))));
    }

    /// Sends new events until a request and its response fall within one epoch second. The server uses the same clock,
    /// so it then computed exactly `offsetSeconds`.
    private Reply postWithTimestampOffset(long offsetSeconds) {
        return awaitWithTimeout()
                .until(
                        () -> {
                            body = createPaymentEvent().body();
                            long epochSecond = Instant.now().getEpochSecond();
                            Reply response = postBody(createHeader(String.valueOf(epochSecond + offsetSeconds)));
                            return Instant.now().getEpochSecond() == epochSecond ? response : null;
                        },
                        response -> response != null);
    }

    private String expandTemplate(String headerTemplate) {
        String timestamp = String.valueOf(Instant.now().getEpochSecond());
        return headerTemplate
                .replace("$T", timestamp)
                .replace("$VALID", computeHmac(timestamp))
                .replace("$UPPERCASE", computeHmac(timestamp).toUpperCase(Locale.ROOT))
                .replace("$WRONG", WRONG_DIGEST);
    }

    private String createHeader(String timestamp) {
        return "t=" + timestamp + ",v1=" + computeHmac(timestamp);
    }

    private String computeHmac(String timestamp) {
        return Unchecked.get(
                () -> Webhook.Util.computeHmacSha256(TestNode.SECRET, timestamp + "." + new String(body, UTF_8)));
    }

    private Reply postBody(String signatureHeader) {
        return sender.post(body, Map.of("Cauril-Signature", signatureHeader));
    }

    private static void assertRejected(Reply response) {
        assertThat(response.status()).as(response.text()).isEqualTo(400);
        assertThat(response.text())
                .isNotBlank()
                .hasLineCount(1)
                .doesNotContain(TestNode.SECRET)
                .doesNotContainPattern("[0-9a-f]{64}");
        assertThat(response.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/plain");
    }
}
