package cauril.webhooks.bench.observer;

import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.WebhookInbox;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/// Calls the query of [WebhookInbox] that the path names, with the query string as its argument.
@WebServlet("/bench/inbox/*")
public class InboxServlet extends HttpServlet {
    @Inject
    transient WebhookInbox inbox;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String id = request.getQueryString();
        response.getWriter()
                .print(
                        switch (request.getPathInfo()) {
                            case "/findEvent" -> inbox.findEvent(id).orElseThrow();
                            case "/findEvents" ->
                                inbox.findEvents(EventQuery.all().withRelatedId(id));
                            default -> inbox.getStats();
                        });
    }
}
