package cauril.webhooks.internal.text;

/// Makes untrusted text safe for one line of a log or a terminal.
public final class LogSanitizer {
    private static final int MAX_CODE_POINTS = 300;

    private LogSanitizer() {}

    /// Truncates `text` to 300 code points, and replaces control characters and line breaks with JSON escapes.
    public static String sanitize(String text) {
        StringBuilder line = new StringBuilder();
        text.codePoints().limit(MAX_CODE_POINTS).forEach(codePoint -> {
            switch (Character.getType(codePoint)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.SURROGATE,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR -> line.append(String.format("\\u%04x", codePoint));
                default -> line.appendCodePoint(codePoint);
            }
        });
        return text.codePointCount(0, text.length()) > MAX_CODE_POINTS ? line + "..." : line.toString();
    }
}
