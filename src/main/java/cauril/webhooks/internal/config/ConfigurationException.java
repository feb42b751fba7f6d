package cauril.webhooks.internal.config;

import java.util.List;

/// A configuration error that a retry cannot fix, so it fails the deployment. The message names the cause and the fix.
public final class ConfigurationException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ConfigurationException(String message) {
        super(message);
    }

    public ConfigurationException(String message, Throwable cause) {
        super(message, cause);
    }

    /// Reports all `errors` in one message, so that they can be fixed before the next deployment.
    public static void throwIfAny(List<String> errors) {
        if (!errors.isEmpty()) {
            throw new ConfigurationException("Cauril webhooks cannot start:\n  " + String.join("\n  ", errors));
        }
    }
}
