package cauril.webhooks.testing;

import jakarta.json.Json;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonPointer;
import jakarta.json.JsonReader;
import jakarta.json.JsonValue;
import jakarta.json.spi.JsonProvider;
import java.io.StringReader;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/// Creates JSON values, and copies of an object with one changed field.
final class JsonValues {
    /// Cached because the static methods of [Json] look up the provider on each call.
    static final JsonProvider PROVIDER = JsonProvider.provider();

    private JsonValues() {}

    static JsonObject parseObject(String json) {
        try (JsonReader reader = PROVIDER.createReader(new StringReader(json))) {
            return reader.readObject();
        }
    }

    static JsonValue toJsonValue(@Nullable Object value) {
        return PROVIDER.createArrayBuilder(Collections.singletonList(value))
                .build()
                .getFirst();
    }

    /// Returns a copy of `root` with `value` at the dot-separated `path`. A null `value` removes the field or
    /// element. A parent that is absent or JSON null becomes an object.
    static JsonObject setValue(JsonObject root, String path, @Nullable JsonValue value) {
        JsonObject result = root;
        String pointerText = "";
        JsonPointer pointer = PROVIDER.createPointer(pointerText);
        for (String segment : path.split("\\.", -1)) {
            if (segment.isEmpty()) {
                throw new IllegalArgumentException("The path " + path + " has an empty segment.");
            }
            switch (pointer.getValue(result)) {
                case JsonObject _ -> {}
                case JsonArray array
                when segment.matches("0|[1-9]\\d{0,8}") && Integer.parseInt(segment) < array.size() -> {}
                case JsonValue parent
                when parent.equals(JsonValue.NULL) -> result = pointer.replace(result, JsonValue.EMPTY_JSON_OBJECT);
                default ->
                    throw new IllegalArgumentException("The path segment \"" + segment
                            + "\" is invalid: its parent is neither an object nor an array with that index.");
            }
            pointerText += "/" + Json.encodePointer(segment);
            pointer = PROVIDER.createPointer(pointerText);
            if (!pointer.containsValue(result)) {
                result = pointer.add(result, JsonValue.NULL);
            }
        }
        return value == null ? pointer.remove(result) : pointer.replace(result, value);
    }
}
