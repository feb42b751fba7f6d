package cauril.webhooks.internal.admin;

import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.internal.admin.http.AdminAuthenticator;
import cauril.webhooks.internal.admin.http.AdminExchange;
import cauril.webhooks.internal.admin.http.AdminHandler;
import cauril.webhooks.internal.admin.http.AdminUser;
import cauril.webhooks.internal.admin.http.HttpStatusException;
import cauril.webhooks.internal.admin.metrics.MetricsHandler;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;

/// Authenticates a request and passes it to its handler. It runs after the host's filters, which may authenticate
/// users.
final class AdminServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;

    private final transient AdminAuthenticator authenticator;
    private final transient Map<String, AdminHandler> handlersByEndpoint;
    private final transient MetricsHandler metricsHandler;

    AdminServlet(
            AdminAuthenticator authenticator,
            Map<String, AdminHandler> handlersByEndpoint,
            MetricsHandler metricsHandler) {
        this.authenticator = authenticator;
        this.handlersByEndpoint = handlersByEndpoint;
        this.metricsHandler = metricsHandler;
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        AdminExchange exchange = new AdminExchange(request, response);
        try {
            if (exchange.getEndpointName().equals("metrics")) {
                authenticator.authenticateMetricsClient(exchange);
                metricsHandler.handleRequest(exchange);
            } else {
                dispatchRequest(exchange, authenticator.authenticateUser(exchange));
            }
        } catch (HttpStatusException error) {
            setRetryAfterHeader(response, error);
            exchange.sendTextError(error);
        }
    }

    private void dispatchRequest(AdminExchange exchange, AdminUser user) throws IOException {
        AdminHandler handler = handlersByEndpoint.get(exchange.getEndpointName());
        if (handler == null) {
            throw HttpStatusException.noSuchPath();
        }
        boolean isCommand = exchange.request().getMethod().equals("POST");
        try {
            if (user.readOnly() && isCommand) {
                throw new HttpStatusException(HttpServletResponse.SC_FORBIDDEN, "read_only");
            }
            handler.handleRequest(exchange, user);
        } catch (InboxException exception) {
            // A missing body makes a command conflict, but a request for the body itself gets 410.
            boolean gone = exception.getReason() == InboxException.Reason.NO_BODY && !isCommand;
            writeError(
                    handler,
                    exchange,
                    user,
                    gone
                            ? new HttpStatusException(HttpServletResponse.SC_GONE, exception)
                            : HttpStatusException.of(exception));
        } catch (HttpStatusException error) {
            writeError(handler, exchange, user, error);
        }
    }

    private static void writeError(
            AdminHandler handler, AdminExchange exchange, AdminUser user, HttpStatusException error)
            throws IOException {
        setRetryAfterHeader(exchange.response(), error);
        handler.writeError(exchange, user, error);
    }

    private static void setRetryAfterHeader(HttpServletResponse response, HttpStatusException error) {
        if (error.isRetryable()) {
            response.setHeader("Retry-After", "2");
        }
    }
}
