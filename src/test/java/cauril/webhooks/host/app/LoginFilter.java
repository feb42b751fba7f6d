package cauril.webhooks.host.app;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/// Forwards every request to the login page, except requests for the webhook servlet.
public class LoginFilter extends HttpFilter {
    private static final long serialVersionUID = 1L;

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request.getHttpServletMapping().getServletName().equals("cauril-webhook")) {
            chain.doFilter(request, response); // The signature authenticates the request.
            return;
        }
        request.getRequestDispatcher("/login").forward(request, response);
    }
}
