package cauril.webhooks.cli.option;

import cauril.webhooks.cli.output.CommandException;
import cauril.webhooks.internal.config.SecretParser;
import cauril.webhooks.signature.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options that locate the secret. The secret itself is never an argument, because arguments are visible to other
/// users and in the shell history.
public final class SecretOptions {
    private static final String SECRET_VARIABLE = "CAURIL_WEBHOOK_SECRET";
    private static final String FILE_VARIABLE = "CAURIL_WEBHOOK_SECRET_FILE";
    private static final String DEMO_SECRET_FILE = "data/webhook-secret";

    /// The `secrets` from the file or variable named `source`.
    public record ResolvedSecrets(List<Secret> secrets, String source) {
        public Secret getSigningSecret() {
            return secrets.getFirst();
        }
    }

    @Option(
            names = "--secret-file",
            paramLabel = "FILE",
            description = "A file with one secret per line; the first one signs. Default: the variable "
                    + SECRET_VARIABLE + ", the file in " + FILE_VARIABLE + ", or ./" + DEMO_SECRET_FILE + ".")
    @Nullable
    Path secretFile;

    // Declared because picocli's message about an unknown option would print the secret.
    @Option(names = "--secret", hidden = true)
    @Nullable
    String secretArgument;

    public ResolvedSecrets resolveSecrets(ProcessContext process) throws IOException {
        if (secretArgument != null) {
            throw new CommandException("--secret is not supported, because arguments are visible to other users. Set "
                    + SECRET_VARIABLE + " or use --secret-file.");
        }
        if (secretFile != null) {
            return readFile(secretFile);
        }
        Optional<ResolvedSecrets> variableSecrets = readVariable(process, SECRET_VARIABLE);
        if (variableSecrets.isPresent()) {
            return variableSecrets.get();
        }
        Optional<String> fileName = process.findVariable(FILE_VARIABLE);
        if (fileName.isPresent()) {
            return readFile(Path.of(fileName.get().strip()));
        }
        Path demoFile = process.workingDirectory().resolve(DEMO_SECRET_FILE);
        if (!Files.exists(demoFile)) {
            throw new CommandException(
                    "No secret. Set " + SECRET_VARIABLE + ", use --secret-file, or run the command in"
                            + " the directory where `mvn -q -Prun` wrote " + DEMO_SECRET_FILE + ".");
        }
        return readFile(demoFile);
    }

    public static Optional<ResolvedSecrets> readVariable(ProcessContext process, String name) {
        return process.findSecretVariable(name, SecretParser::parseSecrets)
                .map(secrets -> new ResolvedSecrets(secrets, name));
    }

    public static ResolvedSecrets readFile(Path file) throws IOException {
        try {
            return new ResolvedSecrets(SecretParser.readSecretFile(file), file.toString());
        } catch (IllegalArgumentException e) {
            throw new CommandException("The secret file " + file + " " + e.getMessage() + ".");
        }
    }
}
