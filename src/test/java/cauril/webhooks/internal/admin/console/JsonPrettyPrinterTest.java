package cauril.webhooks.internal.admin.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JsonPrettyPrinterTest {
    @Test
    void preservesNumbersAndNonAsciiText() {
        String body = "\uFEFF{\"a\":19.90,\"b\":9007199254740993,\"c\":\"Año\"}";

        assertThat(JsonPrettyPrinter.formatBody(body.getBytes(UTF_8)).lines().map(String::strip))
                .containsExactly("{", "\"a\": 19.90,", "\"b\": 9007199254740993,", "\"c\": \"Año\"", "}");
    }

    @Test
    void preservesNumberNotationEscapesAndRepeatedKeys() {
        String body = """
                {"a" :0.00000050,\r
                \t"a":[1e2,-0,{ },[],{"b":null}],"c":"\\u00f1\\/ {[,: \\"\\\\"}""";

        assertThat(JsonPrettyPrinter.formatBody(body.getBytes(UTF_8))).isEqualTo("""
                {
                  "a": 0.00000050,
                  "a": [
                    1e2,
                    -0,
                    {},
                    [],
                    {
                      "b": null
                    }
                  ],
                  "c": "\\u00f1\\/ {[,: \\"\\\\"
                }""");
    }

    @Test
    void doesNotIndentBodyWhoseOutputWouldExceedSizeLimit() {
        String body = "[".repeat(199) + "1,".repeat(100_000) + "1" + "]".repeat(199);

        assertThat(JsonPrettyPrinter.formatBody(body.getBytes(UTF_8))).hasSameSizeAs(body);
    }
}
