package cauril.webhooks.internal.admin.http;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The texts of the console and of error responses in one language. The API always uses [#ENGLISH].
public final class Messages {
    public static final Messages ENGLISH = new Messages(Locale.ENGLISH);
    static final Messages SPANISH = new Messages(Locale.of("es"));

    private final Locale locale;
    private final ResourceBundle bundle;

    private Messages(Locale locale) {
        this.locale = locale;
        this.bundle = ResourceBundle.getBundle(Messages.class.getPackageName() + ".messages", locale);
    }

    /// Returns the first supported language in `Accept-Language`, or English.
    public static Messages forRequest(HttpServletRequest request) {
        // Without the header, getLocales() returns the server's default locale.
        if (request.getHeader("Accept-Language") == null) {
            return ENGLISH;
        }
        return Collections.list(request.getLocales()).stream()
                .flatMap(requested -> Stream.of(ENGLISH, SPANISH)
                        .filter(supported -> supported.getLanguage().equals(requested.getLanguage())))
                .findFirst()
                .orElse(ENGLISH);
    }

    /// Returns the ISO 639 language code.
    public String getLanguage() {
        return locale.getLanguage();
    }

    public String formatNumber(long number) {
        return String.format(locale, "%,d", number);
    }

    /// Formats the text under `key`, which is a [java.util.Formatter] pattern.
    public String formatMessage(String key, Object... arguments) {
        return String.format(locale, bundle.getString(key), arguments);
    }

    /// Formats `count` with the text under `{key}_one` or `{key}_many`.
    public String formatPlural(String key, long count) {
        return formatMessage(key + (count == 1 ? "_one" : "_many"), formatNumber(count));
    }

    /// Returns the unformatted texts by key.
    public Map<String, String> toMap() {
        return bundle.keySet().stream().collect(Collectors.toUnmodifiableMap(Function.identity(), bundle::getString));
    }
}
