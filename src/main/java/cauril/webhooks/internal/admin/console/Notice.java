package cauril.webhooks.internal.admin.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.internal.admin.http.AdminExchange;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;

/// The outcome of a command. A cookie carries it to the next page only, so a reload or a shared link does not show it,
/// and any node can render that page.
record Notice(Style style, String text) {
    private static final String COOKIE_NAME = "cauril_notice";

    /// Percent-encoding makes a character up to 9 bytes long, and a cookie may have 4,096.
    private static final int MAX_TEXT_LENGTH = 400;

    enum Style {
        SUCCESS,
        INFO,
        WARNING
    }

    /// Returns the notice of the previous request, and deletes its cookie.
    static Optional<Notice> takeFromCookie(AdminExchange exchange) {
        return exchange.getCookieValues(COOKIE_NAME).findFirst().flatMap(value -> {
            exchange.clearCookie(COOKIE_NAME, exchange.getBasePath());
            return parseCookieValue(value);
        });
    }

    void storeInCookie(AdminExchange exchange) {
        String truncatedText = text.substring(0, Math.min(text.length(), MAX_TEXT_LENGTH));
        exchange.setCookie(COOKIE_NAME, style + "." + URLEncoder.encode(truncatedText, UTF_8), exchange.getBasePath());
    }

    private static Optional<Notice> parseCookieValue(String value) {
        String[] parts = value.split("\\.", 2);
        try {
            return parts.length == 2
                    ? Optional.of(new Notice(Style.valueOf(parts[0]), URLDecoder.decode(parts[1], UTF_8)))
                    : Optional.empty();
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }
}
