package cauril.webhooks.internal.json.binding;

import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.util.Map.entry;
import static java.util.stream.Collectors.groupingBy;

import cauril.webhooks.internal.json.TimestampParser;
import jakarta.json.bind.annotation.JsonbDateFormat;
import jakarta.json.stream.JsonParser.Event;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javax.xml.datatype.XMLGregorianCalendar;
import org.jspecify.annotations.Nullable;

/// The converters for the scalar types that JSON-B supports. [NumberConverters] has those for numbers.
final class ScalarConverters {
    private static final Predicate<String> UUID_FORMAT = Pattern.compile(
                    "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")
            .asMatchPredicate();

    private static final Map<Class<?>, ScalarConverter> CONVERTERS = Map.ofEntries(
            entry(String.class, Field::getText),
            entry(Boolean.class, ScalarConverters::convertBoolean),
            entry(Character.class, createValidator(text -> text.length() == 1, "exactly one UTF-16 character")),
            entry(UUID.class, createValidator(UUID_FORMAT, "a UUID of 36 characters")),
            entry(URI.class, createParser(URI::create, "a URI")),
            entry(URL.class, Field::getText),
            entry(Path.class, Field::getText),
            entry(Instant.class, field -> parseDateTime(field).toInstant().toString()),
            entry(Date.class, field -> parseDateTime(field).toInstant().toString()),
            entry(Timestamp.class, field -> parseDateTime(field).toInstant().toString()),
            entry(
                    OffsetDateTime.class,
                    field -> parseDateTime(field).toOffsetDateTime().toString()),
            entry(ZonedDateTime.class, field -> parseDateTime(field).toString()),
            entry(Calendar.class, field -> parseDateTime(field).toString()),
            entry(GregorianCalendar.class, field -> parseDateTime(field).toString()),
            entry(XMLGregorianCalendar.class, Field::getText),
            entry(java.sql.Date.class, createParser(LocalDate::parse, "the format yyyy-MM-dd")),
            entry(LocalDate.class, createParser(LocalDate::parse, "the format yyyy-MM-dd")),
            entry(
                    LocalDateTime.class,
                    createParser(LocalDateTime::parse, "an ISO-8601 date and time without an offset")),
            entry(LocalTime.class, createParser(LocalTime::parse, "an ISO-8601 time without an offset")),
            entry(OffsetTime.class, createParser(OffsetTime::parse, "an ISO-8601 time with an offset")),
            entry(YearMonth.class, createParser(YearMonth::parse, "the format yyyy-MM")),
            entry(MonthDay.class, createParser(MonthDay::parse, "the format --MM-dd")),
            entry(Duration.class, createParser(Duration::parse, "an ISO-8601 duration")),
            entry(Period.class, createParser(Period::parse, "an ISO-8601 period")),
            entry(ZoneOffset.class, createParser(ZoneOffset::of, "an ISO-8601 offset")),
            entry(ZoneId.class, createParser(ZoneId::of, "a time zone id")),
            entry(TimeZone.class, createFixedZoneParser()),
            entry(SimpleTimeZone.class, createFixedZoneParser()));

    private ScalarConverters() {}

    /// Returns the converter for the reference type `type`, or null if `type` is not a scalar type.
    static @Nullable ScalarConverter findConverter(Class<?> type, Formats formats) {
        if (type.isEnum()) {
            return createEnumConverter(type);
        }
        ScalarConverter converter = CONVERTERS.get(type);
        if (converter == null) {
            return NumberConverters.findConverter(type, formats.number());
        }
        JsonbDateFormat format = formats.date();
        if (format == null || format.value().equals(JsonbDateFormat.DEFAULT_FORMAT) || !Formats.isDateType(type)) {
            return converter;
        }
        if (format.value().equals(JsonbDateFormat.TIME_IN_MILLIS)) {
            return createParser(Long::valueOf, "epoch milliseconds");
        }
        if (type == Timestamp.class) {
            return field -> {
                throw field.createError("JSON-B ignores the offset of a formatted Timestamp. Declare it as Instant.");
            };
        }
        DateTimeFormatter formatter =
                DateTimeFormatter.ofPattern(format.value(), Locale.forLanguageTag(format.locale()));
        return createValidator(text -> isExistingDay(text, formatter), "a valid date in the format " + format.value());
    }

    /// JSON-B would resolve February 30 to the last day of February.
    private static boolean isExistingDay(String text, DateTimeFormatter formatter) {
        TemporalAccessor fields = formatter.parseUnresolved(text, new ParsePosition(0));
        return fields != null
                && (!fields.isSupported(DAY_OF_MONTH)
                        || fields.getLong(DAY_OF_MONTH) <= Month.FEBRUARY.minLength()
                        || fields.getLong(DAY_OF_MONTH) == formatter.parse(text).getLong(DAY_OF_MONTH));
    }

    private static String convertBoolean(Field field) {
        return switch (field.getText().toLowerCase(Locale.ROOT)) {
            case "true", "1" -> "true";
            case "false", "0" -> "false";
            default -> throw field.createError("Expected true, false, 1 or 0. For other values, declare it as String.");
        };
    }

    private static ScalarConverter createEnumConverter(Class<?> type) {
        List<String> names = Arrays.stream(type.getEnumConstants())
                .map(constant -> ((Enum<?>) constant).name())
                .toList();
        Map<String, List<String>> namesByComparable = names.stream().collect(groupingBy(JsonNames::toComparable));
        return field -> {
            String text = field.getText();
            List<String> matches = namesByComparable.getOrDefault(JsonNames.toComparable(text), List.of());
            if (matches.size() == 1) {
                return matches.getFirst();
            }
            if (matches.contains(text)) {
                return text;
            }
            throw field.createError("The value matches " + (matches.isEmpty() ? "none" : "more than one")
                    + " of the enum constants. Add a constant with its exact name, or declare it as String.");
        };
    }

    private static ZonedDateTime parseDateTime(Field field) {
        String text = field.getText();
        OffsetDateTime dateTime = field.hasEvent(Event.VALUE_NUMBER)
                ? TimestampParser.parseEpoch(text)
                : TimestampParser.parseDateTime(text);
        try {
            return dateTime == null ? ZonedDateTime.parse(text) : dateTime.toZonedDateTime();
        } catch (DateTimeException _) {
            throw field.createError("Expected ISO-8601 with an offset, epoch seconds or epoch milliseconds."
                    + " For other values, declare it as LocalDateTime, LocalDate or String.");
        }
    }

    /// Accepts a text for which `parser` does not throw.
    private static ScalarConverter createParser(Function<String, ?> parser, String expectedFormat) {
        return createValidator(text -> parser.apply(text) != null, expectedFormat);
    }

    /// Yasson builds a `TimeZone` with a fixed offset, which would lose daylight saving time.
    private static ScalarConverter createFixedZoneParser() {
        ScalarConverter zoneParser = createParser(ZoneId::of, "a time zone id");
        return field -> {
            var zone = zoneParser.convertValue(field);
            if (!ZoneId.of(field.getText()).getRules().isFixedOffset()) {
                throw field.createError("The offset of the time zone is not fixed. Declare it as ZoneId.");
            }
            return zone;
        };
    }

    private static ScalarConverter createValidator(Predicate<String> isValid, String expectedFormat) {
        return field -> {
            String text = field.getText();
            try {
                if (isValid.test(text)) {
                    return text;
                }
            } catch (DateTimeException | IllegalArgumentException _) {
                // The message of the exception contains the value, so the error below replaces it.
            }
            throw field.createError("Expected " + expectedFormat + ". For other values, declare it as String.");
        };
    }
}
