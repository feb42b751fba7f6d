package cauril.webhooks.signature;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Formats one JSON text as common serializers do. The order of keys and the digits of numbers are preserved.
final class JsonFormatVariants {
    /// The length of indented JSON grows with the square of its depth. Real events are far below this limit.
    private static final int MAX_OUTPUT_LENGTH = 256 * 1024;

    private static final Pattern ESCAPE_SEQUENCE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|.)");
    private static final Pattern NON_ASCII = Pattern.compile("[^\\x00-\\x7F]");

    private JsonFormatVariants() {}

    static Stream<String> listVariants(String json) {
        String unescapedJson = ESCAPE_SEQUENCE
                .matcher(json)
                .replaceAll(match -> Matcher.quoteReplacement(unescapeSequence(match.group())));
        String asciiJson = NON_ASCII
                .matcher(unescapedJson)
                .replaceAll(match -> Matcher.quoteReplacement(escapeText(match.group())));
        return Stream.of(json, unescapedJson, asciiJson)
                .distinct()
                .flatMap(text -> Stream.of(
                        formatJson(text, ",", ":", ""),
                        formatJson(text, ", ", ": ", ""),
                        formatJson(text, ",", ": ", "  "),
                        formatJson(text, ",", ": ", "    ")))
                .flatMap(text -> Stream.of(text, text + "\n"));
    }

    private static String unescapeSequence(String sequence) {
        if (sequence.length() == 6) {
            char character = (char) HexFormat.fromHexDigits(sequence, 2, 6);
            return character < ' ' || character == '"' || character == '\\' ? sequence : String.valueOf(character);
        }
        return sequence.equals("\\/") ? "/" : sequence;
    }

    private static String escapeText(String text) {
        StringBuilder escaped = new StringBuilder();
        text.chars()
                .forEach(
                        character -> escaped.append("\\u").append(HexFormat.of().toHexDigits((char) character)));
        return escaped.toString();
    }

    private static String formatJson(String json, String comma, String colon, String indent) {
        StringBuilder output = new StringBuilder(json.length());
        int depth = 0;
        char previous = ' ';
        for (int index = 0; index < json.length() && output.length() < MAX_OUTPUT_LENGTH; index++) {
            char current = json.charAt(index);
            if (current <= ' ') {
                continue;
            }
            boolean followsOpeningBracket = previous == '{' || previous == '[';
            boolean isClosingBracket = current == '}' || current == ']';
            depth += (followsOpeningBracket ? 1 : 0) - (isClosingBracket ? 1 : 0);
            if (!indent.isEmpty() && (followsOpeningBracket != isClosingBracket || previous == ',')) {
                output.append('\n').repeat(indent, Math.max(0, depth));
            }
            switch (current) {
                case ',' -> output.append(comma);
                case ':' -> output.append(colon);
                case '"' -> {
                    int endIndex = findEndOfString(json, index);
                    output.append(json, index, endIndex);
                    index = endIndex - 1;
                }
                default -> output.append(current);
            }
            previous = current;
        }
        return output.toString();
    }

    private static int findEndOfString(String json, int openingQuoteIndex) {
        int index = openingQuoteIndex + 1;
        while (index < json.length() && json.charAt(index) != '"') {
            index += json.charAt(index) == '\\' ? 2 : 1;
        }
        return Math.min(index + 1, json.length());
    }
}
