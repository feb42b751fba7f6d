package cauril.webhooks.internal.config;

import static java.util.Comparator.naturalOrder;
import static java.util.function.BinaryOperator.minBy;
import static java.util.stream.Collectors.joining;

import cauril.webhooks.internal.text.ExternalName;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.Config;

/// Reads typed values, and collects the errors so that one message can report all of them. Each `key` is a setting name
/// without the prefix `cauril.webhook.`.
final class SettingsReader {
    static final String PREFIX = "cauril.webhook.";

    /// Whitespace separates only ISO-8601 durations, because `1h 30m` is one duration.
    private static final Pattern DURATION_SEPARATOR = Pattern.compile("\\s*,[,\\s]*|\\s+(?=[Pp])");

    private final Config config;
    private final PropertyResolver resolver;
    private final Set<String> errors = new LinkedHashSet<>();
    private final Set<String> knownVariableNames = new HashSet<>();

    SettingsReader(Config config) {
        this.config = config;
        this.resolver = new PropertyResolver(config);
    }

    Optional<String> readString(String key) {
        try {
            return readRawValue(key).flatMap(resolver::expandValue);
        } catch (IllegalArgumentException _) {
            addError(key, "has a ${...} without a value. Define the name, or add a default, as in ${NAME:value}.");
            return Optional.empty();
        }
    }

    /// Returns the result of `parser`, which is a method of [SecretParser]. If the value is invalid, adds an error and
    /// returns an empty result.
    <T> Optional<T> readSecret(String key, Function<String, T> parser) {
        try {
            return readRawValue(key)
                    .map(value -> SecretParser.expandReference(value, resolver::findRawValue))
                    .map(parser);
        } catch (IllegalArgumentException e) {
            addError(key, e.getMessage() + ".");
            return Optional.empty();
        }
    }

    Optional<String> readRawValue(String key) {
        knownVariableNames.add(toVariableName(PREFIX + key));
        return resolver.findRawValue(PREFIX + key);
    }

    String readRequiredString(String key, String fixMessage) {
        return readString(key).orElseGet(() -> {
            addError(key, "is missing. " + fixMessage);
            return "";
        });
    }

    <E extends Enum<E> & ExternalName> E readEnum(String key, E defaultValue) {
        String value = readString(key).orElse(defaultValue.toExternalName());
        Class<E> type = defaultValue.getDeclaringClass();
        try {
            return ExternalName.parse(type, value);
        } catch (IllegalArgumentException _) {
            List<String> names = Stream.of(type.getEnumConstants())
                    .map(constant -> constant.toExternalName())
                    .toList();
            addError(key, "is '" + value + "'. Use one of " + names + ".");
            return defaultValue;
        }
    }

    boolean readBoolean(String key, boolean defaultValue) {
        String text = readString(key).orElse(Boolean.toString(defaultValue));
        if (!text.matches("(?i)true|false")) {
            addError(key, "is '" + text + "'. Use true or false.");
        }
        return Boolean.parseBoolean(text);
    }

    Optional<Integer> readInt(String key, int min, int max) {
        return readString(key).map(text -> {
            int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
            if (value < min || value > max) {
                addError(key, "is '" + text + "'. Use an integer from " + min + " to " + max + ".");
            }
            return value;
        });
    }

    int readByteCount(String key, int defaultValue, int max) {
        String text = readString(key).orElse(Integer.toString(defaultValue));
        long byteCount = UnitParser.parseByteCount(text).orElse(0L);
        if (byteCount < 1 || byteCount > max) {
            addError(key, "is '" + text + "'. Use a size from 1 to " + max + " bytes, such as 65536, 64KB or 1MB.");
            return defaultValue;
        }
        return (int) byteCount;
    }

    Optional<Duration> readDuration(String key) {
        return readString(key).map(text -> parseDuration(key, text));
    }

    Optional<List<Duration>> readDurations(String key) {
        return readString(key)
                .map(value -> Arrays.stream(DURATION_SEPARATOR.split(value.replaceFirst(",$", ""), -1))
                        .map(text -> parseDuration(key, text))
                        .toList());
    }

    /// Returns each valid NAME for which a source lists `section.NAME.KEY` with one of `keys`, in any profile. In an
    /// environment variable, an underscore inside NAME is a hyphen.
    List<String> findSectionNames(String section, String... keys) {
        Pattern pattern = Pattern.compile("(?:_.*_)?" + toVariableName(PREFIX + section) + "_(.+)_(?:"
                + Stream.of(keys).map(SettingsReader::toVariableName).collect(joining("|")) + ")");
        return StreamSupport.stream(config.getConfigSources().spliterator(), false)
                .flatMap(source -> source.getPropertyNames().stream())
                .map(name -> pattern.matcher(toVariableName(name)))
                .filter(Matcher::matches)
                .map(matcher -> matcher.group(1).toLowerCase(Locale.ROOT).replace('_', '-'))
                .filter(Names::isValid)
                .distinct()
                .sorted()
                .toList();
    }

    void addError(String key, String message) {
        errors.add(PREFIX + key + " " + message);
    }

    /// Returns the configured names that have the prefix `cauril.webhook` or `cauril.webhooks` and have not been read.
    List<String> findUnknownNames() {
        // Keyed by variable name, because WildFly lists each environment variable in two spellings.
        Map<String, String> names = new TreeMap<>();
        config.getPropertyNames().forEach(name -> names.merge(toVariableName(name), name, minBy(naturalOrder())));
        names.keySet()
                .removeIf(
                        variable -> !variable.matches("CAURIL_WEBHOOKS?_.*") || knownVariableNames.contains(variable));
        return List.copyOf(names.values());
    }

    void throwIfInvalid() {
        ConfigurationException.throwIfAny(List.copyOf(errors));
    }

    private Duration parseDuration(String key, String text) {
        return UnitParser.parseDuration(text).orElseGet(() -> {
            addError(key, "has '" + text + "'. Use " + UnitParser.DURATION_FORMAT + ".");
            return Duration.ZERO;
        });
    }

    static String toVariableName(String name) {
        return name.replaceAll("\\W", "_").toUpperCase(Locale.ROOT);
    }
}
