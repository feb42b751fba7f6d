package com.example.shop;

import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.EventSummary;
import cauril.webhooks.inbox.WebhookInbox;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;

/// Responds to `GET /payment-status?account=mx&order=ID` with `unpaid`, `processing` or `paid`, for a "thank you"
/// page. A real shop also checks that the order belongs to the logged-in customer.
@WebServlet("/payment-status")
public class PaymentStatusServlet extends HttpServlet {
    @Inject
    WebhookInbox inbox;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String account = request.getParameter("account");
        String orderId = request.getParameter("order");
        if (account == null || orderId == null) {
            response.sendError(HttpServletResponse.SC_BAD_REQUEST, "The parameters account and order are required.");
            return;
        }
        response.setContentType("text/plain");
        response.getWriter().write(getPaymentStatus(account, orderId));
    }

    /// The order is paid when the default group is done, even if its receipt is still being retried.
    private String getPaymentStatus(String account, String orderId) {
        EventQuery query =
                EventQuery.all().withAccount(account).withRelatedId(orderId).withType("payment.succeeded");
        List<EventSummary> payments = inbox.findEvents(query).items();
        if (payments.isEmpty()) {
            return "unpaid";
        }
        boolean credited = payments.stream()
                .flatMap(payment -> payment.jobs().stream())
                .anyMatch(job -> job.group().equals("default") && job.state() == EventState.DONE);
        return credited ? "paid" : "processing";
    }
}
