package cauril.webhooks.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.json.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParserFactory;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/// Compares [EnvelopeReader] with a complete parse by JSON-P.
class EnvelopePropertiesTest {
    private static final JsonParserFactory PARSER_FACTORY = Json.createParserFactory(Map.of());

    @Property(seed = "1")
    void randomBytesAreRejectedAsMalformed(@ForAll byte[] randomBytes, @ForAll boolean startsWithBrace) {
        byte[] bytes = randomBytes.clone();
        if (startsWithBrace && bytes.length > 0) {
            bytes[0] = '{';
        }
        assertThatThrownBy(() -> new EventBody(bytes).parseEnvelope()).isInstanceOf(MalformedEventException.class);
    }

    @Property(seed = "2", tries = 4000)
    void readerAgreesWithACompleteParseOnValidAndMutatedBodies(
            @ForAll("generateEvents") String validBody, @ForAll Random random) {
        StringBuilder text = new StringBuilder(validBody);
        for (int mutationCount = random.nextInt(3); mutationCount > 0; mutationCount--) {
            int index = random.nextInt(text.length() + 1);
            String syntaxCharacters = "{}[]\",:\\ 0-x\n";
            text.replace(
                    index,
                    index + random.nextInt(2),
                    random.nextBoolean()
                            ? ""
                            : "" + syntaxCharacters.charAt(random.nextInt(syntaxCharacters.length())));
        }
        EventBody body = new EventBody(text.toString().getBytes(UTF_8));
        Optional<JsonObject> expected = parseObject(text.toString())
                .filter(json -> isNonEmptyString(json.get("id")) && isNonEmptyString(json.get("type")));

        if (expected.isEmpty()) {
            assertThatThrownBy(body::parseEnvelope).isInstanceOf(MalformedEventException.class);
            return;
        }
        Envelope envelope = body.parseEnvelope();
        assertThat(envelope.id()).isEqualTo(expected.get().getString("id"));
        assertThat(envelope.type()).isEqualTo(expected.get().getString("type"));
        assertThat(envelope.livemode()).isEqualTo(hasOnlyTrueLivemodeValues(text.toString()));
        JsonValue objectId = body.parseDataObject().getOrDefault("id", JsonValue.NULL);
        if (objectId.getValueType() == JsonValue.ValueType.NUMBER) {
            assertThat(envelope.objectId()).isNotEmpty();
        } else {
            assertThat(envelope.objectId())
                    .isEqualTo(isNonEmptyString(objectId) ? ((JsonString) objectId).getString() : null);
        }
    }

    /// The parser uses a buffer of 4,096 characters, which it compacts and enlarges.
    @Example
    void endOfBodyIsDetectedAtEveryBufferOffset() {
        for (int bufferSize : List.of(4096, 8192, 16_384, 100_000)) {
            for (int length = bufferSize - 80; length < bufferSize + 20; length++) {
                for (String filler : List.of(
                        '"' + "ñ".repeat(length) + '"',
                        '"' + "\\n".repeat(length / 2) + '"',
                        "[" + "1,".repeat(length / 2) + "1]",
                        " ".repeat(length) + "12",
                        "12" + "\r\n".repeat(length / 2))) {
                    String event = "{\"id\":\"e\",\"type\":\"t\",\"x\":" + filler + "}";
                    assertThat(parseEnvelope(event).id()).isEqualTo("e");
                    assertThat(parseEnvelope("\uFEFF" + event + "\r\n").id()).isEqualTo("e");
                    assertThatThrownBy(() -> parseEnvelope(event + "}")).hasMessageContaining("more follows");
                }
            }
        }
    }

    @Provide
    Arbitrary<String> generateEvents() {
        Arbitrary<String> scalars = Arbitraries.of(
                "null",
                "true",
                "false",
                "12",
                "-0.50",
                "\"\"",
                "\"a\"",
                "\"Año\"",
                "\"\\u0000\\\"}\"",
                '"' + "x".repeat(200) + '"');
        Arbitrary<String> values = Arbitraries.recursive(
                () -> scalars,
                inner -> Arbitraries.oneOf(
                        scalars,
                        inner.list().ofMaxSize(3).map(items -> "[" + String.join(" , ", items) + "]"),
                        generateMembers(inner).map(members -> "{\"k\":0" + members + "}")),
                3);
        return Combinators.combine(generateMembers(values), generateMembers(values), Arbitraries.of(0, 0, 4000, 9000))
                .as((outer, inner, padding) -> "{\"id\":\"e\",\"type\":\"t\",\"pad\":\"" + "p".repeat(padding)
                        + "\",\"data\":{\"object\":{\"id\":\"o\"" + inner + "}}" + outer + "}");
    }

    private static Arbitrary<String> generateMembers(Arbitrary<String> values) {
        Arbitrary<String> keys =
                Arbitraries.of("id", "\\u0069d", "type", "data", "object", "livemode", "created_at", "x");
        return Combinators.combine(keys, values)
                .as((key, value) -> ",\"" + key + "\":" + value)
                .list()
                .ofMaxSize(3)
                .map(members -> String.join("", members));
    }

    /// Reads every top-level `livemode`, because `JsonObject` keeps only the last value of a repeated key.
    private static boolean hasOnlyTrueLivemodeValues(String text) {
        try (JsonParser parser = PARSER_FACTORY.createParser(new StringReader(text))) {
            parser.next();
            return parser.getObjectStream()
                    .filter(member -> member.getKey().equals("livemode"))
                    .allMatch(member ->
                            List.of("true", "1").contains(member.getValue().toString()));
        }
    }

    private static boolean isNonEmptyString(JsonValue value) {
        return value instanceof JsonString text && !text.getString().isEmpty();
    }

    private static Optional<JsonObject> parseObject(String text) {
        try (JsonParser parser = PARSER_FACTORY.createParser(new StringReader(text))) {
            parser.next();
            JsonObject object = parser.getObject();
            return parser.hasNext() ? Optional.empty() : Optional.of(object);
        } catch (RuntimeException _) {
            return Optional.empty();
        }
    }

    private static Envelope parseEnvelope(String body) {
        return new EventBody(body.getBytes(UTF_8)).parseEnvelope();
    }
}
