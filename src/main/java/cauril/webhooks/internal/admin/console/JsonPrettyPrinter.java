package cauril.webhooks.internal.admin.console;

import static java.nio.charset.StandardCharsets.UTF_8;

/// Indents an event body for display. It changes only the whitespace between tokens, whereas a JSON library would
/// rewrite numbers and escapes, and drop repeated keys.
final class JsonPrettyPrinter {
    /// Indenting a deeply nested body can make it hundreds of times longer.
    private static final int MAX_OUTPUT_CHARS = 1 << 20;

    private JsonPrettyPrinter() {}

    /// Returns `body` without indentation if the output would exceed [#MAX_OUTPUT_CHARS].
    static String formatBody(byte[] body) {
        String text = new String(body, UTF_8).replaceFirst("^\uFEFF", "");
        StringBuilder output = new StringBuilder();
        int depth = 0;
        char previous = ':';
        for (int index = 0; index < text.length(); ) {
            char first = text.charAt(index);
            int endIndex = first == '"' ? findStringEnd(text, index) : index + 1;
            if (!Character.isWhitespace(first)) {
                boolean afterOpening = previous == '{' || previous == '[';
                boolean closing = first == '}' || first == ']';
                depth += (afterOpening ? 1 : 0) - (closing ? 1 : 0);
                if (previous == ',' || afterOpening != closing) {
                    output.append('\n').repeat("  ", Math.max(depth, 0));
                }
                output.append(text, index, endIndex).append(first == ':' ? " " : "");
                previous = first;
            }
            if (output.length() > MAX_OUTPUT_CHARS) {
                return text;
            }
            index = endIndex;
        }
        return output.toString();
    }

    /// Returns the index after the closing quote of the string that starts at `startIndex`.
    private static int findStringEnd(String text, int startIndex) {
        int index = startIndex + 1;
        while (index < text.length() && text.charAt(index) != '"') {
            index += text.charAt(index) == '\\' ? 2 : 1;
        }
        return Math.min(index + 1, text.length());
    }
}
