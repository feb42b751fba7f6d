package cauril.webhooks.signature;

import static cauril.webhooks.signature.VerifierTest.NOW;
import static cauril.webhooks.signature.VerifierTest.SECRET;
import static cauril.webhooks.signature.VerifierTest.SECRETS;
import static cauril.webhooks.signature.VerifierTest.VERIFIER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MismatchAnalyzerTest {
    private static final String COMPACT = "{\"id\":\"evt_1\",\"n\":\"Año, \\\"a/b\\\": {\",\"l\":[1,{}],\"e\":[]}";
    private static final String PRETTY = """
            {
              "id": "evt_1",
              "n": "Año, \\"a/b\\": {",
              "l": [
                1,
                {}
              ],
              "e": []
            }""";
    private static final byte[] BODY = encodeUtf8(COMPACT);

    static Stream<Arguments> listTransformedBodies() {
        String crLfBody = PRETTY.replace("\n", "\r\n");
        String escapedBody = COMPACT.replace("ñ", "\\u00f1");
        return Stream.of(
                arguments(COMPACT, encodeUtf8(COMPACT + "\n"), "a trailing newline was added"),
                arguments(COMPACT + "\r\n", BODY, "trailing newline was removed"),
                arguments(PRETTY, encodeUtf8(crLfBody + "\r\n"), "from LF to CR LF"),
                arguments(crLfBody, encodeUtf8(PRETTY), "from CR LF to LF"),
                arguments(COMPACT, encodeUtf8("\uFEFF" + COMPACT), "byte-order mark was added"),
                arguments("\uFEFF" + COMPACT, BODY, "byte-order mark was removed"),
                arguments(COMPACT, COMPACT.getBytes(ISO_8859_1), "charset was changed"),
                arguments(COMPACT, COMPACT.getBytes(UTF_16), "charset was changed"),
                arguments(COMPACT, encodeUtf8(new String(BODY, ISO_8859_1)), "decoded with the wrong charset"),
                arguments(COMPACT, encodeUtf8(PRETTY), "re-serialised"),
                arguments(PRETTY, BODY, "re-serialised"),
                arguments(PRETTY + "\n", BODY, "re-serialised"),
                arguments(PRETTY.replace("  ", "    "), BODY, "re-serialised"),
                arguments(escapedBody, encodeUtf8(PRETTY), "re-serialised"),
                arguments(COMPACT, encodeUtf8(escapedBody.replace("/", "\\/")), "re-serialised"),
                arguments(COMPACT, encodeUtf8(COMPACT.replace("evt_1", "evt_2")), "content was changed"),
                arguments(COMPACT, new byte[0], "body is empty"));
    }

    @ParameterizedTest
    @MethodSource("listTransformedBodies")
    void transformedBodyIsDiagnosedAndRejected(String signedBody, byte[] receivedBody, String expectedDiagnosis) {
        String header = SECRET.sign(encodeUtf8(signedBody), NOW);

        assertThat(VERIFIER.diagnose(header, receivedBody, SECRETS)).contains(expectedDiagnosis);
        assertThat(VERIFIER.verify(header, receivedBody, SECRETS)).isInstanceOf(Verdict.Refused.class);
    }

    @Test
    void clockSkewIsReportedInSeconds() {
        assertThat(diagnoseHeader(SECRET.sign(BODY, NOW.minusSeconds(421))))
                .contains("421 s behind", "signature matches");
        assertThat(diagnoseHeader(SECRET.sign(BODY, NOW.plusSeconds(3600)))).contains("3600 s ahead");
    }

    @Test
    void secretIsNotDiagnosedBeforeTheBodyIsRead() {
        assertThat(VERIFIER.diagnose(SECRET.sign(BODY, NOW.minusSeconds(421)), new byte[0], SECRETS))
                .contains("421 s behind")
                .doesNotContain("secret", "empty");
    }

    @Test
    void timestampInMillisecondsIsDiagnosed() {
        assertThat(diagnoseHeader(SECRET.sign(BODY, Instant.ofEpochSecond(NOW.toEpochMilli()))))
                .contains("milliseconds");
    }

    @Test
    void secretErrorsAreDiagnosed() {
        assertThat(diagnoseHeader(Secret.of("other").sign(BODY, NOW))).startsWith("wrong secret");
        assertThat(diagnoseHeader(Secret.of("old_secret").sign(BODY, NOW))).contains("previous secret");
        assertThat(diagnoseHeader(new Secret("test_secret_1\n").sign(BODY, NOW)))
                .contains("trailing newline");
        assertThat(VERIFIER.diagnose(
                        SECRET.sign(BODY, NOW), BODY, new Secrets(List.of(Secret.of("\"test_secret_1\"")), List.of())))
                .contains("quotes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    CAURIL_WEBHOOK_SECRET=test_secret_1          | prefix "CAURIL_WEBHOOK_SECRET="
                    export SHOP_KEY="test_secret_1"              | prefix "SHOP_KEY="
                    cauril.webhook.secret = test_secret_1        | prefix "cauril.webhook.secret="
                    secret: 'test_secret_1'                      | prefix "secret:"
                    x4111=test_secret_1                          | prefix "NAME="
                    test_secret_1 # rotated 4111                 | ends with a comment
                    "test_secret_1" # rotated 4111               | ends with a comment
                    SHOP_SECRET=test_secret_1 # rotated 4111     | prefix "SHOP_SECRET="
                    SHOP_SECRET=other_4111                       | most likely
                    x4111==                                      | most likely
                    """)
    void extraTextInTheConfiguredSecretIsDiagnosed(String configuredText, String expectedDiagnosis) {
        Secrets secrets = new Secrets(List.of(Secret.of(configuredText)), List.of());

        assertThat(VERIFIER.diagnose(SECRET.sign(BODY, NOW), BODY, secrets))
                .startsWith("wrong secret")
                .contains(expectedDiagnosis)
                .doesNotContain("test_secret_1", "4111");
    }

    @Test
    void signatureWithoutTimestampPrefixIsDiagnosed() {
        assertThat(diagnoseHeader("t=1800000000,v1=" + HexFormat.of().formatHex(SECRET.computeDigest("", BODY))))
                .contains("only the body");
    }

    @Test
    void largeBodyIsNotAnalyzed() {
        byte[] largeBody = encodeUtf8("[".repeat(300_000));

        assertThat(VERIFIER.diagnose(SECRET.sign(BODY, NOW), largeBody, SECRETS))
                .contains("not analyzed");
    }

    @Test
    void variantLengthIsBoundedForDeepNesting() {
        assertThat(JsonFormatVariants.listVariants("[".repeat(10_000))
                        .mapToInt(String::length)
                        .max()
                        .orElseThrow())
                .isLessThan(400_000);
    }

    private static String diagnoseHeader(String header) {
        return VERIFIER.diagnose(header, BODY, SECRETS);
    }

    private static byte[] encodeUtf8(String text) {
        return text.getBytes(UTF_8);
    }
}
