package cauril.webhooks.internal.config;

import java.util.regex.Pattern;

/// The syntax of the names of accounts and observer groups.
public final class Names {
    /// Describes the valid names, for error messages.
    public static final String FORMAT = "1 to 40 lowercase letters, digits and hyphens, and starts with a letter";

    private static final Pattern PATTERN = Pattern.compile("[a-z][a-z0-9-]{0,39}");

    private Names() {}

    public static boolean isValid(String name) {
        return PATTERN.matcher(name).matches();
    }
}
