package cauril.webhooks.bench.observer;

import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

/// Sets the [ObserverMode] that the query string names, so that scenarios can share one warmed-up server.
@WebServlet("/bench/observer-mode")
public class ObserverModeServlet extends HttpServlet {
    @Inject
    transient PaymentHandler handler;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
        handler.setMode(ObserverMode.valueOf(request.getQueryString()));
    }
}
