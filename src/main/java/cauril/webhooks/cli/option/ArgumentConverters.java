package cauril.webhooks.cli.option;

import cauril.webhooks.internal.config.UnitParser;
import cauril.webhooks.internal.json.TimestampParser;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.Instant;
import picocli.CommandLine.TypeConversionException;

/// Converts command-line arguments to URLs, instants and durations.
public final class ArgumentConverters {
    public static final String DEFAULT_URL = "http://127.0.0.1:8080/webhooks/cauril";

    private ArgumentConverters() {}

    public static URI parseUrl(String text) {
        try {
            URI url = new URI(text.strip());
            if (url.getUserInfo() != null) {
                throw new TypeConversionException("the URL must not contain a user name or a password");
            }
            if (String.valueOf(url.getScheme()).matches("(?i)https?")
                    && url.getHost() != null
                    && url.getPort() <= 0xFFFF) {
                return url;
            }
        } catch (URISyntaxException e) {
            throw new TypeConversionException(e.getMessage());
        }
        throw new TypeConversionException("'" + text + "' is not an HTTP URL such as " + DEFAULT_URL);
    }

    public static Instant parseInstant(String text) {
        Instant instant = TimestampParser.parseText(text);
        if (instant == null) {
            throw new TypeConversionException("'" + text
                    + "' is neither epoch seconds nor a time with an offset, such as 2027-01-15T08:00:00-03:00");
        }
        return instant;
    }

    public static Duration parseDuration(String text) {
        return UnitParser.parseDuration(text)
                .orElseThrow(() -> new TypeConversionException("'" + text + "' is not " + UnitParser.DURATION_FORMAT));
    }
}
