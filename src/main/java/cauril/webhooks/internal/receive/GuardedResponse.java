package cauril.webhooks.internal.receive;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;

/// The response that the host application's filters receive. Until [WebhookServlet] handles the request, it discards
/// their status and body. Otherwise a filter could acknowledge an event that was not stored, for example with a login
/// page, and Cauril would never retry it.
final class GuardedResponse extends HttpServletResponseWrapper {
    private final VerifiedRequest request;
    private String discardedAction = "did not continue the filter chain";

    GuardedResponse(HttpServletResponse response, VerifiedRequest request) {
        super(response);
        this.request = request;
    }

    /// Describes what a filter did in place of continuing the chain, as in `sent a redirect`.
    String getDiscardedAction() {
        return discardedAction;
    }

    @Override
    public void setStatus(int status) {
        if (request.isHandledByServlet()) {
            super.setStatus(status);
        } else {
            sendError(status);
        }
    }

    @Override
    public void sendError(int status) {
        discardedAction = "responded with " + status;
    }

    @Override
    public void sendError(int status, String message) {
        sendError(status);
    }

    @Override
    public void sendRedirect(String location) {
        discardedAction = "sent a redirect";
    }

    // These three overloads override methods of Servlet 6.1, which Payara 7 implements.

    public void sendRedirect(String location, int status) {
        sendRedirect(location);
    }

    public void sendRedirect(String location, boolean clearBuffer) {
        sendRedirect(location);
    }

    public void sendRedirect(String location, int status, boolean clearBuffer) {
        sendRedirect(location);
    }

    /// A reset restores the status 200.
    @Override
    public void reset() {
        super.reset();
        if (!request.isHandledByServlet()) {
            super.setStatus(SC_SERVICE_UNAVAILABLE);
        }
    }

    @Override
    public void flushBuffer() throws IOException {
        if (request.isHandledByServlet()) {
            super.flushBuffer();
        }
    }

    @Override
    public PrintWriter getWriter() throws IOException {
        return request.isHandledByServlet() ? super.getWriter() : new PrintWriter(new GuardedWriter());
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
        return request.isHandledByServlet() ? super.getOutputStream() : new GuardedOutputStream();
    }

    /// Like [GuardedOutputStream], for characters.
    private final class GuardedWriter extends Writer {
        @Override
        public void write(char[] characters, int offset, int length) throws IOException {
            if (request.isHandledByServlet()) {
                getResponse().getWriter().write(characters, offset, length);
            }
        }

        @Override
        public void flush() throws IOException {
            flushBuffer();
        }

        @Override
        public void close() throws IOException {
            flushBuffer();
        }
    }

    /// A filter may obtain the stream before it continues the chain, and write the servlet's response to it afterwards.
    private final class GuardedOutputStream extends ServletOutputStream {
        @Override
        public void write(int value) throws IOException {
            getTarget().write(value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            getTarget().write(bytes, offset, length);
        }

        @Override
        public boolean isReady() {
            return true;
        }

        @Override
        public void setWriteListener(WriteListener listener) {
            throw new IllegalStateException("The webhook response is blocking: write it without a WriteListener.");
        }

        private OutputStream getTarget() throws IOException {
            return request.isHandledByServlet() ? getResponse().getOutputStream() : OutputStream.nullOutputStream();
        }
    }
}
