package cauril.webhooks.bench.load;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Locale;

/// One keep-alive HTTP connection. It parses only the status and the end of a response, because the load generator
/// shares the CPU with the servers that it measures.
final class HttpConnection {
    static final int INCOMPLETE = 0;
    static final int DISCONNECTED = -1;

    private static final String CONTENT_LENGTH = "\r\ncontent-length:";

    private final Selector selector;
    private final InetSocketAddress address;
    private final ByteBuffer responseBuffer = ByteBuffer.allocate(16_384);
    private SelectionKey key;

    /// Null while no request is pending.
    private ByteBuffer requestBuffer;

    /// The index in [Load#requests()] of the current request.
    int requestIndex;

    HttpConnection(Selector selector, int port) throws IOException {
        this.selector = selector;
        this.address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        openChannel();
    }

    void sendRequest(ByteBuffer request) throws IOException {
        if (!key.isValid()) {
            openChannel();
        }
        responseBuffer.clear();
        requestBuffer = request.duplicate();
        try {
            writeRequest();
        } catch (IOException _) {
            // The server closed the connection. The next call of pollStatus returns DISCONNECTED.
            key.interestOps(SelectionKey.OP_READ);
        }
    }

    boolean hasPendingRequest() {
        return requestBuffer != null;
    }

    /// Writes and reads without blocking. Returns the HTTP status if the response is complete, otherwise [#INCOMPLETE]
    /// or [#DISCONNECTED].
    int pollStatus() throws IOException {
        int status;
        try {
            if (key.isWritable()) {
                writeRequest();
            }
            status = getChannel().read(responseBuffer) < 0 ? DISCONNECTED : parseStatus();
        } catch (IOException _) {
            status = DISCONNECTED;
        }
        if (status == DISCONNECTED) {
            close();
        }
        if (status != INCOMPLETE) {
            requestBuffer = null;
        }
        return status;
    }

    void close() throws IOException {
        key.channel().close();
    }

    private int parseStatus() throws IOException {
        String response =
                new String(responseBuffer.array(), 0, responseBuffer.position(), US_ASCII).toLowerCase(Locale.ROOT);
        if (!isComplete(response)) {
            return INCOMPLETE;
        }
        if (response.contains("\r\nconnection: close")) {
            close();
        }
        return Integer.parseInt(response, 9, 12, 10);
    }

    private static boolean isComplete(String response) {
        int headerEndIndex = response.indexOf("\r\n\r\n");
        if (headerEndIndex < 0) {
            return false;
        }
        int lengthIndex = response.indexOf(CONTENT_LENGTH);
        if (lengthIndex < 0) {
            // A chunked body ends with a chunk of size 0.
            return response.endsWith("\r\n0\r\n\r\n");
        }
        String contentLength =
                response.substring(lengthIndex + CONTENT_LENGTH.length(), response.indexOf('\r', lengthIndex + 1));
        return response.length() - headerEndIndex - 4 >= Integer.parseInt(contentLength.strip());
    }

    private void writeRequest() throws IOException {
        getChannel().write(requestBuffer);
        key.interestOps(SelectionKey.OP_READ | (requestBuffer.hasRemaining() ? SelectionKey.OP_WRITE : 0));
    }

    private void openChannel() throws IOException {
        key = SocketChannel.open(address)
                .setOption(StandardSocketOptions.TCP_NODELAY, true)
                .configureBlocking(false)
                .register(selector, SelectionKey.OP_READ, this);
    }

    private SocketChannel getChannel() {
        return (SocketChannel) key.channel();
    }
}
