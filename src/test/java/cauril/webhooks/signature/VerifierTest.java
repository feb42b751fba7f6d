package cauril.webhooks.signature;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VerifierTest {
    static final Instant NOW = Instant.ofEpochSecond(1_800_000_000, 900_000_000);
    static final Secret SECRET = Secret.of("test_secret_1");
    static final Secrets SECRETS = new Secrets(List.of(SECRET), List.of(Secret.of("old_secret")));
    static final Verifier VERIFIER = new Verifier(Duration.ofMinutes(5), Clock.fixed(NOW, ZoneOffset.UTC));

    private static final byte[] BODY = "{\"id\":\"evt_1\"}".getBytes(UTF_8);
    private static final String V1 = "68c9f69ee937f39129e3d4bf90778fd29aebd675632d983d684134a179d2ed11";
    private static final Verdict VALID = new Verdict.Valid(false, 0);

    @Test
    void signatureEqualsOpenSslOutput() {
        assertThat(SECRET.sign(BODY, NOW)).isEqualTo("t=1800000000,v1=" + V1);
        assertThat(SECRET.sign("{\"id\":\"evt_1\"}\r\n".getBytes(UTF_8), NOW))
                .endsWith("=13cb5746293412d5de9716c821fa5963317e8e0ab6faba19baed0436eb96ef03");
        assertThat(SECRET.sign("{\"id\":\"evt_1\",\"n\":\"Año ₲ 🧾\"}".getBytes(UTF_8), NOW))
                .endsWith("=ea69ce5e4ca3794aab3e977bdb9242ffe7c8171be6eda54a3f9be81c23abb6ef");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t=1800000000,v1=VALID",
                "v1=VALID,t=1800000000",
                "t=1800000000,v1=VALID,v1=OTHER",
                "t=1800000000,v1=OTHER,v1=VALID",
                "t=1800000000,v1=short,v1=VALID",
                " t = 1800000000 ,\tv1 = UPPER ",
                "v0=x,t=1800000000,,flag,v1=VALID,v2=a=b,"
            })
    void oneMatchingSignatureIsSufficient(String header) {
        assertThat(VERIFIER.precheck(expandPlaceholders(header))).isEmpty();
        assertThat(VERIFIER.verify(expandPlaceholders(header), BODY, SECRETS)).isEqualTo(VALID);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                                           | MISSING
                    '  '                                   | MISSING
                    v1=VALID                                | MALFORMED
                    t=1800000000                           | MALFORMED
                    t=1800000000,v0=VALID                   | MALFORMED
                    t=1800000000,v1=VALID00                 | MALFORMED
                    t=,v1=VALID                             | MALFORMED
                    t=+1800000000,v1=VALID                  | MALFORMED
                    t=1800000000.0,v1=VALID                 | MALFORMED
                    t=١٨٠٠٠٠٠٠٠٠,v1=VALID                   | MALFORMED
                    t=1800000000,t=1800000000,v1=VALID      | MALFORMED
                    t=1800000000000000000000000,v1=VALID    | MALFORMED
                    t=999999999999999999,v1=VALID           | OUT_OF_TOLERANCE
                    t=1800000000000,v1=VALID                | OUT_OF_TOLERANCE
                    t=0,v1=VALID                            | OUT_OF_TOLERANCE
                    t=1800000001,v1=VALID                   | WRONG
                    t=01800000000,v1=VALID                  | WRONG
                    t=1800000000,v1=OTHER                    | WRONG
                    """)
    void rejectionNamesItsCauseAndOnlyMismatchNeedsTheBody(String header, Cause cause) {
        String expandedHeader = header == null ? null : expandPlaceholders(header);
        Verdict.Refused rejection = (Verdict.Refused) VERIFIER.verify(expandedHeader, BODY, SECRETS);

        assertThat(rejection.cause()).isEqualTo(cause);
        assertThat(rejection.message())
                .startsWith("signature " + cause.name().toLowerCase(Locale.ROOT).replace('_', ' '));
        assertThat(VERIFIER.precheck(expandedHeader).orElse(null)).isEqualTo(cause == Cause.WRONG ? null : rejection);
    }

    @ParameterizedTest
    @CsvSource({"-301,false", "-300,true", "300,true", "301,false"})
    void toleranceAppliesInBothDirections(int offsetSeconds, boolean accepted) {
        Verdict verdict = VERIFIER.verify(SECRET.sign(BODY, NOW.plusSeconds(offsetSeconds)), BODY, SECRETS);

        assertThat(verdict.equals(VALID)).isEqualTo(accepted);
    }

    @Test
    void previousSecretIsAcceptedAndReported() {
        assertThat(VERIFIER.verify(Secret.of("old_secret").sign(BODY, NOW), BODY, SECRETS))
                .isEqualTo(new Verdict.Valid(true, 0));
    }

    @Test
    void verdictHasTheIndexOfTheMatchingSecret() {
        var secrets = new Secrets(List.of(Secret.of("other"), SECRET), List.of());

        assertThat(VERIFIER.verify(SECRET.sign(BODY, NOW), BODY, secrets)).isEqualTo(new Verdict.Valid(false, 1));
    }

    @Test
    void emptySecretListRejectsEverySignature() {
        assertThat(VERIFIER.verify(SECRET.sign(BODY, NOW), BODY, new Secrets(List.of(), List.of())))
                .isInstanceOf(Verdict.Refused.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"test_secret_1\n", " test_secret_1\r\n", "\uFEFFtest_secret_1", "test_secret_1\u00A0"})
    void paddingAroundSecretIsIgnored(String paddedText) {
        assertThat(Secret.of(paddedText)).isEqualTo(SECRET).hasSameHashCodeAs(SECRET);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " \r\n", "\uFEFF"})
    void blankSecretIsRejected(String blank) {
        assertThatIllegalArgumentException().isThrownBy(() -> Secret.of(blank));
    }

    @Test
    void fileHasOneLiteralSecretPerLine() {
        assertThat(Secret.linesOf("\uFEFF\r\n a$b,c\\d \r\n\r\nsecond one\rthird"))
                .containsExactly(Secret.of("a$b,c\\d"), Secret.of("second one"), Secret.of("third"))
                .doesNotContain(Secret.of("secondone"));
    }

    @Test
    void commentLinesInAFileAreNotSecrets() {
        assertThat(Secret.linesOf("\uFEFF# rotated in January\r\n \t#old\na#b\n#"))
                .containsExactly(Secret.of("a#b"));
        assertThat(Secret.of("#literal")).isNotEqualTo(Secret.of("literal"));
    }

    @Test
    void toStringOmitsSecretText() {
        assertThat(SECRETS.toString()).doesNotContain("test_secret_1", "old_secret");
    }

    @Test
    void secretIsThreadSafe() {
        assertThat(IntStream.range(0, 20_000)
                        .parallel()
                        .mapToObj(_ -> SECRET.sign(BODY, NOW))
                        .distinct())
                .containsExactly("t=1800000000,v1=" + V1);
    }

    private static String expandPlaceholders(String header) {
        return header.replace("VALID", V1)
                .replace("UPPER", V1.toUpperCase(Locale.ROOT))
                .replace("OTHER", "0".repeat(64));
    }
}
