package cauril.webhooks.internal.json;

import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbConfig;
import jakarta.json.bind.serializer.DeserializationContext;
import jakarta.json.bind.serializer.JsonbDeserializer;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParser.Event;
import jakarta.json.stream.JsonParsingException;
import java.lang.reflect.Type;
import java.nio.CharBuffer;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/// Reads the envelope in one pass, and builds no tree for the rest of the body.
///
/// A value of an unexpected JSON type is treated as absent. If a key is repeated, its last value is used, as in
/// [EventBody#parseDataObject()]. `livemode` is the exception to both rules: every value must be true, so that an
/// ambiguous event never counts as a real payment.
final class EnvelopeReader {
    private static final int MAX_DEPTH = 200;
    private static final int MAX_IDENTIFIER_LENGTH = 255;
    private static final Jsonb JSONB =
            JsonbBuilder.create(new JsonbConfig().withDeserializers(new EnvelopeDeserializer()));

    private @Nullable String id;
    private @Nullable String type;
    private @Nullable String apiVersion;
    private @Nullable OffsetDateTime createdAt;
    private @Nullable String objectId;
    private boolean livemode = true;
    private long endOffset;

    static Envelope readEnvelope(CharBuffer text) {
        if (text.chars().dropWhile(EnvelopeReader::isWhitespace).findFirst().orElse(0) != '{') {
            throw new MalformedEventException("the body is not a JSON object");
        }
        EnvelopeReader reader;
        try {
            reader = JSONB.fromJson(EventBody.createReader(text), EnvelopeReader.class);
        } catch (RuntimeException e) {
            throw toMalformedEventException(e);
        }
        // JSON-B stops at the closing brace, so a second event after it would be lost silently.
        if (!text.subSequence((int) reader.endOffset, text.length()).chars().allMatch(EnvelopeReader::isWhitespace)) {
            throw new MalformedEventException("the body is not one JSON object: more follows its closing brace");
        }
        return new Envelope(
                requireIdentifier("id", reader.id),
                requireIdentifier("type", reader.type),
                reader.apiVersion,
                reader.livemode,
                reader.createdAt == null ? null : reader.createdAt.toInstant(),
                reader.objectId);
    }

    private void readFields(JsonParser parser) {
        while (parser.next() == Event.KEY_NAME) {
            String key = parser.getString();
            Event valueEvent = parser.next();
            switch (key) {
                case "id" -> id = valueEvent == Event.VALUE_STRING ? parser.getString() : null;
                case "type" -> type = valueEvent == Event.VALUE_STRING ? parser.getString() : null;
                case "api_version" -> apiVersion = readScalar(parser, valueEvent);
                case "livemode" -> livemode &= isTrue(parser, valueEvent);
                case "created_at" ->
                    createdAt = switch (valueEvent) {
                        case VALUE_STRING -> TimestampParser.parseDateTime(parser.getString());
                        case VALUE_NUMBER -> TimestampParser.parseEpoch(parser.getString());
                        default -> null;
                    };
                case "data" -> {
                    objectId = findScalar(parser, valueEvent, 1, "object", "id");
                    continue;
                }
                default -> {}
            }
            skipValue(parser, valueEvent, 1);
        }
        endOffset = parser.getLocation().getStreamOffset();
    }

    /// Consumes the value that starts with `valueEvent` at nesting level `depth`. Returns the non-empty scalar that
    /// the remaining keys of `path` select in it, or null.
    private static @Nullable String findScalar(JsonParser parser, Event valueEvent, int depth, String... path) {
        boolean atEndOfPath = depth > path.length;
        if (atEndOfPath || valueEvent != Event.START_OBJECT) {
            String scalar = atEndOfPath ? readScalar(parser, valueEvent) : null;
            skipValue(parser, valueEvent, depth);
            return scalar == null || scalar.isEmpty() ? null : scalar;
        }
        String scalar = null;
        while (parser.next() == Event.KEY_NAME) {
            if (parser.getString().equals(path[depth - 1])) {
                scalar = findScalar(parser, parser.next(), depth + 1, path);
            } else {
                skipValue(parser, parser.next(), depth + 1);
            }
        }
        return scalar;
    }

    /// Replaces `JsonParser.skipObject()`, which only counts braces and so accepts invalid JSON.
    private static void skipValue(JsonParser parser, Event valueEvent, int depth) {
        int openContainerCount = 0;
        for (Event event = valueEvent; ; event = parser.next()) {
            switch (event) {
                case START_OBJECT, START_ARRAY -> openContainerCount++;
                case END_OBJECT, END_ARRAY -> openContainerCount--;
                default -> {}
            }
            if (openContainerCount == 0) {
                return;
            }
            if (depth + openContainerCount > MAX_DEPTH) {
                throw new MalformedEventException("the body exceeds the maximum nesting depth of " + MAX_DEPTH);
            }
        }
    }

    private static boolean isTrue(JsonParser parser, Event valueEvent) {
        String text = readScalar(parser, valueEvent);
        return valueEvent == Event.VALUE_TRUE || "true".equalsIgnoreCase(text) || "1".equals(text);
    }

    private static @Nullable String readScalar(JsonParser parser, Event valueEvent) {
        return valueEvent == Event.VALUE_STRING || valueEvent == Event.VALUE_NUMBER ? parser.getString() : null;
    }

    private static String requireIdentifier(String key, @Nullable String value) {
        if (value == null || value.isEmpty() || value.codePointCount(0, value.length()) > MAX_IDENTIFIER_LENGTH) {
            throw new MalformedEventException(
                    "the body requires \"" + key + "\": a string of 1 to " + MAX_IDENTIFIER_LENGTH + " characters");
        }
        return value;
    }

    private static boolean isWhitespace(int character) {
        return character == ' ' || character == '\n' || character == '\r' || character == '\t';
    }

    /// Drops the message of `failure`, because the parser quotes the body, which can contain payer data.
    private static MalformedEventException toMalformedEventException(RuntimeException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof MalformedEventException malformed) {
                return malformed;
            }
            if (cause instanceof JsonParsingException syntaxError && syntaxError.getLocation() != null) {
                return new MalformedEventException("the body is not valid JSON, at line "
                        + syntaxError.getLocation().getLineNumber() + ", column "
                        + syntaxError.getLocation().getColumnNumber());
            }
        }
        return new MalformedEventException("the body is not valid JSON");
    }

    private static final class EnvelopeDeserializer implements JsonbDeserializer<EnvelopeReader> {
        @Override
        public EnvelopeReader deserialize(JsonParser parser, DeserializationContext context, Type type) {
            EnvelopeReader reader = new EnvelopeReader();
            reader.readFields(parser);
            return reader;
        }
    }
}
