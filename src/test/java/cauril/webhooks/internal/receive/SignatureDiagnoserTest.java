package cauril.webhooks.internal.receive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.config.Accounts;
import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.telemetry.Diagnosis;
import cauril.webhooks.signature.Secret;
import cauril.webhooks.signature.Secrets;
import cauril.webhooks.signature.Verifier;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignatureDiagnoserTest {
    private static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);

    private final Account mexico = createAccount("mx", "'whsec_mx'");
    private final SignatureDiagnoser diagnoser = new SignatureDiagnoser(
            new Verifier(Duration.ofMinutes(5), Clock.fixed(NOW, ZoneOffset.UTC)),
            new Accounts(List.of(mexico, createAccount("br", "whsec_br")), "/hooks", Mode.LIVE));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            whsec_br   | {}   | SECRET_OF_OTHER_ACCOUNT | [br, /hooks/br]
            whsec_mx   | {}   | SECRET_HAS_EXTRA_TEXT   | []
            'whsec_mx' | { }  | BODY_CHANGED            | []
            whsec_cl   | {}   |                         | []
            """)
    void mismatchHasCodeAndParameters(
            String senderSecret, String receivedBody, Diagnosis.Code expectedCode, String expectedParameters) {
        String header = Secret.of(senderSecret).sign("{}".getBytes(UTF_8), NOW);

        Diagnosis diagnosis = diagnoser.diagnoseSignature(mexico, header, receivedBody.getBytes(UTF_8));

        assertThat(diagnosis.code()).isEqualTo(expectedCode);
        assertThat(diagnosis.parameters()).hasToString(expectedParameters);
        assertThat(diagnosis.text()).doesNotContain("whsec_");
    }

    private static Account createAccount(String name, String secret) {
        var secrets = new Secrets(List.of(Secret.of(secret)), List.of());
        return new Account(name, "/hooks/" + name, () -> secrets, Mode.LIVE);
    }
}
