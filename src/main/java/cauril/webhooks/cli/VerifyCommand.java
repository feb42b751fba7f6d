package cauril.webhooks.cli;

import cauril.webhooks.cli.option.CapturedRequest;
import cauril.webhooks.cli.option.InputFile;
import cauril.webhooks.cli.option.SecretOptions;
import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.signature.Cause;
import cauril.webhooks.signature.Secret;
import cauril.webhooks.signature.Secrets;
import cauril.webhooks.signature.Verdict;
import cauril.webhooks.signature.Verifier;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        header = "Verifies the signature of a captured request, and explains a mismatch.",
        description = "Runs the same verification as the receiver, and sends nothing.")
final class VerifyCommand extends Subcommand {
    private static final String PREVIOUS_SECRET_VARIABLE = "CAURIL_WEBHOOK_PREVIOUS_SECRET";

    @Parameters(
            paramLabel = "FILE",
            description = "The request: headers, an empty line, the body. With --header, only the body."
                    + " Use - for standard input.")
    Path requestFile;

    @Option(names = "--header", paramLabel = "VALUE", description = "The Cauril-Signature, if FILE is only the body.")
    @Nullable
    String signatureHeader;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description = "When the request was received, in epoch seconds or ISO-8601. Default: now.")
    @Nullable
    Instant receivedAt;

    @Option(
            names = "--tolerance",
            paramLabel = "TIME",
            defaultValue = "5m",
            description = "The receiver's cauril.webhook.tolerance. Default: ${DEFAULT-VALUE}.")
    Duration tolerance;

    @Mixin
    SecretOptions secretOptions;

    @Option(
            names = "--previous-secret-file",
            paramLabel = "FILE",
            description = "The secret before a rotation. Default: the variable " + PREVIOUS_SECRET_VARIABLE + ".")
    @Nullable
    Path previousSecretFile;

    @Override
    public Integer call() throws IOException {
        InputFile input = new InputFile(requestFile, getProcessContext());
        if (signatureHeader != null) {
            return verifySignature(
                    signatureHeader.strip().replaceFirst("(?i)^Cauril-Signature\\s*:", ""), input.readBytes());
        }
        CapturedRequest request = CapturedRequest.parse(input.getDisplayName(), input.readBytes());
        byte[] body = request.extractBody();
        int exitCode = verifySignature(request.findHeader("Cauril-Signature").orElse(null), body);
        request.findContentLength()
                .filter(contentLength -> exitCode != ExitCodes.OK && contentLength != body.length)
                .ifPresent(
                        contentLength -> getOut().println(
                                        "The body has " + body.length + " bytes, but Content-Length is " + contentLength
                                                + ": the body was modified after it was received, possibly when it was saved."));
        return exitCode;
    }

    private int verifySignature(@Nullable String signature, byte[] body) throws IOException {
        SecretOptions.ResolvedSecrets current = secretOptions.resolveSecrets(getProcessContext());
        Secrets secrets = new Secrets(current.secrets(), readPreviousSecrets());
        Clock clock = Clock.fixed(receivedAt == null ? Instant.now() : receivedAt, ZoneOffset.UTC);
        Verifier verifier = new Verifier(tolerance, clock);
        String diagnosis = verifier.diagnose(signature, body, secrets);
        if (!(verifier.verify(signature, body, secrets) instanceof Verdict.Refused rejection)) {
            getOut().println("Valid: " + diagnosis);
            return ExitCodes.OK;
        }
        getOut().println("Rejected: " + diagnosis);
        if (rejection.cause() == Cause.WRONG) {
            getOut().println("The secret is from " + current.source() + ".");
        } else if (rejection.cause() == Cause.OUT_OF_TOLERANCE && receivedAt == null) {
            getOut().println("To verify the request at the time it was received, use --at TIME.");
        }
        return ExitCodes.FAILED;
    }

    private List<Secret> readPreviousSecrets() throws IOException {
        return previousSecretFile != null
                ? SecretOptions.readFile(previousSecretFile).secrets()
                : SecretOptions.readVariable(getProcessContext(), PREVIOUS_SECRET_VARIABLE)
                        .map(SecretOptions.ResolvedSecrets::secrets)
                        .orElse(List.of());
    }
}
