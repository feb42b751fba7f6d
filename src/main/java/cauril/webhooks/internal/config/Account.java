package cauril.webhooks.internal.config;

import cauril.webhooks.signature.Secrets;
import java.util.function.Supplier;

/// A Cauril account that this node receives events for.
///
/// @param path the path of its endpoint inside the application
/// @param secrets supplies the secrets that are valid now
public record Account(String name, String path, Supplier<Secrets> secrets, Mode mode) {
    /// The name of the account that the top-level secret and path configure.
    public static final String DEFAULT_NAME = "default";

    /// Returns the full name of this account's setting `key`, such as `cauril.webhook.accounts.mx.mode`.
    public String getSettingName(String key) {
        return SettingsReader.PREFIX + toKeyPrefix(name) + key;
    }

    static String toKeyPrefix(String accountName) {
        return accountName.equals(DEFAULT_NAME) ? "" : "accounts." + accountName + ".";
    }
}
