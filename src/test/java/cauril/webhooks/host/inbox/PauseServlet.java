package cauril.webhooks.host.inbox;

import cauril.webhooks.inbox.Pause;
import cauril.webhooks.inbox.WebhookInbox;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

/// Runs a command as the request's user.
@WebServlet("/staff/pause")
public class PauseServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;

    @Inject
    transient WebhookInbox inbox;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
        inbox.pauseProcessing(Pause.ofType("invoice.paid"));
    }
}
