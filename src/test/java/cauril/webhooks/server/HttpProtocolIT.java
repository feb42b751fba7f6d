package cauril.webhooks.server;

import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.fixture.TestEvents.createUniqueId;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.testing.Reply;
import cauril.webhooks.testing.TestSender;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpProtocolIT extends DefaultSettingsTestBase {
    private static final int MAX_BODY_BYTES = 1024 * 1024;
    private static final int WILDFLY_MAX_POST_SIZE = 10 * 1024 * 1024;

    @Test
    void firstDeliveryIsAcceptedAndSecondIsDuplicate() {
        var event = createPaymentEvent();

        Reply firstResponse = sender.send(event);

        assertAccepted(firstResponse);
        assertThat(firstResponse.headers().firstValue("Content-Type").orElseThrow())
                .startsWith("text/plain");
        assertThat(sender.send(event)).hasToString("200 duplicate");
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET", "HEAD", "PUT", "DELETE", "PATCH", "OPTIONS"})
    void onlyPostIsAllowed(String method) {
        var response =
                node.sendRequest(HttpRequest.newBuilder(node.getWebhookUri()).method(method, BodyPublishers.noBody()));

        assertThat(response.statusCode()).isEqualTo(405);
        assertThat(response.headers().firstValue("Allow")).hasValue("POST");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    ''                                      | JSON
                    id=evt_1&type=payment.created           | JSON
                    []                                      | JSON object
                    null                                    | JSON object
                    {}                                      | "id"
                    {"id":"evt_1"}                          | "type"
                    {"type":"payment.created"}              | "id"
                    {"id":"","type":"payment.created"}      | "id"
                    {"id":"evt_1","type":""}                | "type"
                    {"id":{},"type":"payment.created"}      | "id"
                    {"id":"evt_1","type":"payment.created"  | JSON
                    """)
    void signedMalformedBodyIsRejectedWithCause(String body, String expectedCause) {
        Reply response = sender.send(body.getBytes(UTF_8));

        assertThat(response.status()).as(response.text()).isEqualTo(400);
        assertThat(response.text()).hasLineCount(1).contains(expectedCause);
    }

    @Test
    void maxLengthOfIdAndTypeIs255Characters() {
        String eventId = (createUniqueId("evt") + "ñ".repeat(255)).substring(0, 255);
        String type = "₲".repeat(255);

        assertThat(sender.send(createBody(eventId + "x", type, "1")).status()).isEqualTo(400);
        assertThat(sender.send(createBody(eventId, type + "x", "1")).status()).isEqualTo(400);
        assertAccepted(sender.send(createBody(eventId, type, "1")));

        assertThat(awaitCommit(eventId).type).isEqualTo(type);
    }

    @Test
    void maxNestingDepthIs200() {
        String eventId = createUniqueId("evt");

        assertThat(sender.send(createNestedBody(eventId, 201)).status()).isEqualTo(400);
        assertThat(sender.send(createNestedBody(eventId, 100_000)).status()).isEqualTo(400);
        assertAccepted(sender.send(createNestedBody(eventId, 200)));

        assertThat(awaitCommit(eventId).objectJson).contains("[".repeat(197));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void bodyAtSizeLimitIsAcceptedAndLargerBodyIsRejected(boolean chunked) throws IOException {
        var event = createPaymentEvent();

        assertThat(postBody(padWithSpaces(event.body(), MAX_BODY_BYTES + 1), chunked))
                .isEqualTo(413);
        assertThat(postBody(padWithSpaces(event.body(), MAX_BODY_BYTES), chunked))
                .isEqualTo(200);

        assertThat(awaitCommit(event.id()).rawBody).hasSize(MAX_BODY_BYTES);
    }

    @ParameterizedTest
    @ValueSource(longs = {5_000_000, 2_000_000_000L, 2L << 30})
    void contentLengthAboveSizeLimitIsRejectedBeforeBodyIsSent(long contentLength) throws IOException {
        boolean rejectedByServer = TestNode.isWildFly() && contentLength > WILDFLY_MAX_POST_SIZE;

        assertThat(postRawRequest(signBody(new byte[0]), "Content-Length: " + contentLength, new byte[0]))
                .isEqualTo(rejectedByServer ? 400 : 413);
    }

    @Test
    void trailingSlashIsAcceptedAndStillRequiresASignature() {
        var slashSender = new TestSender(URI.create(node.getWebhookUri() + "/"), TestNode.SECRET);
        var event = createPaymentEvent();

        assertThat(slashSender.post(event.body(), Map.of()).text()).startsWith("signature missing");
        assertAccepted(slashSender.send(event));
    }

    @Test
    void rejectionOfEncodedBodyNamesTheEncoding() throws IOException {
        byte[] body = createPaymentEvent().body();
        var compressed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(compressed)) {
            gzip.write(body);
        }
        byte[] gzipBody = compressed.toByteArray();

        assertThat(List.of(postAsGzip(gzipBody, signBody(body)), postAsGzip(gzipBody, signBody(gzipBody))))
                .allSatisfy(response ->
                        assertThat(response.toString()).startsWith("400").contains("Content-Encoding: gzip"));
        node.awaitLog("400: signature wrong: the request has Content-Encoding: gzip");
        // A proxy decoded the body and kept the header.
        assertAccepted(postAsGzip(body, signBody(body)));
    }

    /// With 8 stalled bodies, the read timeout is 2 s in place of 20 s.
    @Test
    void stalledBodyTimesOutWith408() throws InterruptedException {
        Callable<Integer> stalledRequest =
                () -> postRawRequest(signBody(new byte[0]), "Content-Length: 100", new byte[1]);

        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            assertThat(executor.invokeAll(Collections.nCopies(8, stalledRequest)))
                    .extracting(Future::resultNow)
                    .containsOnly(408);
        }
    }

    private Reply postAsGzip(byte[] body, String signature) {
        return sender.post(body, Map.of("Cauril-Signature", signature, "Content-Encoding", "gzip"));
    }

    private static byte[] createBody(String eventId, String type, String jsonValue) {
        return "{\"id\":\"%s\",\"type\":\"%s\",\"data\":{\"object\":{\"value\":%s}}}"
                .formatted(eventId, type, jsonValue)
                .getBytes(UTF_8);
    }

    private static byte[] createNestedBody(String eventId, int depth) {
        return createBody(eventId, "payment.created", "[".repeat(depth - 3) + "]".repeat(depth - 3));
    }

    private static byte[] padWithSpaces(byte[] body, int length) {
        byte[] paddedBody = Arrays.copyOf(body, length);
        Arrays.fill(paddedBody, body.length, length, (byte) ' ');
        return paddedBody;
    }

    /// Returns the status code of the response.
    private int postBody(byte[] body, boolean chunked) throws IOException {
        if (!chunked) {
            return postRawRequest(signBody(body), "Content-Length: " + body.length, body);
        }
        var chunks = new ByteArrayOutputStream();
        chunks.write((Integer.toHexString(body.length) + "\r\n").getBytes(US_ASCII));
        chunks.write(body);
        chunks.write("\r\n0\r\n\r\n".getBytes(US_ASCII));
        return postRawRequest(signBody(body), "Transfer-Encoding: chunked", chunks.toByteArray());
    }

    /// Returns the status code of the response. Unlike `HttpClient`, a socket can declare more bytes than it sends, and
    /// can read a response after the server has closed its input.
    private int postRawRequest(String signature, String framingHeader, byte[] content) throws IOException {
        String requestHead = "POST %s HTTP/1.1\r\nHost: localhost\r\nCauril-Signature: %s\r\n%s\r\n\r\n"
                .formatted(node.getWebhookUri().getPath(), signature, framingHeader);
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), node.getPort())) {
            socket.setSoTimeout(20_000);
            socket.getOutputStream().write(requestHead.getBytes(US_ASCII));
            try {
                socket.getOutputStream().write(content);
            } catch (IOException _) {
                // The server has already responded.
            }
            String statusLine = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII)).readLine();
            return Integer.parseInt(statusLine.substring(9, 12));
        }
    }
}
