package cauril.webhooks.internal.text;

import java.util.Arrays;
import java.util.Locale;

/// An enum constant with a fixed spelling in tables, settings, JSON and metrics, independent of its Java name.
///
/// A public enum does not implement this interface. Its Java names are fixed, and are spelled in lower case.
public interface ExternalName {
    String toExternalName();

    /// Returns the external name of a constant of any enum.
    static String format(Enum<?> constant) {
        return constant instanceof ExternalName named
                ? named.toExternalName()
                : constant.name().toLowerCase(Locale.ROOT);
    }

    /// Returns the constant of `type` whose external name equals `text`, ignoring case.
    ///
    /// @throws IllegalArgumentException if no constant has that name
    static <E extends Enum<E>> E parse(Class<E> type, String text) {
        return Arrays.stream(type.getEnumConstants())
                .filter(constant -> format(constant).equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        type.getSimpleName() + " has no constant with the external name '" + text + "'."));
    }
}
