package cauril.webhooks.internal.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvelopeTest {
    @Test
    void parsesEachFieldWithByteOrderMarkAndWindowsLineEndings() {
        assertThat(parseEnvelope(
                        "\uFEFF\r\n{\r\n\"data\": {\"id\": \"no\", \"object\": {\"x\": {\"id\": \"no\"}, \"id\": \"Año\"}},"
                                + "\"id\": \"evt_1 \", \"type\": \"a.b\", \"api_version\": 2, \"livemode\": false,"
                                + "\"created_at\": 1800000000}\r\n"))
                .isEqualTo(new Envelope("evt_1 ", "a.b", "2", false, Instant.ofEpochSecond(1_800_000_000), "Año"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"data\":null",
                "\"data\":[{\"object\":{\"id\":\"x\"}}]",
                "\"data\":{\"object\":null}",
                "\"data\":{\"object\":\"x\"}",
                "\"data\":{\"object\":{\"id\":\"\"}}",
                "\"data\":{\"object\":{\"id\":{\"id\":\"x\"}}}",
                "\"api_version\":{},\"created_at\":[1]"
            })
    void valueOfUnexpectedTypeIsTreatedAsAbsent(String fields) {
        assertThat(parseWithFields(fields)).isEqualTo(new Envelope("e", "t", null, true, null, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    "2027-01-15T08:00:00Z"                | 2027-01-15T08:00:00Z
                    "2027-01-15T05:00:00-03:00"           | 2027-01-15T08:00:00Z
                    "2027-01-15T05:00:00-0300"            | 2027-01-15T08:00:00Z
                    "2027-01-15 05:00:00-03"              | 2027-01-15T08:00:00Z
                    "2027-01-15t08:00z"                   | 2027-01-15T08:00:00Z
                    "2027-01-15T08:00:00.000000000Z"      | 2027-01-15T08:00:00Z
                    "2027-01-15T08:00:00.123456789+00:00" | 2027-01-15T08:00:00.123456789Z
                    1800000000                            | 2027-01-15T08:00:00Z
                    1.8e9                                 | 2027-01-15T08:00:00Z
                    1800000000.25                         | 2027-01-15T08:00:00.250Z
                    1800000000123                         | 2027-01-15T08:00:00.123Z
                    "1800000000"                          | 2027-01-15T08:00:00Z
                    "1800000000000"                       | 2027-01-15T08:00:00Z
                    "2027-01-15T08:00:00"                 |
                    "2027-01-15"                          |
                    "20270115"                            |
                    20270115                              |
                    202701150800                          |
                    "2027-02-30T08:00:00Z"                |
                    "01/02/2027"                          |
                    1800000000000000                      |
                    -1                                    |
                    1e999999999                           |
                    1e-999999999                          |
                    1e99999999999                         |
                    """)
    void createdAtIsParsedOnlyIfUnambiguous(String json, Instant expected) {
        assertThat(parseWithFields("\"created_at\":" + json).createdAt()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    ''                                       | not a JSON object
                    [{"id":"e","type":"t"}]                  | not a JSON object
                    {"type":"t"}                             | requires "id"
                    {"id":4111,"type":"t"}                   | requires "id"
                    {"id":"e","type":""}                     | requires "type"
                    {"id":"e","type":"t","card":[4111,}      | not valid JSON
                    {"id":"e","type":"t","card":"4111        | not valid JSON
                    {"id":"e","type":"t"}{"id":"4111"}       | more follows
                    """)
    void errorNamesItsCauseAndContainsNoBodyText(String body, String cause) {
        assertThatThrownBy(() -> parseEnvelope(body))
                .isInstanceOf(MalformedEventException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("4111")
                .hasNoCause();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    true                   | true
                    "true"                 | true
                    "TRUE"                 | true
                    1                      | true
                    "1"                    | true
                    false                  | false
                    "false"                | false
                    "False"                | false
                    0                      | false
                    0.0                    | false
                    "0"                    | false
                    null                   | false
                    ""                     | false
                    "test"                 | false
                    "no"                   | false
                    2                      | false
                    [true]                 | false
                    {"livemode":true}      | false
                    false,"livemode":true  | false
                    true,"livemode":false  | false
                    true,"livemode":true   | true
                    """)
    void livemodeIsTrueOnlyIfEveryValueIsTrue(String json, boolean expected) {
        assertThat(parseWithFields("\"livemode\":" + json).livemode()).isEqualTo(expected);
    }

    @Test
    void nonUtf8BodyIsRejected() {
        assertThatThrownBy(() -> new EventBody("{\"id\":\"Año\",\"type\":\"t\"}".getBytes(ISO_8859_1)).parseEnvelope())
                .hasMessageContaining("not UTF-8");
    }

    @Test
    void idHasUpTo255Characters() {
        assertThat(parseWithFields("\"id\":\"" + "🧾".repeat(255) + "\"").id()).isEqualTo("🧾".repeat(255));
        assertThatThrownBy(() -> parseWithFields("\"id\":\"" + "a".repeat(256) + "\""))
                .hasMessageContaining("1 to 255");
    }

    @Test
    void nestingDepthIsLimitedTo200InEveryField() {
        assertThat(parseWithFields("\"x\":" + createNestedArrays(199)).id()).isEqualTo("e");
        assertThat(parseWithFields("\"data\":{\"object\":{\"x\":" + createNestedArrays(197) + "}}")
                        .id())
                .isEqualTo("e");
        assertThatThrownBy(() -> parseWithFields("\"x\":" + createNestedArrays(200)))
                .hasMessageContaining("nesting depth of 200");
        assertThatThrownBy(() -> parseWithFields("\"data\":{\"object\":{\"id\":" + createNestedArrays(198) + "}}"))
                .hasMessageContaining("nesting depth of 200");
        assertThatThrownBy(() -> parseWithFields("\"x\":" + createNestedArrays(500_000)))
                .hasMessageContaining("nesting depth of 200");
    }

    private static String createNestedArrays(int depth) {
        return "[".repeat(depth) + "]".repeat(depth);
    }

    private static Envelope parseWithFields(String fields) {
        return parseEnvelope("{\"id\":\"e\",\"type\":\"t\"," + fields + "}");
    }

    private static Envelope parseEnvelope(String body) {
        return new EventBody(body.getBytes(UTF_8)).parseEnvelope();
    }
}
