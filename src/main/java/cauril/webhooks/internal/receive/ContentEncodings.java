package cauril.webhooks.internal.receive;

import jakarta.servlet.http.HttpServletRequest;

/// Explains the rejection of a request that has a `Content-Encoding`. The header alone rejects nothing, because a proxy
/// may decode the body and keep the header.
final class ContentEncodings {
    private static final String HEADER_NAME = "Content-Encoding";

    private ContentEncodings() {}

    static boolean isEncoded(HttpServletRequest request) {
        String encoding = request.getHeader(HEADER_NAME);
        return encoding != null && !encoding.isBlank() && !encoding.strip().equalsIgnoreCase("identity");
    }

    /// The header is not signed, so only a short list of tokens is copied to the result.
    static String describeEncoding(HttpServletRequest request) {
        String encoding = request.getHeader(HEADER_NAME);
        return "the request has " + HEADER_NAME + ": " + (encoding.matches("[\\w, -]{1,40}") ? encoding : "(invalid)")
                + ", but the body is never decoded; disable request compression in the sender or the proxy";
    }
}
