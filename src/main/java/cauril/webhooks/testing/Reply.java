package cauril.webhooks.testing;

import cauril.webhooks.internal.text.LogSanitizer;
import java.net.http.HttpHeaders;
import java.util.Optional;

/// The HTTP response of a receiver.
///
/// @param status the status code
/// @param text the first 8 KiB of the response body, without leading and trailing whitespace
/// @param headers the response headers
public record Reply(int status, String text, HttpHeaders headers) {
    /// Returns whether `status` is 2xx, so that Cauril would not retry. A login page can also respond with 2xx.
    public boolean acknowledged() {
        return status / 100 == 2;
    }

    /// Returns whether this is the library's response to a new event.
    public boolean accepted() {
        return status == 200 && text.equals("accepted");
    }

    /// Returns whether this is the library's response to an event that was already stored.
    public boolean duplicate() {
        return status == 200 && text.equals("duplicate");
    }

    /// Returns the receiver's mode, `live` or `test`, if it skips the event because `livemode` does not match that
    /// mode.
    public Optional<String> skippedInMode() {
        return headers.firstValue("Cauril-Skipped").map(value -> value.replaceFirst("^mode=", ""));
    }

    /// Returns `status` and `text` as one sanitized line, such as `200 accepted`. HTML is shown as `(an HTML page)`.
    @Override
    public String toString() {
        return (status + " " + (text.startsWith("<") ? "(an HTML page)" : LogSanitizer.sanitize(text))).strip();
    }
}
