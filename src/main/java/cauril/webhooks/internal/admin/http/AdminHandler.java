package cauril.webhooks.internal.admin.http;

import java.io.IOException;

/// Handles the authenticated requests to one admin endpoint.
public interface AdminHandler {
    void handleRequest(AdminExchange exchange, AdminUser user) throws IOException;

    /// Writes `error` in the endpoint's media type.
    void writeError(AdminExchange exchange, AdminUser user, HttpStatusException error) throws IOException;
}
