package cauril.webhooks.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.cli.output.ExitCodes;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerifyCommandTest extends CommandTestBase {
    private static final String BODY = "{\"id\":\"evt_1\",\"n\":\"Año ₲ 🧾\"}";
    private static final String SIGNATURE =
            "t=1800000000,v1=ea69ce5e4ca3794aab3e977bdb9242ffe7c8171be6eda54a3f9be81c23abb6ef";

    @BeforeEach
    void setTestVectorSecret() {
        environment.put("CAURIL_WEBHOOK_SECRET", "test_secret_1");
    }

    @Test
    void signPrintsOnlyTheHeaderValue() throws IOException {
        assertThat(runCommand("sign", writeFile("body", BODY), "--at", "2027-01-15T05:00:00-03:00")
                        .out())
                .isEqualTo(SIGNATURE + System.lineSeparator());
    }

    @Test
    void outputOfSignPassesVerify() {
        standardInput = BODY;

        assertThat(runCommand(
                                "verify",
                                "-",
                                "--header",
                                "Cauril-Signature: " + runCommand("sign", "-").out())
                        .exitCode())
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "POST /w HTTP/1.1\r\nHost: h\r\nCauril-Signature: SIGNATURE\r\n\r\nBODY",
                "\uFEFF\n\ncauril-signature:SIGNATURE\n \nBODY",
                "POST /w HTTP/1.1\nContent-Length: 34\nCauril-Signature: SIGNATURE\n\nBODY\r\n\n",
                "POST /w HTTP/1.1\nTransfer-Encoding: chunked\nCauril-Signature: SIGNATURE\n\nBODY",
                "Transfer-Encoding: chunked\r\nCauril-Signature: SIGNATURE\r\n\r\n1\r\n{\r\n21;x=y\r\nREST\r\n0\r\n\r\n"
            })
    void requestIsParsedInEveryCaptureFormat(String request) {
        standardInput =
                request.replace("SIGNATURE", SIGNATURE).replace("BODY", BODY).replace("REST", BODY.substring(1));

        assertThat(runCommand("verify", "-", "--at=1800000000")).returns(0, CommandResult::exitCode);
    }

    @Test
    void modifiedBodyIsDiagnosed() {
        standardInput = "Content-Length: 34\nCauril-Signature: " + SIGNATURE + "\n\n" + BODY.replace(",", ",\n  ");

        CommandResult result = runCommand("verify", "-", "--at=1800000000");

        assertThat(result.exitCode()).isEqualTo(ExitCodes.FAILED);
        assertThat(result.out()).contains("re-serialised", "37 bytes, but Content-Length is 34");
    }

    @Test
    void timestampIsCheckedAgainstAtAndToleranceOptions() {
        standardInput = BODY;

        assertThat(runCommand("verify", "-", "--header", SIGNATURE, "--at=1800000421")
                        .out())
                .contains("Rejected", "421 s behind");
        assertThat(runCommand("verify", "-", "--header", SIGNATURE, "--at=1800000421", "--tolerance=PT8M")
                        .exitCode())
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1d", "24h", "1440M", "23h 60m", "86400000ms", "P1D"})
    void toleranceAcceptsTheSameFormatsAsTheSetting(String oneDay) {
        standardInput = BODY;

        assertThat(runCommand("verify", "-", "--header", SIGNATURE, "--at=1800086400", "--tolerance", oneDay))
                .returns(0, CommandResult::exitCode);
        assertThat(runCommand("verify", "-", "--header", SIGNATURE, "--at=1800086401", "--tolerance", oneDay))
                .returns(1, CommandResult::exitCode);
    }

    @Test
    void wrongAndPreviousSecretsAreDistinguishedAndNoSignatureIsPrinted() {
        standardInput = BODY;
        environment.put("CAURIL_WEBHOOK_SECRET", "rotated");
        assertThat(runCommand("verify", "-", "--header", SIGNATURE, "--at=1800000000")
                        .out())
                .contains("wrong secret", "from CAURIL_WEBHOOK_SECRET")
                .doesNotContainPattern("\\p{XDigit}{20}|rotated");

        environment.put("CAURIL_WEBHOOK_PREVIOUS_SECRET", "test_secret_1");
        assertThat(runCommand("verify", "-", "--header", SIGNATURE, "--at=1800000000")
                        .out())
                .contains("Valid", "previous secret");
    }

    @Test
    void invalidFileIsRejectedWithItsCause() throws IOException {
        String utf16File = Files.writeString(directory.resolve("utf16"), "A: b\n\n{}", UTF_16)
                .toString();

        assertThat(runCommand("verify", writeFile("body", BODY)).err()).contains("use --header");
        assertThat(runCommand("verify", utf16File).err()).contains("UTF-16");
        assertThat(runCommand("verify", writeFile("truncated", "Transfer-Encoding: chunked\n\nff\n{}"))
                        .err())
                .contains("truncated or modified");
        assertThat(runCommand("sign", utf16File, "--secret-file", utf16File).err())
                .contains("not UTF-8");
        assertThat(runCommand("sign", utf16File, "--secret-file", writeFile("blank", "\n"))
                        .err())
                .contains("blank");
    }
}
