package cauril.webhooks.internal.json.binding;

import jakarta.json.JsonArray;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import jakarta.json.spi.JsonProvider;
import jakarta.json.stream.JsonLocation;
import jakarta.json.stream.JsonParser;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.stream.Stream;

/// The parser that JSON-B reads: a list of normalized tokens, each with the field that it came from.
///
/// It starts at the first token. [#getInt()] and [#getLong()] reject a lossy conversion, where the JSON-P parser
/// converts 19.90 to 19 and 4294967297 to 1.
final class TokenParser implements JsonParser {
    private static final JsonProvider PROVIDER = JsonProvider.provider();

    private record Token(Event event, String text, Field field) {}

    /// JSON-P specifies -1 for a position that is not available.
    private record UnknownLocation() implements JsonLocation {
        @Override
        public long getLineNumber() {
            return -1;
        }

        @Override
        public long getColumnNumber() {
            return -1;
        }

        @Override
        public long getStreamOffset() {
            return -1;
        }
    }

    private final List<Token> tokens = new ArrayList<>();
    private int index;

    void appendToken(Event event, String text, Field field) {
        tokens.add(new Token(event, text, field));
    }

    Field getCurrentField() {
        return tokens.get(index).field();
    }

    /// Returns whether JSON-B has not advanced past the first token.
    boolean isUnread() {
        return index == 0;
    }

    @Override
    public boolean hasNext() {
        return index + 1 < tokens.size();
    }

    @Override
    public Event next() {
        if (!hasNext()) {
            throw new NoSuchElementException("data.object has no more tokens.");
        }
        index++;
        return currentEvent();
    }

    @Override
    public Event currentEvent() {
        return tokens.get(index).event();
    }

    @Override
    public String getString() {
        return switch (currentEvent()) {
            case KEY_NAME, VALUE_STRING, VALUE_NUMBER -> tokens.get(index).text();
            default -> throw new IllegalStateException("getString() requires a key, a string or a number.");
        };
    }

    @Override
    public BigDecimal getBigDecimal() {
        requireEvent(Event.VALUE_NUMBER);
        return new BigDecimal(getString());
    }

    @Override
    public boolean isIntegralNumber() {
        return getBigDecimal().scale() == 0;
    }

    @Override
    public int getInt() {
        return getBigDecimal().intValueExact();
    }

    @Override
    public long getLong() {
        return getBigDecimal().longValueExact();
    }

    @Override
    public JsonValue getValue() {
        return switch (currentEvent()) {
            case START_OBJECT -> getObject();
            case START_ARRAY -> getArray();
            case VALUE_NUMBER -> PROVIDER.createValue(getBigDecimal());
            case VALUE_TRUE -> JsonValue.TRUE;
            case VALUE_FALSE -> JsonValue.FALSE;
            case VALUE_NULL -> JsonValue.NULL;
            default -> PROVIDER.createValue(getString());
        };
    }

    @Override
    public JsonObject getObject() {
        requireEvent(Event.START_OBJECT);
        JsonObjectBuilder builder = PROVIDER.createObjectBuilder();
        while (next() == Event.KEY_NAME) {
            String key = getString();
            next();
            builder.add(key, getValue());
        }
        return builder.build();
    }

    @Override
    public JsonArray getArray() {
        requireEvent(Event.START_ARRAY);
        JsonArrayBuilder builder = PROVIDER.createArrayBuilder();
        while (next() != Event.END_ARRAY) {
            builder.add(getValue());
        }
        return builder.build();
    }

    @Override
    public Stream<Map.Entry<String, JsonValue>> getObjectStream() {
        return getObject().entrySet().stream();
    }

    @Override
    public Stream<JsonValue> getArrayStream() {
        return getArray().stream();
    }

    @Override
    public void skipObject() {
        skipContainer();
    }

    @Override
    public void skipArray() {
        skipContainer();
    }

    /// Advances to the end of the innermost open object or array.
    private void skipContainer() {
        int depth = 1;
        while (depth > 0) {
            switch (next()) {
                case START_OBJECT, START_ARRAY -> depth++;
                case END_OBJECT, END_ARRAY -> depth--;
                default -> {}
            }
        }
    }

    @Override
    public JsonLocation getLocation() {
        return new UnknownLocation();
    }

    @Override
    public void close() {}

    private void requireEvent(Event expected) {
        if (currentEvent() != expected) {
            throw new IllegalStateException("The current event is " + currentEvent() + ", expected " + expected + ".");
        }
    }
}
