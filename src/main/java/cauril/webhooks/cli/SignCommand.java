package cauril.webhooks.cli;

import cauril.webhooks.cli.option.InputFile;
import cauril.webhooks.cli.option.SecretOptions;
import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.signature.Secret;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sign",
        header = "Prints the Cauril-Signature value for the bytes of a file.",
        description = "Post the bytes unchanged. With curl, use --data-binary, because --data removes line breaks.")
final class SignCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "The body, or - for standard input.")
    Path bodyFile;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description = "The timestamp t, in epoch seconds or ISO-8601. Default: now.")
    @Nullable
    Instant timestamp;

    @Mixin
    SecretOptions secretOptions;

    @Override
    public Integer call() throws IOException {
        Secret secret = secretOptions.resolveSecrets(getProcessContext()).getSigningSecret();
        byte[] body = new InputFile(bodyFile, getProcessContext()).readBytes();
        getOut().println(secret.sign(body, timestamp == null ? Instant.now() : timestamp));
        return ExitCodes.OK;
    }
}
