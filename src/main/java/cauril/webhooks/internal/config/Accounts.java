package cauril.webhooks.internal.config;

import cauril.webhooks.signature.Secrets;
import java.util.List;

/// The configured accounts.
///
/// @param all the account `default`, if it has a secret, and then those of `cauril.webhook.accounts`
/// @param basePath the value of `cauril.webhook.path`
/// @param defaultMode the value of `cauril.webhook.mode`
public record Accounts(List<Account> all, String basePath, Mode defaultMode) {
    /// Returns the mode for the events of `accountName`. Stored events can belong to an account that was removed, or
    /// that only another application configures. They are still processed, with [#defaultMode()].
    public Mode getMode(String accountName) {
        for (Account account : all) {
            if (account.name().equals(accountName)) {
                return account.mode();
            }
        }
        return defaultMode;
    }

    public List<String> listNames() {
        return all.stream().map(Account::name).toList();
    }

    /// Returns the secrets of all accounts. Never verify a webhook request with them.
    public Secrets mergeSecrets() {
        List<Secrets> secrets =
                all.stream().map(account -> account.secrets().get()).toList();
        return new Secrets(
                secrets.stream().flatMap(each -> each.current().stream()).toList(),
                secrets.stream().flatMap(each -> each.previous().stream()).toList());
    }
}
