package cauril.webhooks.faults;

import static cauril.webhooks.fixture.Await.AWAIT_TIMEOUT;
import static java.nio.charset.StandardCharsets.US_ASCII;

import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.signature.Secret;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;

/// Sends one invalid body over a plain socket, because an HTTP client does not send such requests.
enum MalformedRequestClient {
    /// Declares a length of 2 GB, and sends data until the server responds.
    OVERSIZED,
    /// Sends chunks at full speed until the server responds.
    ENDLESS,
    /// Sends a signed body that is within the size limit and nested 500,000 levels deep.
    NESTED,
    /// Sends one byte per second until the server responds.
    SLOW,
    /// Sends all but the last byte of 1 MB.
    STALLED;

    private static final byte[] NESTED_BODY =
            ("{\"id\":\"e\",\"type\":\"t\",\"data\":" + "[".repeat(500_000)).getBytes(US_ASCII);
    private static final byte[] LARGE_CHUNK = ("4000\r\n" + "x".repeat(0x4000) + "\r\n").getBytes(US_ASCII);
    private static final byte[] ONE_BYTE_CHUNK = "1\r\nx\r\n".getBytes(US_ASCII);
    private static final int STALLED_CONTENT_LENGTH = 1_000_000;

    /// 64 MB of large chunks.
    private static final int MAX_CHUNK_COUNT = 4096;

    /// Returns the status of the response. Throws if the server closes the connection without a response, or does not
    /// respond within `AWAIT_TIMEOUT` and [#MAX_CHUNK_COUNT] chunks.
    int sendRequest(URI webhookUri) throws IOException, InterruptedException {
        try (Socket socket = new Socket(webhookUri.getHost(), webhookUri.getPort())) {
            socket.setSoTimeout((int) AWAIT_TIMEOUT.toMillis());
            try {
                writeHeaders(socket.getOutputStream(), webhookUri);
                writeBody(socket);
            } catch (IOException _) {
                // The server can respond and close the connection before the body ends.
            }
            return readStatus(socket);
        }
    }

    private void writeHeaders(OutputStream output, URI webhookUri) throws IOException {
        String lengthHeader = switch (this) {
            case OVERSIZED -> "Content-Length: 2000000000";
            case ENDLESS, SLOW -> "Transfer-Encoding: chunked";
            case NESTED -> "Content-Length: " + NESTED_BODY.length;
            case STALLED -> "Content-Length: " + STALLED_CONTENT_LENGTH;
        };
        String signature = Secret.of(TestNode.SECRET).sign(this == NESTED ? NESTED_BODY : LARGE_CHUNK, Instant.now());
        output.write("POST %s HTTP/1.1\r\nHost: localhost\r\nCauril-Signature: %s\r\n%s\r\n\r\n"
                .formatted(webhookUri.getPath(), signature, lengthHeader)
                .getBytes(US_ASCII));
    }

    private void writeBody(Socket socket) throws IOException, InterruptedException {
        switch (this) {
            case OVERSIZED, ENDLESS -> writeUntilResponse(socket, LARGE_CHUNK, Duration.ZERO);
            case SLOW -> writeUntilResponse(socket, ONE_BYTE_CHUNK, Duration.ofSeconds(1));
            case NESTED -> socket.getOutputStream().write(NESTED_BODY);
            case STALLED -> socket.getOutputStream().write(new byte[STALLED_CONTENT_LENGTH - 1]);
        }
    }

    private static void writeUntilResponse(Socket socket, byte[] chunk, Duration interval)
            throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(AWAIT_TIMEOUT);
        for (int chunkCount = 0; socket.getInputStream().available() == 0; chunkCount++) {
            if (chunkCount == MAX_CHUNK_COUNT || Instant.now().isAfter(deadline)) {
                throw new AssertionError("The server has not responded after " + chunkCount + " chunks");
            }
            socket.getOutputStream().write(chunk);
            Thread.sleep(interval);
        }
    }

    private static int readStatus(Socket socket) throws IOException {
        String statusLine = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII)).readLine();
        if (statusLine == null) {
            throw new EOFException("The server closed the connection without a response");
        }
        return Integer.parseInt(statusLine.split(" ", -1)[1]);
    }
}
