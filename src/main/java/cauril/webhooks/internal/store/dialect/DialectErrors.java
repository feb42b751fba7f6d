package cauril.webhooks.internal.store.dialect;

import cauril.webhooks.internal.config.ConfigurationException;
import java.sql.SQLException;

/// The exceptions that several dialects throw.
final class DialectErrors {
    private DialectErrors() {}

    /// @param problem names the setting, its value and the expected value
    /// @param fix a sentence that tells how to change the setting
    static ConfigurationException createDurabilityError(String problem, String fix) {
        return new ConfigurationException("Commits are not durable: " + problem + ". " + fix);
    }

    static SQLException createRollbackError() {
        return new SQLException("The database rolled back the transaction, and an observer suppressed the exception");
    }
}
