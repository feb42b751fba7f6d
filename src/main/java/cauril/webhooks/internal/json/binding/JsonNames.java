package cauril.webhooks.internal.json.binding;

/// Converts between Java names and JSON names.
final class JsonNames {
    private JsonNames() {}

    /// Returns the default key of a property, as Yasson's `LOWER_CASE_WITH_UNDERSCORES` does: `orderId` is
    /// `order_id`, and `threeDSecure` is `three_dsecure`.
    static String toSnakeCase(String javaName) {
        StringBuilder key = new StringBuilder();
        for (int index = 0; index < javaName.length(); index++) {
            char character = javaName.charAt(index);
            if (index > 0 && Character.isUpperCase(character) && Character.isLowerCase(javaName.charAt(index - 1))) {
                key.append('_');
            }
            key.append(Character.toLowerCase(character));
        }
        return key.toString();
    }

    /// Returns `name` in lower case and without word separators, so that `three_d_secure` equals `threeDSecure`.
    ///
    /// A separator is significant at either end and between digits: `_id` is not `id`, and `line_1_2` is not
    /// `line12`.
    static String toComparable(String name) {
        StringBuilder comparable = new StringBuilder(name.length());
        for (int index = 0; index < name.length(); index++) {
            char character = name.charAt(index);
            boolean isWordSeparator = (character == '_' || character == '-')
                    && index > 0
                    && index < name.length() - 1
                    && !(Character.isDigit(name.charAt(index - 1)) && Character.isDigit(name.charAt(index + 1)));
            if (!isWordSeparator) {
                comparable.append(Character.toLowerCase(character));
            }
        }
        return comparable.toString();
    }
}
