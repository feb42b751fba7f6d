package cauril.webhooks.internal.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import cauril.webhooks.signature.Secret;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretFileTest {
    private static final Secret ONE = Secret.of("one");
    private static final Secret TWO = Secret.of("two");

    private Path file;
    private long nowNanos;

    @BeforeEach
    void createSecretFile(@TempDir Path directory) throws IOException {
        file = Files.writeString(directory.resolve("secrets"), "one\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "one\ntwo",
                "\uFEFF# rotated in January\r\none\r\n\t#old\r\ntwo\r\n#",
                "one\u2028two\u0085",
                "\uFEFFone\r\ntwo\r\n",
                "one\rtwo\r",
                "\n one\t\n\n\u00A0\ntwo \n\n"
            })
    void lineTerminatorsAndPaddingAreIgnored(String text) throws IOException {
        Files.writeString(file, text);

        assertThat(openSecretFile().get().current()).containsExactly(ONE, TWO);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "NULL", "nil", "false", "True", "unset", "-"})
    void wordForMissingValueIsRejected(String word) throws IOException {
        Files.writeString(file, word);

        assertThatIllegalArgumentException().isThrownBy(this::openSecretFile).withMessageContaining("placeholder");
        assertThatIllegalArgumentException().isThrownBy(() -> SecretParser.parseSecrets(word));
    }

    @ParameterizedTest
    @ValueSource(strings = {"[production]", "current:", "//rotated", ";old", "=====", "EOF", "DEBUG="})
    void fileSyntaxNextToASecretIsRejected(String line) throws IOException {
        Files.writeString(file, "one\n" + line);

        assertThatIllegalArgumentException()
                .isThrownBy(this::openSecretFile)
                .withMessageStartingWith("line 2 is a header");
    }

    @ParameterizedTest
    @ValueSource(strings = {"//8AAQIDBAUGBwgJ", "ABCDEFGHIJKLMNO=", "00ff00ff00ff00ff"})
    void encodedSecretIsNotFileSyntax(String secret) throws IOException {
        Files.writeString(file, "one\n" + secret);

        assertThat(openSecretFile().get().current()).containsExactly(ONE, Secret.of(secret));
    }

    @Test
    void base64PaddingIsNotAnAssignment() throws IOException {
        Files.writeString(file, "b25l=\ndHdv==\n");

        assertThat(openSecretFile().get().current()).containsExactly(Secret.of("b25l="), Secret.of("dHdv=="));
    }

    @Test
    void fileIsReloadedWithinTenSecondsButNotOnEveryRequest() throws IOException {
        SecretFile secrets = openSecretFile();

        Files.writeString(file, "two");

        assertThat(secrets.get().current()).containsExactly(ONE);
        assertThat(getSecretsAfterTenSeconds(secrets)).containsExactly(TWO);
    }

    @Test
    void blankOrMissingFileKeepsTheLastValidSecretsUntilItIsFixed() throws IOException {
        SecretFile secrets = openSecretFile();

        Files.writeString(file, " \n");
        assertThat(getSecretsAfterTenSeconds(secrets)).containsExactly(ONE);
        Files.delete(file);
        assertThat(getSecretsAfterTenSeconds(secrets)).containsExactly(ONE);
        Files.writeString(file, "two");
        assertThat(getSecretsAfterTenSeconds(secrets)).containsExactly(TWO);
    }

    @Test
    void fileWithoutSecretIsRejectedAtStartup() throws IOException {
        Files.writeString(file, "\n");
        assertThatIllegalArgumentException()
                .isThrownBy(this::openSecretFile)
                .withMessage("is blank or contains only comments");

        Files.writeString(file, "one", UTF_16);
        assertThatIllegalArgumentException().isThrownBy(this::openSecretFile).withMessageContaining("is not UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ${SHOP_SECRET}          | line 2 is a placeholder
            %SHOP_SECRET%           | line 2 is a placeholder
            // rotated in January   | line 2 is a comment
            ; rotated               | line 2 is a comment
            Rotated in January      | line 2 contains whitespace
            DEBUG=true              | line 2 has the form NAME=value
            SHOP_SECRET=            | line 2 is a placeholder
            two # rotated           | line 2 contains whitespace
            t\u200Bwo              | line 2 contains the invisible character U+200B
            """)
    void lineThatIsNotASecretIsRejectedAtStartupAndOnReload(String line, String expectedCause) throws IOException {
        SecretFile secrets = openSecretFile();

        Files.writeString(file, "three\n" + line + "\n");

        assertThatIllegalArgumentException().isThrownBy(this::openSecretFile).withMessageStartingWith(expectedCause);
        assertThat(getSecretsAfterTenSeconds(secrets)).containsExactly(ONE);
    }

    /// Without a byte order mark, UTF-16 is valid UTF-8 with lines of NULs, and HMAC treats those as the empty key.
    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE"})
    void wideEncodingWithoutByteOrderMarkIsRejected(Charset charset) throws IOException {
        Files.writeString(file, "one\r\n", charset);

        assertThatIllegalArgumentException().isThrownBy(this::openSecretFile).withMessageContaining("UTF-16");
    }

    private SecretFile openSecretFile() {
        return new SecretFile("cauril.webhook.secret-file", file.toString(), List.of(), _ -> {}, () -> nowNanos);
    }

    private List<Secret> getSecretsAfterTenSeconds(SecretFile secrets) {
        nowNanos += Duration.ofSeconds(10).toNanos();
        return secrets.get().current();
    }
}
