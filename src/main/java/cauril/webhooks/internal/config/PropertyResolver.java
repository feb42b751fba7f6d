package cauril.webhooks.internal.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.Config;

/// Reads properties directly from the sources of a [Config], and expands expressions.
///
/// `Config.getOptionalValue` is not used, because the servers disagree: Payara skips an empty value and uses the next
/// source, and replaces an undefined `${NAME}` inside a value with nothing. It would also expand `${...}` inside a
/// secret, and remove its backslashes.
final class PropertyResolver {
    /// Ends the expansion of a property that refers to itself.
    private static final int MAX_DEPTH = 16;

    private final Config config;

    /// One prefix for each active profile, from the highest priority to the lowest, and then the empty prefix.
    private final List<String> namePrefixes = new ArrayList<>(List.of(""));

    PropertyResolver(Config config) {
        this.config = config;
        for (String profile :
                config.getOptionalValue(Config.PROFILE, String[].class).orElse(new String[0])) {
            namePrefixes.addFirst("%" + profile.strip() + ".");
        }
    }

    /// Returns the stripped value from the highest-priority source that has `name`, unless that value is blank.
    Optional<String> findRawValue(String name) {
        return StreamSupport.stream(config.getConfigSources().spliterator(), false)
                .flatMap(source ->
                        namePrefixes.stream().flatMap(prefix -> Stream.ofNullable(source.getValue(prefix + name))))
                .findFirst()
                .flatMap(PropertyResolver::stripToOptional);
    }

    /// Replaces each `${NAME}` and `${NAME:default}` in `rawValue`. Returns an empty result if the text is then blank.
    ///
    /// @throws IllegalArgumentException if an expression is unresolved, malformed or cyclic
    Optional<String> expandValue(String rawValue) {
        return stripToOptional(expandExpressions(rawValue, 0));
    }

    private String expandExpressions(String text, int depth) {
        int start = text.indexOf("${");
        if (start < 0) {
            return text;
        }
        if (depth == MAX_DEPTH) {
            throw new IllegalArgumentException("The expression is nested more than " + MAX_DEPTH + " levels deep.");
        }
        int end = findClosingBrace(text, start);
        String[] nameAndDefault = text.substring(start + 2, end).split(":", 2);
        String value = findRawValue(expandExpressions(nameAndDefault[0], depth + 1))
                .or(() -> Stream.of(nameAndDefault).skip(1).findFirst())
                .orElseThrow(() -> new IllegalArgumentException("The expression has no value and no default."));
        return text.substring(0, start)
                + expandExpressions(value, depth + 1)
                + expandExpressions(text.substring(end + 1), depth);
    }

    private static int findClosingBrace(String text, int start) {
        int openCount = 0;
        for (int index = start; index < text.length(); index++) {
            if (text.charAt(index) == '{') {
                openCount++;
            } else if (text.charAt(index) == '}' && --openCount == 0) {
                return index;
            }
        }
        throw new IllegalArgumentException("The expression has no closing brace.");
    }

    private static Optional<String> stripToOptional(String value) {
        return Optional.of(value.strip()).filter(text -> !text.isEmpty());
    }
}
