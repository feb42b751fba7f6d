package cauril.webhooks.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.signature.Secret;
import cauril.webhooks.testing.MockReceiver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The commands read secrets and passwords by the same rules as the server.
class SecretSourcesTest extends CommandTestBase {
    private static final String COMMENT = "# rotated in January";

    @Test
    void commentLineNeitherSignsNorVerifies() throws IOException {
        String file = writeFile("secrets", COMMENT + "\r\n" + MockReceiver.SECRET + "\r\n");

        assertThat(runAgainstReceiver("trigger", "invoice.paid", "--secret-file", file)
                        .out())
                .contains("200 accepted");
        assertThat(verifySignedWith(COMMENT, "--secret-file=" + file).exitCode())
                .isEqualTo(ExitCodes.FAILED);
        assertThat(verifySignedWith(COMMENT, "--previous-secret-file=" + file).exitCode())
                .isEqualTo(ExitCodes.FAILED);
    }

    @Test
    void assignmentInSecretFileIsDiagnosedWithItsPrefix() throws IOException {
        String file = writeFile("secrets", "CAURIL_WEBHOOK_SECRET=whsec_1\n");

        CommandResult result = verifySignedWith("whsec_1", "--secret-file=" + file);

        assertThat(result.exitCode()).isEqualTo(ExitCodes.FAILED);
        assertThat(result.out()).contains("CAURIL_WEBHOOK_SECRET=").doesNotContain("whsec_1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"${SHOP_SECRET}", "%SHOP_SECRET%"})
    void placeholderIsRejectedInEverySource(String placeholder) throws IOException {
        String file = writeFile("secrets", placeholder + "\n");
        assertRejected(runAgainstReceiver("trigger", "invoice.paid", "--secret-file", file), "placeholder");
        assertRejected(runAgainstReceiver("stats", "--password-file", file), "placeholder");

        environment.put("CAURIL_WEBHOOK_PREVIOUS_SECRET", placeholder);
        assertRejected(
                verifySignedWith(placeholder, "--tolerance=5m"), "CAURIL_WEBHOOK_PREVIOUS_SECRET is a placeholder");
        environment.put("CAURIL_WEBHOOK_SECRET", placeholder);
        assertRejected(runAgainstReceiver("trigger", "invoice.paid"), "CAURIL_WEBHOOK_SECRET is a placeholder");
        environment.put("CAURIL_WEBHOOK_ADMIN_PASSWORD", placeholder);
        assertRejected(runAgainstReceiver("stats"), "CAURIL_WEBHOOK_ADMIN_PASSWORD is a placeholder");
    }

    @Test
    void referenceInVariableIsExpanded() {
        environment.put("CAURIL_WEBHOOK_SECRET", "${SHOP_SECRET}");
        environment.put("SHOP_SECRET", MockReceiver.SECRET);

        assertThat(runAgainstReceiver("trigger", "invoice.paid").out()).contains("200 accepted");
    }

    @ParameterizedTest
    @ValueSource(strings = {"#a\u00F1o 1", "\uFEFF#a\u00F1o 1\r\n\r\n"})
    void singleLinePasswordFileIsLiteral(String content) throws IOException {
        assertThat(sendWithPasswordFile(content)).isEqualTo("ana:#a\u00F1o 1");
    }

    @Test
    void commentInPasswordFileIsIgnored() throws IOException {
        assertThat(sendWithPasswordFile(COMMENT + "\rhunter2\r")).isEqualTo("ana:hunter2");
    }

    @Test
    void invalidPasswordFileIsRejectedWithItsCause() throws IOException {
        Path utf16File = Files.writeString(directory.resolve("password"), "hunter2", UTF_16);

        assertRejected(runAgainstReceiver("stats", "--password-file=" + utf16File), "is not UTF-8");
        assertRejected(runAgainstReceiver("stats", "--password-file", writeFile("empty", "\n")), "is blank");
    }

    /// Returns the credentials that the receiver gets.
    private String sendWithPasswordFile(String content) throws IOException {
        runAgainstReceiver("stats", "--user=ana", "--password-file", writeFile("password", content));
        String authorization = receiver.getRequests().getFirst().getHeaders().getFirst("Authorization");
        return new String(Base64.getDecoder().decode(authorization.replace("Basic ", "")), UTF_8);
    }

    private CommandResult verifySignedWith(String secret, String option) {
        standardInput = "{}";
        String signature = Secret.of(secret).sign(standardInput.getBytes(UTF_8), Instant.now());
        return runCommand("verify", "-", "--header", signature, option);
    }

    private void assertRejected(CommandResult result, String expectedCause) {
        assertThat(result.exitCode()).isEqualTo(ExitCodes.USAGE);
        assertThat(result.err()).contains(expectedCause);
        assertThat(getReceivedBodies()).isEmpty();
    }
}
