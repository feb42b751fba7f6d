package cauril.webhooks.demo.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import cauril.webhooks.signature.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunSettingsTest {
    @Test
    void referenceToAnotherVariableIsExpanded() throws IOException {
        Secret secret = RunSettings.readSecret(Map.of("CAURIL_WEBHOOK_SECRET", "${OTHER}", "OTHER", "test_secret_1"));

        assertThat(signEmptyBody(secret)).isEqualTo(signEmptyBody(Secret.of("test_secret_1")));
    }

    @Test
    void placeholderInTheVariableIsRejectedWithTheVariableName() {
        assertThatIllegalStateException()
                .isThrownBy(() -> RunSettings.readSecret(Map.of("CAURIL_WEBHOOK_SECRET", "$OTHER")))
                .withMessageStartingWith("CAURIL_WEBHOOK_SECRET is a placeholder");
    }

    @Test
    void placeholderInTheFileIsRejectedWithTheFileName(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("secret"), "$OTHER\n");

        assertThatIllegalStateException()
                .isThrownBy(() -> RunSettings.readSecret(Map.of("CAURIL_WEBHOOK_SECRET_FILE", file.toString())))
                .withMessageStartingWith(file + " line 1 is a placeholder");
    }

    private static String signEmptyBody(Secret secret) {
        return secret.sign(new byte[0], Instant.EPOCH);
    }
}
