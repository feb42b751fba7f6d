package cauril.webhooks.internal.json;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.chrono.IsoChronology;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Parses timestamps such as `created_at`, whose format Cauril does not document. Ambiguous values are not parsed.
public final class TimestampParser {
    private static final DateTimeFormatter OFFSET_FORMATTER = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .appendPattern("[XXX][XX][X]")
            .toFormatter(Locale.ROOT)
            .withChronology(IsoChronology.INSTANCE)
            .withResolverStyle(ResolverStyle.STRICT);

    /// A string with fewer digits could be a date, such as 20270102. One with more digits could be a date and a time.
    private static final Pattern QUOTED_EPOCH = Pattern.compile("(\\d{10}|\\d{13})(\\.\\d{1,9})?");

    /// Matches dates such as 20270115 and 202701151230. As epoch values they would be in the 1970s.
    private static final Pattern COMPACT_DATE = Pattern.compile("(19|20)\\d{6}(\\d{4})?");

    /// The smallest value that is read as milliseconds. It is the year 5138 in seconds, and 1973 in milliseconds.
    private static final BigDecimal MIN_EPOCH_MILLIS = BigDecimal.TEN.pow(11);

    private static final BigDecimal MAX_EPOCH_MILLIS_EXCLUSIVE = BigDecimal.TEN.pow(13);
    private static final int MAX_DIGITS = 32;

    private TimestampParser() {}

    /// Parses `text` as ISO-8601 with an offset, epoch seconds or epoch milliseconds. Returns null for any other
    /// text.
    public static @Nullable Instant parseText(String text) {
        OffsetDateTime dateTime = parseDateTime(text);
        return dateTime == null ? null : dateTime.toInstant();
    }

    /// Parses the same formats as [#parseText], and preserves the offset. An epoch value is in UTC.
    public static @Nullable OffsetDateTime parseDateTime(String text) {
        String value = text.strip();
        if (QUOTED_EPOCH.matcher(value).matches()) {
            return parseEpoch(value);
        }
        try {
            return OFFSET_FORMATTER.parse(value.replace(' ', 'T'), OffsetDateTime::from);
        } catch (DateTimeException _) {
            return null;
        }
    }

    /// Parses the JSON number `number` as epoch seconds or milliseconds. Returns null if it is neither.
    public static @Nullable OffsetDateTime parseEpoch(String number) {
        if (number.length() > MAX_DIGITS || COMPACT_DATE.matcher(number).matches()) {
            return null;
        }
        BigDecimal epoch;
        try {
            epoch = new BigDecimal(number);
        } catch (NumberFormatException _) {
            return null;
        }
        if (epoch.signum() < 0 || epoch.scale() > MAX_DIGITS || epoch.compareTo(MAX_EPOCH_MILLIS_EXCLUSIVE) >= 0) {
            return null;
        }
        BigDecimal seconds = epoch.compareTo(MIN_EPOCH_MILLIS) < 0 ? epoch : epoch.movePointLeft(3);
        return Instant.ofEpochSecond(
                        seconds.longValue(),
                        seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue())
                .atOffset(ZoneOffset.UTC);
    }
}
