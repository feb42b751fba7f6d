package cauril.webhooks.internal.json.binding;

import jakarta.json.stream.JsonParser.Event;

/// Normalizes a JSON scalar to the string that JSON-B converts exactly to one Java type.
@FunctionalInterface
interface ScalarConverter extends Normalizer {
    String convertValue(Field field);

    @Override
    default void appendNonNull(Field field, TokenParser output) {
        output.appendToken(Event.VALUE_STRING, convertValue(field), field);
    }
}
