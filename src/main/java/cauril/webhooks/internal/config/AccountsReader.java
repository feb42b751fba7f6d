package cauril.webhooks.internal.config;

import cauril.webhooks.signature.Secret;
import cauril.webhooks.signature.Secrets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Reads and validates the settings of all accounts.
final class AccountsReader {
    private static final String LIST_KEY = "accounts";

    private final SettingsReader reader;
    private final LongSupplier nanoTime;
    private final List<Account> accounts = new ArrayList<>();

    AccountsReader(SettingsReader reader, LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.reader = reader;
    }

    Accounts readAccounts() {
        Mode defaultMode = reader.readEnum("mode", Mode.LIVE);
        String path = readPath();
        Set<String> names = readNames();
        if (names.isEmpty() || hasDefaultSecretSetting()) {
            accounts.add(readAccount(Account.DEFAULT_NAME, path, defaultMode));
        }
        for (String name : names) {
            accounts.add(readAccount(name, path + (path.endsWith("/") ? "" : "/") + name, defaultMode));
        }
        reportSharedSecrets();
        return new Accounts(List.copyOf(accounts), path, defaultMode);
    }

    private Set<String> readNames() {
        Set<String> names = new LinkedHashSet<>();
        List<String> elements = reader.readString(LIST_KEY).stream()
                .flatMap(value -> Stream.of(value.split(",")))
                .map(String::strip)
                .toList();
        for (int index = 0; index < elements.size(); index++) {
            String name = elements.get(index);
            if (!Names.isValid(name)) {
                // The message omits the element, because it may be a secret, pasted into the wrong setting.
                reader.addError(
                        LIST_KEY,
                        "has an invalid name at position " + (index + 1) + ". Separate names with commas. A name has "
                                + Names.FORMAT + ".");
            } else if (name.equals(Account.DEFAULT_NAME)) {
                reader.addError(
                        LIST_KEY,
                        "contains 'default', which is the account of cauril.webhook.secret. Remove it from the list.");
            } else if (!names.add(name)) {
                reader.addError(LIST_KEY, "contains '" + name + "' twice. Use a distinct name for each account.");
            }
        }
        return names;
    }

    private Account readAccount(String name, String path, Mode defaultMode) {
        String prefix = Account.toKeyPrefix(name);
        return new Account(name, path, readSecrets(name, prefix), reader.readEnum(prefix + "mode", defaultMode));
    }

    private boolean hasDefaultSecretSetting() {
        return Stream.of("secret", "secret-file", "previous-secret")
                .anyMatch(key -> reader.readRawValue(key).isPresent());
    }

    private Supplier<Secrets> readSecrets(String accountName, String prefix) {
        String secretKey = prefix + "secret";
        String fileKey = prefix + "secret-file";
        String fileSetting = SettingsReader.PREFIX + fileKey;
        boolean isSecretSet = reader.readRawValue(secretKey).isPresent();
        List<Secret> currentSecrets =
                reader.readSecret(secretKey, SecretParser::parseSecrets).orElse(List.of());
        List<Secret> previousSecrets = reader.readSecret(prefix + "previous-secret", SecretParser::parseSecrets)
                .orElse(List.of());
        String fileName = reader.readString(fileKey).orElse(null);
        if (fileName == null && !isSecretSet) {
            reader.addError(
                    secretKey,
                    "is missing or blank. Set it, or "
                            + SettingsReader.toVariableName(SettingsReader.PREFIX + secretKey)
                            + ", to the endpoint's secret from Cauril's dashboard, or set " + fileSetting + ".");
        } else if (fileName != null && isSecretSet) {
            reader.addError(secretKey, "and " + fileSetting + " are both set. Remove one of them.");
        } else if (fileName != null) {
            try {
                return new SecretFile(
                        fileSetting,
                        fileName,
                        previousSecrets,
                        secrets -> requireUnshared(accountName, secrets),
                        nanoTime);
            } catch (IllegalArgumentException e) {
                reader.addError(fileKey, e.getMessage() + ". Expected a UTF-8 file with one secret per line.");
            }
        }
        Secrets secrets = new Secrets(currentSecrets, previousSecrets);
        return () -> secrets;
    }

    private void reportSharedSecrets() {
        // The last account of each pair is reported, which is never the account `default`.
        for (int index = 1; index < accounts.size(); index++) {
            Account account = accounts.get(index);
            findSharingError(account.secrets().get(), accounts.subList(0, index).stream())
                    .ifPresent(error -> reader.addError(
                            LIST_KEY + "." + account.name(),
                            error + ". Use each endpoint's own secret from Cauril's dashboard."));
        }
    }

    private void requireUnshared(String accountName, Secrets secrets) {
        findSharingError(
                        secrets, accounts.stream().filter(other -> !other.name().equals(accountName)))
                .ifPresent(error -> {
                    throw new IllegalArgumentException(error);
                });
    }

    /// The signature does not cover the path. With a shared secret, a request for one account could be sent to the
    /// other, where it is no duplicate, and its observers would run twice.
    private static Optional<String> findSharingError(Secrets secrets, Stream<Account> otherAccounts) {
        return otherAccounts
                .filter(other -> !Collections.disjoint(
                        listSecrets(secrets), listSecrets(other.secrets().get())))
                .map(other -> "shares a secret with the account '" + other.name()
                        + "', so one event could be processed in both")
                .findFirst();
    }

    private static List<Secret> listSecrets(Secrets secrets) {
        return Stream.concat(secrets.current().stream(), secrets.previous().stream())
                .toList();
    }

    private String readPath() {
        String value = reader.readString("path").orElse("/webhooks/cauril");
        String path = value.startsWith("/") ? value : "/" + value;
        if (!path.matches("(/[\\w~@-][\\w.~@-]*)+/?")) {
            reader.addError(
                    "path", "is '" + value + "'. Use one exact path inside the application, such as /webhooks/cauril.");
        } else if ((path + "/").startsWith(Settings.ADMIN_PATH + "/")) {
            reader.addError(
                    "path",
                    "is under " + Settings.ADMIN_PATH
                            + ", which is reserved for the admin endpoints. Use another path.");
        }
        return path;
    }
}
