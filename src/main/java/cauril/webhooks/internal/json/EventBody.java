package cauril.webhooks.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import jakarta.json.JsonReaderFactory;
import jakarta.json.JsonValue;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParserFactory;
import java.io.CharArrayReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Map;

/// The signed bytes of an event.
public final class EventBody {
    private static final char BYTE_ORDER_MARK = '\uFEFF';
    private static final JsonReaderFactory READER_FACTORY = Json.createReaderFactory(Map.of());
    private static final JsonParserFactory PARSER_FACTORY = Json.createParserFactory(Map.of());

    private final byte[] bytes;

    /// Wraps `bytes` without copying. The caller must not modify the array afterwards.
    public EventBody(byte[] bytes) {
        this.bytes = bytes;
    }

    public byte[] copyBytes() {
        return bytes.clone();
    }

    /// Validates the complete body and returns its envelope.
    ///
    /// @throws MalformedEventException if the bytes are not a valid event
    public Envelope parseEnvelope() {
        return EnvelopeReader.readEnvelope(decodeText());
    }

    /// Returns `data.object`, or an empty object if there is none. The body must be valid for [#parseEnvelope()].
    public JsonObject parseDataObject() {
        try (JsonReader reader = READER_FACTORY.createReader(createReader(decodeText()))) {
            return reader.readObject().get("data") instanceof JsonObject data
                            && data.get("object") instanceof JsonObject object
                    ? object
                    : JsonValue.EMPTY_JSON_OBJECT;
        }
    }

    /// Creates a parser for the complete body, which must be valid for [#parseEnvelope()].
    public JsonParser createParser() {
        return PARSER_FACTORY.createParser(createReader(decodeText()));
    }

    static Reader createReader(CharBuffer text) {
        return new CharArrayReader(text.array(), text.arrayOffset() + text.position(), text.remaining());
    }

    private CharBuffer decodeText() {
        try {
            CharBuffer text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
            return text.hasRemaining() && text.get(0) == BYTE_ORDER_MARK ? text.position(1) : text;
        } catch (CharacterCodingException _) {
            throw new MalformedEventException("the body is not UTF-8, which JSON requires");
        }
    }
}
