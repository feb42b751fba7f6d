package cauril.webhooks.internal.receive;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.internal.config.Account;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import org.jspecify.annotations.Nullable;

/// A request with a valid signature. Its body can be read any number of times, also by the host application's filters.
final class VerifiedRequest extends HttpServletRequestWrapper {
    private static final String ATTRIBUTE_NAME = VerifiedRequest.class.getName();

    private final Account account;
    private final byte[] body;
    private final long startNanos;
    private final long verifiedNanos;
    private final GuardedResponse guardedResponse;
    private volatile boolean handledByServlet;

    /// @param startNanos when the signature filter received the request
    /// @param verifiedNanos when the body had been read and verified, which starts the commit timeout
    VerifiedRequest(
            HttpServletRequest request,
            HttpServletResponse response,
            Account account,
            byte[] body,
            long startNanos,
            long verifiedNanos) {
        super(request);
        this.guardedResponse = new GuardedResponse(response, this);
        this.account = account;
        this.body = body;
        this.startNanos = startNanos;
        this.verifiedNanos = verifiedNanos;
    }

    /// Returns the instance inside any wrappers that other filters have added, or null if `request` was not
    /// verified.
    static @Nullable VerifiedRequest findIn(HttpServletRequest request) {
        return request.getAttribute(ATTRIBUTE_NAME) instanceof VerifiedRequest verified ? verified : null;
    }

    GuardedResponse getGuardedResponse() {
        return guardedResponse;
    }

    Account getAccount() {
        return account;
    }

    byte[] getBody() {
        return body;
    }

    long getStartNanos() {
        return startNanos;
    }

    long getVerifiedNanos() {
        return verifiedNanos;
    }

    void markHandledByServlet() {
        handledByServlet = true;
    }

    boolean isHandledByServlet() {
        return handledByServlet;
    }

    @Override
    public @Nullable Object getAttribute(String name) {
        return ATTRIBUTE_NAME.equals(name) ? this : super.getAttribute(name);
    }

    /// The server's implementation would expose the original response, through which a filter could respond 200.
    @Override
    public AsyncContext startAsync() {
        return startAsync(this, guardedResponse);
    }

    @Override
    public BufferedReader getReader() {
        return new BufferedReader(new InputStreamReader(getInputStream(), UTF_8));
    }

    @Override
    public ServletInputStream getInputStream() {
        ByteArrayInputStream input = new ByteArrayInputStream(body);
        return new ServletInputStream() {
            @Override
            public int read() {
                return input.read();
            }

            @Override
            public int read(byte[] buffer, int offset, int length) {
                return input.read(buffer, offset, length);
            }

            @Override
            public boolean isFinished() {
                return input.available() == 0;
            }

            @Override
            public boolean isReady() {
                return true;
            }

            @Override
            public void setReadListener(ReadListener listener) {
                throw new IllegalStateException("The body is already in memory: read it without a ReadListener.");
            }
        };
    }
}
