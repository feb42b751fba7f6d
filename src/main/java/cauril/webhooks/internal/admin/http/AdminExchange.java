package cauril.webhooks.internal.admin.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.internal.config.Settings;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/// One request to an admin endpoint, and its response. The constructor sets the security headers.
public record AdminExchange(HttpServletRequest request, HttpServletResponse response) {
    private static final String CONTENT_SECURITY_POLICY = "default-src 'none'; script-src 'self'; style-src 'self';"
            + " img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    public AdminExchange {
        response.setHeader("Cache-Control", "no-store");
        response.setHeader("Content-Security-Policy", CONTENT_SECURITY_POLICY);
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setHeader("Referrer-Policy", "same-origin");
    }

    /// Returns the first path segment after `/cauril`: `api`, `console` or `metrics`.
    public String getEndpointName() {
        return request.getServletPath().substring(Settings.ADMIN_PATH.length() + 1);
    }

    /// Returns the endpoint's path, including the context path.
    public String getBasePath() {
        return request.getServletContext().getContextPath() + request.getServletPath();
    }

    /// Returns the decoded segments after the endpoint's name. They are split from the raw request URI, where a
    /// slash in an event id is still percent-encoded.
    public List<String> getPathSegments() {
        String requestUri = request.getRequestURI();
        int servletPathIndex = requestUri.indexOf(
                request.getServletPath(), request.getContextPath().length());
        if (servletPathIndex < 0) {
            throw HttpStatusException.noSuchPath();
        }
        return Stream.of(requestUri
                        .substring(servletPathIndex + request.getServletPath().length())
                        .split("/", -1))
                .skip(1)
                .map(segment -> QueryParameters.decodeComponent(
                        segment.replaceFirst(";jsessionid=.*", "").replace("+", "%2B")))
                .filter(segment -> !segment.isEmpty())
                .toList();
    }

    public QueryParameters parseQuery() {
        return request.getMethod().equals("POST")
                ? QueryParameters.parseRejectingEmptyValues(request.getQueryString())
                : QueryParameters.parse(request.getQueryString());
    }

    /// Throws 405, with an `Allow` header, unless the request uses one of `allowedMethods`.
    public void requireMethod(String... allowedMethods) {
        if (!List.of(allowedMethods).contains(request.getMethod())) {
            String allowHeader = String.join(", ", allowedMethods);
            response.setHeader("Allow", allowHeader);
            throw new HttpStatusException(HttpServletResponse.SC_METHOD_NOT_ALLOWED, "wrong_method", allowHeader);
        }
    }

    /// Sends the message of `error` as plain text in the request's language.
    public void sendTextError(HttpStatusException error) throws IOException {
        sendText(error.getStatus(), error.formatMessage(Messages.forRequest(request)));
    }

    /// Sends one line of plain text.
    public void sendText(int status, String line) throws IOException {
        sendBody(status, "text/plain; charset=utf-8", line + "\n");
    }

    public void sendBody(int status, String contentType, String body) throws IOException {
        sendBody(status, contentType, body.getBytes(UTF_8));
    }

    public void sendBody(int status, String contentType, byte[] body) throws IOException {
        response.setStatus(status);
        response.setContentType(contentType);
        response.setContentLength(body.length);
        if (!request.getMethod().equals("HEAD")) {
            response.getOutputStream().write(body);
        }
    }

    /// Sends an event's `body` as a download, so that no browser renders it.
    public void sendAttachment(String eventId, byte[] body) throws IOException {
        response.setHeader(
                "Content-Disposition", "attachment; filename=\"" + eventId.replaceAll("[^\\w-]", "_") + ".json\"");
        sendBody(HttpServletResponse.SC_OK, "application/octet-stream", body);
    }

    /// Responds 303. `url` is relative to [#getBasePath()].
    public void sendRedirect(String url) {
        response.setStatus(HttpServletResponse.SC_SEE_OTHER);
        response.setHeader("Location", getBasePath() + url);
    }

    public Stream<String> getCookieValues(String name) {
        return Stream.ofNullable(request.getCookies())
                .flatMap(Stream::of)
                .filter(cookie -> cookie.getName().equals(name))
                .map(Cookie::getValue);
    }

    /// Sets a cookie that scripts cannot read and that expires with the browser session.
    public void setCookie(String name, String value, String path) {
        addCookieHeader(name + "=" + value, path);
    }

    public void clearCookie(String name, String path) {
        addCookieHeader(name + "=; Max-Age=0", path);
    }

    private void addCookieHeader(String cookie, String path) {
        response.addHeader(
                "Set-Cookie",
                cookie + "; Path=" + path + "; HttpOnly; SameSite=Lax" + (request.isSecure() ? "; Secure" : ""));
    }
}
