package cauril.webhooks.demo.launch;

import cauril.webhooks.internal.config.SecretParser;
import cauril.webhooks.signature.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/// The server settings that [RunCommand] uses.
///
/// @param passwordText the admin password if it was generated, otherwise a text that names its environment variable
record RunSettings(Secret secret, String webhookPath, String passwordText) {
    static final String DEFAULT_WEBHOOK_PATH = "/webhooks/cauril";

    private static final String SECRET_VARIABLE = "CAURIL_WEBHOOK_SECRET";
    private static final String SECRET_FILE_VARIABLE = "CAURIL_WEBHOOK_SECRET_FILE";
    private static final String PASSWORD_VARIABLE = "CAURIL_WEBHOOK_ADMIN_PASSWORD";

    /// Adds a mode, an admin password and a secret to `environment`, each only if it is unset or blank.
    static RunSettings applyDefaults(Map<String, String> environment, DataDirectory dataDirectory) throws IOException {
        environment
                .entrySet()
                .removeIf(entry ->
                        entry.getKey().startsWith("CAURIL_") && entry.getValue().isBlank());
        environment.putIfAbsent("CAURIL_WEBHOOK_MODE", "test");

        String passwordText = "from " + PASSWORD_VARIABLE;
        if (!environment.containsKey(PASSWORD_VARIABLE)) {
            passwordText = Files.readString(dataDirectory.getOrCreateSecretFile("admin-password", 12))
                    .strip();
            environment.put(PASSWORD_VARIABLE, passwordText);
        }
        String webhookPath = environment
                .getOrDefault("CAURIL_WEBHOOK_PATH", DEFAULT_WEBHOOK_PATH)
                .strip();
        if (!environment.containsKey(SECRET_VARIABLE)) {
            String configuredFile = environment.get(SECRET_FILE_VARIABLE);
            Path file = configuredFile == null
                    ? dataDirectory.getOrCreateSecretFile("webhook-secret", 32)
                    : Path.of(configuredFile.strip());
            environment.put(SECRET_FILE_VARIABLE, file.toAbsolutePath().toString());
        }
        return new RunSettings(readSecret(environment), webhookPath, passwordText);
    }

    /// Returns the first secret that the server reads from `environment`, which must define a secret or a secret file.
    static Secret readSecret(Map<String, String> environment) throws IOException {
        String value = environment.get(SECRET_VARIABLE);
        String source = value == null ? Objects.requireNonNull(environment.get(SECRET_FILE_VARIABLE)) : SECRET_VARIABLE;
        try {
            if (value == null) {
                return SecretParser.readSecretFile(Path.of(source)).getFirst();
            }
            String expandedValue =
                    SecretParser.expandReference(value, name -> Optional.ofNullable(environment.get(name)));
            return SecretParser.parseSecrets(expandedValue).getFirst();
        } catch (IllegalArgumentException e) {
            throw new IllegalStateException(source + " " + e.getMessage() + ".", e);
        }
    }
}
