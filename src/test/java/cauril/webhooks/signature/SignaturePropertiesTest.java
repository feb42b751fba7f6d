package cauril.webhooks.signature;

import static cauril.webhooks.signature.VerifierTest.NOW;
import static cauril.webhooks.signature.VerifierTest.SECRET;
import static cauril.webhooks.signature.VerifierTest.SECRETS;
import static cauril.webhooks.signature.VerifierTest.VERIFIER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.stripe.exception.SignatureVerificationException;
import com.stripe.net.Webhook;
import java.security.GeneralSecurityException;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/// Stripe uses the same signature scheme as Cauril, so its library is an independent signer and verifier.
class SignaturePropertiesTest {
    @Property(seed = "1")
    void stripeAcceptsOurSignatures(@ForAll("generateText") String body, @ForAll("generateSecrets") String secret) {
        assertThat(isAcceptedByStripe(body, Secret.of(secret).sign(body.getBytes(UTF_8), NOW), secret))
                .isTrue();
    }

    /// `t` is always in the past, because Stripe accepts any future time.
    @Property(seed = "2", tries = 2000)
    void verdictOnStripeSignaturesEqualsStripesVerdict(
            @ForAll("generateText") String body,
            @ForAll("generateSecrets") String secret,
            @ForAll @IntRange(max = 400) int ageSeconds,
            @ForAll @IntRange(max = 4) int faultType,
            @ForAll Random random)
            throws GeneralSecurityException {
        long timestamp = NOW.getEpochSecond() - ageSeconds;
        String v1 = Webhook.Util.computeHmacSha256(faultType == 1 ? secret + "x" : secret, timestamp + "." + body);
        List<String> elements = new ArrayList<>(List.of("t=" + timestamp, (faultType == 2 ? "v0=" : "v1=") + v1));
        elements.addAll(List.of("v1=" + "0".repeat(64), "v0=abc").subList(0, random.nextInt(3)));
        Collections.shuffle(elements, random);
        String header = String.join(",", elements);
        String receivedBody = faultType == 3 ? body + " " : body;

        Verdict verdict = VERIFIER.verify(
                header, receivedBody.getBytes(UTF_8), new Secrets(List.of(Secret.of(secret)), List.of()));

        assertThat(verdict instanceof Verdict.Valid)
                .isEqualTo(isAcceptedByStripe(receivedBody, header, secret))
                .isEqualTo(ageSeconds <= 300 && faultType % 4 == 0);
    }

    @Property(seed = "3", tries = 3000)
    void arbitraryRequestIsRejectedInOneLineWithoutSensitiveData(
            @ForAll("generateHeaders") String header, @ForAll("generateBodies") byte[] body) {
        Verdict.Refused rejection = (Verdict.Refused) VERIFIER.verify(header, body, SECRETS);

        assertThat(List.of(rejection.message(), VERIFIER.diagnose(header, body, SECRETS)))
                .allSatisfy(line -> assertThat(line)
                        .matches("[ -~]{1,300}")
                        .doesNotContainPattern("\\p{XDigit}{20}")
                        .doesNotContain("test_secret_1", "4111"));
    }

    @Property(seed = "4")
    void oneFlippedBitIsRejected(@ForAll @Size(min = 1) byte[] body, @ForAll Random random) {
        String header = SECRET.sign(body, NOW);
        byte[] modifiedBody = body.clone();
        modifiedBody[random.nextInt(body.length)] ^= (byte) (1 << random.nextInt(8));

        assertThat(VERIFIER.verify(header, body, SECRETS)).isInstanceOf(Verdict.Valid.class);
        assertThat(VERIFIER.verify(header, modifiedBody, SECRETS)).isInstanceOf(Verdict.Refused.class);
    }

    @Provide
    Arbitrary<String> generateText() {
        return joinFragments(
                Arbitraries.oneOf(Arbitraries.strings().ofMaxLength(40), Arbitraries.of("🧾", "\r\n", "\uFEFF")));
    }

    @Provide
    Arbitrary<String> generateSecrets() {
        return Arbitraries.strings()
                .withCharRange('!', '~')
                .withChars("ñ₲")
                .ofMinLength(1)
                .ofMaxLength(100);
    }

    @Provide
    Arbitrary<String> generateHeaders() {
        String wellFormed = "t=1800000000,v1=" + "a".repeat(64);
        return Arbitraries.oneOf(
                Arbitraries.just(wellFormed),
                joinFragments(Arbitraries.oneOf(
                        Arbitraries.of("t=", "v1=", ",", "=", " ", "-", "1800000000", "9", "f".repeat(64), wellFormed),
                        Arbitraries.strings().ofMaxLength(3))));
    }

    @Provide
    Arbitrary<byte[]> generateBodies() {
        return Arbitraries.oneOf(
                Arbitraries.bytes().array(byte[].class),
                joinFragments(Arbitraries.of(
                                "{", "}", "[", "]", "\"", "\\", "\\u", "d83e", "00f1", ",", ":", "ñ", "$", "4111"))
                        .map(text -> text.getBytes(UTF_8)));
    }

    private static Arbitrary<String> joinFragments(Arbitrary<String> fragments) {
        return fragments.list().ofMaxSize(12).map(list -> String.join("", list));
    }

    private static boolean isAcceptedByStripe(String body, String header, String secret) {
        try {
            return Webhook.Signature.verifyHeader(body, header, secret, 300, Clock.fixed(NOW, ZoneOffset.UTC));
        } catch (SignatureVerificationException _) {
            return false;
        }
    }
}
