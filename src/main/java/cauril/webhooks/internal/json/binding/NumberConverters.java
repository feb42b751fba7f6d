package cauril.webhooks.internal.json.binding;

import jakarta.json.bind.annotation.JsonbNumberFormat;
import jakarta.json.stream.JsonParser.Event;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.ParsePosition;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The converters for numeric types. Each one rejects a value that its type cannot represent.
final class NumberConverters {
    /// The limit of the JSON-P implementation. The time to parse a number grows with the square of its length.
    private static final int MAX_DIGITS = 1100;

    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");

    /// Each function throws [ArithmeticException] if the conversion loses information.
    private static final Map<Class<?>, Function<BigDecimal, Number>> INTEGER_CONVERSIONS = Map.of(
            Byte.class, BigDecimal::byteValueExact,
            Short.class, BigDecimal::shortValueExact,
            Integer.class, BigDecimal::intValueExact,
            Long.class, BigDecimal::longValueExact,
            BigInteger.class, NumberConverters::toBigIntegerExact);

    private static final Map<Class<?>, Function<BigDecimal, Number>> DECIMAL_CONVERSIONS = Map.of(
            Float.class, number -> requireSameDigits(number, number.floatValue()),
            Double.class, number -> requireSameDigits(number, number.doubleValue()),
            BigDecimal.class, number -> number,
            Number.class, number -> number);

    private NumberConverters() {}

    /// Returns the converter for the reference type `type`, or null if `type` is not a numeric type.
    static @Nullable ScalarConverter findConverter(Class<?> type, @Nullable JsonbNumberFormat format) {
        boolean isInteger = INTEGER_CONVERSIONS.containsKey(type);
        Function<BigDecimal, Number> conversion = (isInteger ? INTEGER_CONVERSIONS : DECIMAL_CONVERSIONS).get(type);
        if (conversion == null) {
            return null;
        }
        if (format != null && type != Number.class) {
            return field -> convertFormatted(field, conversion, format);
        }
        return field -> {
            BigDecimal number = parseDecimal(field);
            // In the string "1.000", the dot can be a thousands separator.
            if (isInteger && number.scale() > 0 && field.hasEvent(Event.VALUE_STRING)) {
                throw field.createError("The string has a decimal point. Declare it as BigDecimal.");
            }
            Number converted = convertExactly(field, number, conversion);
            return isInteger ? converted.toString() : field.getText();
        };
    }

    private static BigDecimal parseDecimal(Field field) {
        String text = requireBoundedText(field);
        if (!field.hasEvent(Event.VALUE_NUMBER) && !DECIMAL.matcher(text).matches()) {
            throw field.createError("The value is not a decimal number. Declare it as String.");
        }
        try {
            return new BigDecimal(text);
        } catch (NumberFormatException _) {
            throw field.createError("The exponent is too large for BigDecimal. Declare it as String.");
        }
    }

    static String requireBoundedText(Field field) {
        String text = field.getText();
        if (text.length() > MAX_DIGITS) {
            throw field.createError("The value has more than " + MAX_DIGITS + " characters. Declare it as String.");
        }
        return text;
    }

    private static Number convertExactly(Field field, BigDecimal number, Function<BigDecimal, Number> conversion) {
        try {
            return conversion.apply(number);
        } catch (ArithmeticException _) {
            throw field.createError("The number has a fraction, digits or a magnitude that this type cannot represent."
                    + " Declare it as BigDecimal.");
        }
    }

    /// JSON-B applies the format even to a JSON number, ignores text after the digits, and converts through `double`.
    /// So this method parses the value exactly, and formats it as a text from which JSON-B gets the same number.
    private static String convertFormatted(
            Field field, Function<BigDecimal, Number> conversion, JsonbNumberFormat annotation) {
        Locale locale = annotation.locale().equals(JsonbNumberFormat.DEFAULT_LOCALE)
                ? Locale.getDefault()
                : Locale.forLanguageTag(annotation.locale());
        DecimalFormat format = new DecimalFormat(annotation.value(), DecimalFormatSymbols.getInstance(locale));
        BigDecimal number = field.hasEvent(Event.VALUE_STRING) ? parseFormatted(field, format) : parseDecimal(field);
        convertExactly(field, number, conversion);
        if (!hasSameDigits(number, number.doubleValue())) {
            throw field.createError("@JsonbNumberFormat converts through double, which loses digits of this number."
                    + " Remove the annotation, and declare it as String.");
        }
        format.setMaximumFractionDigits(MAX_DIGITS);
        return format.format(number);
    }

    private static BigDecimal parseFormatted(Field field, DecimalFormat format) {
        String text = requireBoundedText(field);
        ParsePosition position = new ParsePosition(0);
        format.setParseBigDecimal(true);
        format.setStrict(true);
        if (format.parse(text, position) instanceof BigDecimal number && position.getIndex() == text.length()) {
            return number;
        }
        throw field.createError(
                "The value does not match @JsonbNumberFormat. Change the format, or declare it as String.");
    }

    private static BigInteger toBigIntegerExact(BigDecimal number) {
        if (Math.abs((long) number.scale()) > MAX_DIGITS) {
            throw new ArithmeticException("The exponent exceeds " + MAX_DIGITS + ".");
        }
        return number.toBigIntegerExact();
    }

    private static Number requireSameDigits(BigDecimal number, Number binary) {
        if (!hasSameDigits(number, binary)) {
            throw new ArithmeticException("The conversion to binary floating point loses digits.");
        }
        return binary;
    }

    /// Returns whether the `float` or `double` `binary` prints as `number`, in its shortest form or with the
    /// precision of `number`.
    private static boolean hasSameDigits(BigDecimal number, Number binary) {
        MathContext precision = new MathContext(number.precision(), RoundingMode.HALF_EVEN);
        return Double.isFinite(binary.doubleValue())
                && (new BigDecimal(binary.toString()).compareTo(number) == 0
                        || new BigDecimal(binary.doubleValue(), precision).compareTo(number) == 0);
    }
}
