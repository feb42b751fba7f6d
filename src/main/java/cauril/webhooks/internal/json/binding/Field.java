package cauril.webhooks.internal.json.binding;

import cauril.webhooks.internal.json.binding.JsonNode.ArrayNode;
import cauril.webhooks.internal.json.binding.JsonNode.ObjectNode;
import cauril.webhooks.internal.json.binding.JsonNode.ScalarNode;
import cauril.webhooks.internal.text.LogSanitizer;
import jakarta.json.bind.JsonbException;
import jakarta.json.stream.JsonParser.Event;
import org.jspecify.annotations.Nullable;

/// A position in `data.object`, with its JSON value and its Java type. It creates every binding error.
///
/// @param parent null for `data.object` itself
/// @param segment the last segment of the path. It appears in errors, so it must not be payer data.
/// @param value null if the key is absent
record Field(
        @Nullable Field parent,
        String segment,
        ResolvedType type,
        @Nullable JsonNode value) {
    Field createChild(String childSegment, ResolvedType childType, @Nullable JsonNode childValue) {
        return new Field(this, childSegment, childType, childValue);
    }

    boolean hasEvent(Event scalarEvent) {
        return value instanceof ScalarNode scalar && scalar.event() == scalarEvent;
    }

    /// Returns the text of a string, number or boolean.
    ///
    /// @throws JsonbException if the value is an object or an array
    String getText() {
        if (value instanceof ScalarNode scalar) {
            return scalar.text();
        }
        throw createTypeMismatch();
    }

    JsonbException createError(String fix) {
        return new JsonbException(formatError(fix));
    }

    /// Names the path, the JSON type and the Java type, and never the value.
    String formatError(String fix) {
        Field root = this;
        while (root.parent != null) {
            root = root.parent;
        }
        String subject = parent == null ? "\"data.object\"" : "field \"" + LogSanitizer.sanitize(getPath()) + "\"";
        return "Cannot bind " + root.type.rawType().getTypeName() + ": " + subject + " is " + describeJsonType(value)
                + " and its Java type is " + type + ". " + fix;
    }

    private String getPath() {
        return parent == null || parent.parent == null ? segment : parent.getPath() + "." + segment;
    }

    static String describeJsonType(@Nullable JsonNode value) {
        return switch (value) {
            case null -> "absent";
            case ObjectNode _ -> "a JSON object";
            case ArrayNode _ -> "a JSON array";
            case ScalarNode scalar ->
                switch (scalar.event()) {
                    case VALUE_STRING -> "a JSON string";
                    case VALUE_NUMBER -> "a JSON number";
                    case VALUE_NULL -> "JSON null";
                    default -> "a JSON boolean";
                };
        };
    }

    /// Creates the error for a value whose JSON type does not correspond to the Java type.
    JsonbException createTypeMismatch() {
        return createError("Declare it as "
                + switch (value) {
                    case ObjectNode _ -> "a record, a Map or JsonObject.";
                    case ArrayNode _ -> "a List or JsonArray.";
                    case ScalarNode _ when hasEvent(Event.VALUE_STRING) -> "String.";
                    case ScalarNode _ when hasEvent(Event.VALUE_NUMBER) -> "BigDecimal.";
                    case null, default -> "Boolean.";
                });
    }
}
