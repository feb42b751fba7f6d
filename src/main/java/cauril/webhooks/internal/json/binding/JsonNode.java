package cauril.webhooks.internal.json.binding;

import cauril.webhooks.internal.json.EventBody;
import jakarta.json.bind.JsonbException;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParser.Event;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// A JSON value. Unlike `JsonValue`, it preserves the text of each number.
public sealed interface JsonNode {
    /// An object, with the last value of each repeated key, as in `JsonObject`.
    record ObjectNode(Map<String, JsonNode> members) implements JsonNode {}

    record ArrayNode(List<JsonNode> elements) implements JsonNode {}

    /// A scalar. `text` is the content of a string, or the literal of any other value.
    record ScalarNode(Event event, String text) implements JsonNode {}

    /// Returns `data.object`, to be bound to `type`. `body` must be a valid event.
    ///
    /// @throws JsonbException if `data.object` is absent or is not a JSON object
    static JsonNode parseDataObject(EventBody body, Class<?> type) {
        try (JsonParser parser = body.createParser()) {
            JsonNode value = readNode(parser, parser.next()) instanceof ObjectNode(var event)
                            && event.get("data") instanceof ObjectNode(var data)
                    ? data.get("object")
                    : null;
            if (value instanceof ObjectNode object) {
                return object;
            }
            throw new JsonbException("Cannot bind " + type.getTypeName() + ": \"data.object\" is "
                    + Field.describeJsonType(value) + ", expected a JSON object. Read rawBody() instead.");
        }
    }

    private static JsonNode readNode(JsonParser parser, Event firstEvent) {
        return switch (firstEvent) {
            case START_OBJECT -> {
                Map<String, JsonNode> members = new LinkedHashMap<>();
                while (parser.next() == Event.KEY_NAME) {
                    members.put(parser.getString(), readNode(parser, parser.next()));
                }
                yield new ObjectNode(members);
            }
            case START_ARRAY -> {
                List<JsonNode> elements = new ArrayList<>();
                for (Event event = parser.next(); event != Event.END_ARRAY; event = parser.next()) {
                    elements.add(readNode(parser, event));
                }
                yield new ArrayNode(elements);
            }
            case VALUE_TRUE -> new ScalarNode(firstEvent, "true");
            case VALUE_FALSE -> new ScalarNode(firstEvent, "false");
            case VALUE_NULL -> new ScalarNode(firstEvent, "null");
            default -> new ScalarNode(firstEvent, parser.getString());
        };
    }
}
