package cauril.webhooks.internal.admin.http;

import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/// Rejects cross-site POST requests, to which a browser adds the operator's credentials automatically.
///
/// It stores no session state, so any node can validate a request.
public final class CsrfProtection {
    private static final String COOKIE_NAME = "cauril_token";
    private static final Pattern TOKEN_FORMAT = Pattern.compile("[0-9a-f-]{36}");

    private CsrfProtection() {}

    /// Returns the token for the console's forms, and sets its cookie if the request has none.
    public static String getOrCreateToken(AdminExchange exchange) {
        return findCookieToken(exchange).orElseGet(() -> {
            String token = UUID.randomUUID().toString();
            exchange.setCookie(COOKIE_NAME, token, exchange.getBasePath());
            return token;
        });
    }

    /// Requires the form field `token` to equal the cookie.
    public static void validateFormRequest(AdminExchange exchange) {
        String formToken = Objects.requireNonNullElse(exchange.request().getParameter("token"), "");
        if (findCookieToken(exchange)
                .filter(token -> AdminAuthenticator.equalsInConstantTime(formToken, token))
                .isEmpty()) {
            throw new HttpStatusException(HttpServletResponse.SC_FORBIDDEN, "stale_form");
        }
        requireSameOrigin(exchange);
    }

    /// Requires `Content-Type: application/json`. A form cannot send it, and a cross-origin script needs a CORS
    /// preflight.
    public static void validateJsonRequest(AdminExchange exchange) {
        validateContentType(exchange, List.of("application/json"), "needs_json");
    }

    /// Like [#validateJsonRequest], for a request with a file. It excludes `text/plain`, which a form can send.
    public static void validateUploadRequest(AdminExchange exchange) {
        validateContentType(exchange, List.of("text/csv", "application/octet-stream", "application/json"), "needs_ids");
    }

    private static void validateContentType(AdminExchange exchange, List<String> acceptedTypes, String errorCode) {
        String contentType = Objects.requireNonNullElse(exchange.request().getContentType(), "");
        if (acceptedTypes.stream().noneMatch(contentType.split(";", 2)[0].strip()::equalsIgnoreCase)) {
            exchange.response().setHeader("Accept", String.join(", ", acceptedTypes));
            throw new HttpStatusException(HttpServletResponse.SC_UNSUPPORTED_MEDIA_TYPE, errorCode);
        }
        requireSameOrigin(exchange);
    }

    /// A sibling subdomain can set the cookie, and the host's CORS policy may allow any origin. In both cases the
    /// browser still sends `Sec-Fetch-Site: same-site` or `cross-site`.
    private static void requireSameOrigin(AdminExchange exchange) {
        String fetchSite = exchange.request().getHeader("Sec-Fetch-Site");
        if (fetchSite != null && fetchSite.endsWith("-site")) {
            throw new HttpStatusException(HttpServletResponse.SC_FORBIDDEN, "other_site");
        }
    }

    private static Optional<String> findCookieToken(AdminExchange exchange) {
        return exchange.getCookieValues(COOKIE_NAME)
                .filter(TOKEN_FORMAT.asMatchPredicate())
                .findFirst();
    }
}
