package cauril.webhooks.host.inbox;

import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.WebhookInbox;
import jakarta.annotation.Resource;
import jakarta.ejb.EJBAccessException;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.NotSupportedException;
import jakarta.transaction.SystemException;
import jakarta.transaction.UserTransaction;
import java.io.IOException;

/// Calls the inbox from requests.
@WebServlet("/inbox/*")
public class InboxServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;

    @Inject
    transient WebhookInbox inbox;

    @Inject
    transient CallLog log;

    @Inject
    transient Ledger ledger;

    @Resource
    transient UserTransaction transaction;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String id = request.getParameter("id");
        Object result = switch (request.getPathInfo()) {
            case "/log" -> String.join("\n", log.getLines());
            case "/paid" -> isPaymentProcessed(id);
            case "/dismiss-and-roll-back" -> dismissAndRollBack(id);
            case "/ledger" -> isLedgerAccessible();
            default -> throw new IllegalArgumentException("Unknown path: " + request.getPathInfo());
        };
        response.getWriter().print(result);
    }

    boolean isPaymentProcessed(String orderId) {
        EventQuery query = EventQuery.all()
                .withRelatedId(orderId)
                .withType("payment.succeeded")
                .withState(EventState.DONE);
        return !inbox.findEvents(query).items().isEmpty();
    }

    private EventState dismissAndRollBack(String id) throws IOException {
        try {
            transaction.begin();
            try {
                inbox.dismissEvent(id);
            } finally {
                transaction.rollback();
            }
        } catch (NotSupportedException | SystemException e) {
            throw new IOException(e);
        }
        return inbox.findEvent(id).orElseThrow().state();
    }

    private boolean isLedgerAccessible() {
        try {
            ledger.bookRefund("without a role");
            return true;
        } catch (EJBAccessException _) {
            return false;
        }
    }
}
