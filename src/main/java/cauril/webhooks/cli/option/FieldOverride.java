package cauril.webhooks.cli.option;

import cauril.webhooks.cli.output.CommandException;
import cauril.webhooks.internal.json.EventBody;
import cauril.webhooks.internal.text.LogSanitizer;
import cauril.webhooks.testing.TestEvent;
import jakarta.json.Json;
import jakarta.json.JsonArray;
import jakarta.json.JsonNumber;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.json.stream.JsonParser;
import java.io.StringReader;
import java.util.Map;
import java.util.Optional;

/// One `--set PATH=VALUE` argument. `path` is relative to `data.object`.
public record FieldOverride(String path, String value) {
    private static final String OBJECT_PREFIX = "data.object.";
    private static final Map<String, String> OPTIONS_BY_ENVELOPE_FIELD =
            Map.of("livemode", "--live", "created_at", "--created-at");

    public static FieldOverride parse(String argument) {
        String[] parts = argument.split("=", 2);
        String path = parts[0].strip();
        if (parts.length < 2 || path.isEmpty()) {
            throw new CommandException(
                    "--set " + LogSanitizer.sanitize(argument) + " is not PATH=VALUE, such as amount=1990.");
        }
        if (argument.indexOf('\uFFFD') >= 0) {
            throw new CommandException("Java cannot decode a character of --set in this locale. Set LC_ALL=C.UTF-8.");
        }
        if (OPTIONS_BY_ENVELOPE_FIELD.containsKey(path)) {
            throw new CommandException("To set " + path + " on the event, use " + OPTIONS_BY_ENVELOPE_FIELD.get(path)
                    + ". To set it on the object, use --set " + OBJECT_PREFIX + path + "=VALUE.");
        }
        return new FieldOverride(
                path.startsWith(OBJECT_PREFIX) ? path.substring(OBJECT_PREFIX.length()) : path, parts[1].strip());
    }

    public TestEvent<?> applyTo(TestEvent<?> event) {
        JsonValue sampleValue = new EventBody(event.body()).parseDataObject().getOrDefault(path, JsonValue.NULL);
        try {
            return event.with(path, convertValue(sampleValue));
        } catch (IllegalArgumentException e) {
            throw new CommandException("--set " + LogSanitizer.sanitize(path) + ": " + e.getMessage());
        }
    }

    /// Returns `value` as JSON if it is valid JSON, and otherwise as a string. Digits remain a string if `sampleValue`
    /// is a string, and invalid JSON is an error if `sampleValue` is a number.
    private Object convertValue(JsonValue sampleValue) {
        Optional<JsonValue> json = parseJsonValue();
        if (json.isEmpty()) {
            if (sampleValue instanceof JsonNumber || value.startsWith("{") || value.startsWith("[")) {
                throw new CommandException("--set " + LogSanitizer.sanitize(path) + ": " + LogSanitizer.sanitize(value)
                        + " is not JSON. Write a number as 1990 or 19.90, and a string in double quotes.");
            }
            return value;
        }
        return sampleValue instanceof JsonString && json.get() instanceof JsonNumber ? value : json.get();
    }

    private Optional<JsonValue> parseJsonValue() {
        // Inside an array, `12 apples` is a syntax error. At the top level, the parser would return 12.
        try (JsonParser parser = Json.createParser(new StringReader("[" + value + "]"))) {
            parser.next();
            JsonArray values = parser.getArray();
            return values.size() == 1 && !parser.hasNext() ? Optional.of(values.getFirst()) : Optional.empty();
        } catch (RuntimeException _) {
            return Optional.empty();
        }
    }
}
