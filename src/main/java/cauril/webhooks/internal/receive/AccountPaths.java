package cauril.webhooks.internal.receive;

import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.config.Accounts;
import jakarta.servlet.http.HttpServletRequest;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Finds the account of a request by its path, with or without a trailing slash.
public final class AccountPaths {
    private final Map<String, Account> accountsByPath = new HashMap<>();

    AccountPaths(Accounts accounts) {
        for (Account account : accounts.all()) {
            accountsByPath.put(account.path(), account);
            accountsByPath.put(toggleTrailingSlash(account.path()), account);
        }
    }

    /// Returns `path` with the trailing slash added or removed.
    public static String toggleTrailingSlash(String path) {
        return path.endsWith("/") ? path.substring(0, path.length() - 1) : path + "/";
    }

    /// Every account has exact servlet mappings, so a request with a path info belongs to none.
    @Nullable
    Account findAccount(HttpServletRequest request) {
        return request.getPathInfo() == null ? accountsByPath.get(request.getServletPath()) : null;
    }
}
