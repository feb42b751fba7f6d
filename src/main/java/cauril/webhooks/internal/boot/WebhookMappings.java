package cauril.webhooks.internal.boot;

import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.config.Accounts;
import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.receive.AccountPaths;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.List;

/// The URL patterns of the webhook servlet.
///
/// @param exactPaths the path of each account, with and without a trailing slash
/// @param filterPatterns patterns that match each request of the servlet exactly once
record WebhookMappings(List<String> exactPaths, List<String> filterPatterns) {
    /// Adds the mappings of `accounts` to `servlet`.
    ///
    /// @throws ConfigurationException if a servlet of the application has a conflicting mapping
    static WebhookMappings addMappings(ServletContext context, ServletRegistration servlet, Accounts accounts) {
        boolean hasNamedAccounts = !accounts.listNames().equals(List.of(Account.DEFAULT_NAME));
        String prefix = accounts.basePath().replaceFirst("/?$", "/");
        if (hasNamedAccounts) {
            reservePrefix(context, servlet, prefix);
        }
        List<String> exactPaths = new ArrayList<>();
        for (Account account : accounts.all()) {
            if (!servlet.addMapping(account.path()).isEmpty()) {
                throw createConflictError(account.path());
            }
            exactPaths.add(account.path());
            // The application may keep its own servlet at this path.
            String aliasPath = AccountPaths.toggleTrailingSlash(account.path());
            if (servlet.addMapping(aliasPath).isEmpty()) {
                exactPaths.add(aliasPath);
            }
        }
        return new WebhookMappings(exactPaths, hasNamedAccounts ? List.of(prefix + "*") : exactPaths);
    }

    boolean matchesRequest(HttpServletRequest request) {
        String servletPath = request.getServletPath();
        return (request.getPathInfo() == null && exactPaths.contains(servletPath))
                || filterPatterns.contains(servletPath + "/*");
    }

    /// Maps every path under `prefix`. Otherwise a login page or a default servlet of the application could respond
    /// 200 to a misspelled account name, and Cauril would never retry.
    private static void reservePrefix(ServletContext context, ServletRegistration servlet, String prefix) {
        context.getServletRegistrations().values().stream()
                .flatMap(registration -> registration.getMappings().stream())
                .filter(pattern -> (pattern + "/").startsWith(prefix))
                .findFirst()
                .ifPresent(pattern -> {
                    throw createConflictError(pattern);
                });
        servlet.addMapping(prefix + "*");
    }

    private static ConfigurationException createConflictError(String pattern) {
        return new ConfigurationException("The application has its own servlet at " + pattern
                + ". Remove it, or set cauril.webhook.path to another path.");
    }
}
