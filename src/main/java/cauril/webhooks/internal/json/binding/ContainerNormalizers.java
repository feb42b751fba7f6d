package cauril.webhooks.internal.json.binding;

import cauril.webhooks.internal.json.binding.JsonNode.ArrayNode;
import cauril.webhooks.internal.json.binding.JsonNode.ObjectNode;
import cauril.webhooks.internal.json.binding.JsonNode.ScalarNode;
import jakarta.json.stream.JsonParser.Event;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The normalizers for collections, arrays, maps and untyped values.
final class ContainerNormalizers {
    /// Replaces a key that is not a property name in a path, because such a key can be payer data.
    private static final String HIDDEN_SEGMENT = "*";

    private ContainerNormalizers() {}

    static Normalizer createForSequence(ResolvedType elementType, Normalizer elementNormalizer) {
        return (field, output) -> {
            if (!(field.value() instanceof ArrayNode(List<JsonNode> elements))) {
                throw field.createTypeMismatch();
            }
            output.appendToken(Event.START_ARRAY, "", field);
            for (int index = 0; index < elements.size(); index++) {
                elementNormalizer.appendValue(
                        field.createChild(Integer.toString(index), elementType, elements.get(index)), output);
            }
            output.appendToken(Event.END_ARRAY, "", field);
        };
    }

    static Normalizer createForMap(
            ResolvedType keyType, ScalarConverter keyConverter, ResolvedType valueType, Normalizer valueNormalizer) {
        boolean convertsKeys = !keyType.rawType().isAssignableFrom(String.class);
        return (field, output) -> {
            Map<String, JsonNode> members = switch (field.value()) {
                case ObjectNode object -> object.members();
                // Some serializers, such as PHP's, write an empty map as [].
                case ArrayNode array when array.elements().isEmpty() -> Map.of();
                case null, default -> throw field.createTypeMismatch();
            };
            Set<String> convertedKeys = new HashSet<>();
            output.appendToken(Event.START_OBJECT, "", field);
            members.forEach((key, value) -> {
                Field keyField =
                        field.createChild(HIDDEN_SEGMENT + " (key)", keyType, new ScalarNode(Event.VALUE_STRING, key));
                String convertedKey = keyConverter.convertValue(keyField);
                if (convertsKeys && !convertedKeys.add(convertedKey)) {
                    throw keyField.createError("Two JSON keys convert to the same map key. Declare the key as String.");
                }
                output.appendToken(Event.KEY_NAME, convertedKey, keyField);
                valueNormalizer.appendValue(field.createChild(HIDDEN_SEGMENT, valueType, value), output);
            });
            output.appendToken(Event.END_OBJECT, "", field);
        };
    }

    /// Appends the value of `field` as it was sent.
    static void appendUnchanged(Field field, TokenParser output) {
        switch (field.value()) {
            case null -> {}
            case ObjectNode object -> {
                output.appendToken(Event.START_OBJECT, "", field);
                object.members().forEach((key, value) -> {
                    output.appendToken(Event.KEY_NAME, key, field);
                    appendUnchanged(field.createChild(HIDDEN_SEGMENT, ResolvedType.OBJECT, value), output);
                });
                output.appendToken(Event.END_OBJECT, "", field);
            }
            case ArrayNode array -> {
                output.appendToken(Event.START_ARRAY, "", field);
                array.elements()
                        .forEach(element -> appendUnchanged(
                                field.createChild(HIDDEN_SEGMENT, ResolvedType.OBJECT, element), output));
                output.appendToken(Event.END_ARRAY, "", field);
            }
            case ScalarNode(Event event, String text) -> {
                if (event == Event.VALUE_NUMBER) {
                    NumberConverters.requireBoundedText(field);
                }
                output.appendToken(event, text, field);
            }
        }
    }
}
