package cauril.webhooks.host.app;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/// Responds in place of the servlet, in the way that the query parameter `action` selects. Without that parameter, it
/// continues the chain.
public class InterceptingFilter extends HttpFilter {
    private static final long serialVersionUID = 1L;

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        switch (request.getQueryString()) {
            case "action=redirect" -> response.sendRedirect("/login");
            case "action=error" -> response.sendError(HttpServletResponse.SC_FORBIDDEN);
            case "action=forward" -> request.getRequestDispatcher("/login").forward(request, response);
            case "action=forward-to-file" ->
                request.getRequestDispatcher("/login.html").forward(request, response);
            case "action=page" -> {
                response.setStatus(HttpServletResponse.SC_OK);
                response.setContentType("text/html");
                response.getWriter().print("<html>Please log in</html>".repeat(10_000));
                response.flushBuffer();
            }
            case "action=throw" -> throw new IllegalStateException("No session for ana@example.com");
            case "action=async" -> {
                AsyncContext context = request.startAsync();
                var asyncResponse = (HttpServletResponse) context.getResponse();
                asyncResponse.reset();
                asyncResponse.setStatus(HttpServletResponse.SC_OK);
                context.complete();
            }
            case "action=return" -> {}
            case null, default -> chain.doFilter(request, response);
        }
    }
}
