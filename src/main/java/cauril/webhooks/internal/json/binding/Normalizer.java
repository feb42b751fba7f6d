package cauril.webhooks.internal.json.binding;

import jakarta.json.stream.JsonParser.Event;
import java.lang.invoke.MethodType;

/// Validates JSON values for one Java type, and appends the tokens from which JSON-B creates the exact value.
interface Normalizer {
    /// Appends the value of `field`, which is neither absent nor JSON null.
    void appendNonNull(Field field, TokenParser output);

    /// Appends the value of `field`, which can be JSON null.
    default void appendValue(Field field, TokenParser output) {
        if (field.hasEvent(Event.VALUE_NULL)) {
            requireNullable(field);
            output.appendToken(Event.VALUE_NULL, "", field);
        } else {
            appendNonNull(field, output);
        }
    }

    /// Rejects a primitive type for `field`, which is absent or JSON null.
    static void requireNullable(Field field) {
        Class<?> type = field.type().rawType();
        if (type.isPrimitive()) {
            String wrapper = MethodType.methodType(type).wrap().returnType().getSimpleName();
            throw field.createError(
                    (field.value() == null ? "If the key has another name, set it with @JsonbProperty. " : "")
                            + "If the value is optional, declare it as " + wrapper + ".");
        }
    }

    /// Creates a normalizer for a type that cannot be bound. It fails with `fix` only when there is a value to bind.
    static Normalizer createRejecting(String fix) {
        return (field, _) -> {
            throw field.createError(fix);
        };
    }
}
