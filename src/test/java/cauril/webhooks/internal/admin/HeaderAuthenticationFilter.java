package cauril.webhooks.internal.admin;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.IOException;
import java.security.Principal;

/// Authenticates the user that the `User` header names, and ends any request without that header.
@WebFilter("/*")
public class HeaderAuthenticationFilter implements Filter {
    @Override
    public void doFilter(ServletRequest servletRequest, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        HttpServletRequest request = (HttpServletRequest) servletRequest;
        String userName = request.getHeader("User");
        if (userName == null) {
            response.getWriter().print("Please log in");
            return;
        }
        chain.doFilter(
                new HttpServletRequestWrapper(request) {
                    @Override
                    public Principal getUserPrincipal() {
                        return () -> userName;
                    }

                    @Override
                    public boolean isUserInRole(String role) {
                        return userName.equals("ana") && role.equals("on-call");
                    }
                },
                response);
    }
}
