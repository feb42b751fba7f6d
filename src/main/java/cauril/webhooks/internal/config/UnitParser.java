package cauril.webhooks.internal.config;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Parses durations and sizes, for the settings and for the command line. Case and spaces are ignored.
public final class UnitParser {
    /// Describes the valid durations, for error messages.
    public static final String DURATION_FORMAT =
            "a duration from 1 ms to 100 years, such as 500ms, 30s, 5m, 2h, 90d or PT5M";

    private static final Duration MIN_DURATION = Duration.ofMillis(1);
    private static final Duration MAX_DURATION = Duration.ofDays(36_500);
    private static final Pattern SIZE = Pattern.compile("(\\d{1,9})(?:B|([KM])(?:I?B)?)?");

    private UnitParser() {}

    /// Returns an empty result unless `text` is in the [#DURATION_FORMAT]. Units can be combined, as in `1d12h`.
    public static Optional<Duration> parseDuration(String text) {
        String value = normalizeText(text);
        try {
            Duration duration = value.matches("\\d{1,9}MS")
                    ? Duration.ofMillis(Long.parseLong(value.replace("MS", "")))
                    : Duration.parse(value.startsWith("P") ? value : toIso8601(value));
            return duration.compareTo(MIN_DURATION) >= 0 && duration.compareTo(MAX_DURATION) <= 0
                    ? Optional.of(duration)
                    : Optional.empty();
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }

    /// Parses an integer with an optional unit. `K`, `KB` and `KiB` are 1024 bytes; `M`, `MB` and `MiB` are 1024 KiB.
    static Optional<Long> parseByteCount(String text) {
        Matcher size = SIZE.matcher(normalizeText(text));
        if (!size.matches()) {
            return Optional.empty();
        }
        int bytesPerUnit = switch (size.group(2)) {
            case "K" -> 1 << 10;
            case "M" -> 1 << 20;
            case null, default -> 1;
        };
        return Optional.of(Long.parseLong(size.group(1)) * bytesPerUnit);
    }

    /// Converts `1D12H` to `P1DT12H`, `90D` to `P90D`, and `5M` to `PT5M`.
    private static String toIso8601(String value) {
        return value.replaceFirst("^(\\d+D)?", "P$1T").replaceFirst("DT$", "D");
    }

    private static String normalizeText(String text) {
        return text.replace(" ", "").toUpperCase(Locale.ROOT);
    }
}
