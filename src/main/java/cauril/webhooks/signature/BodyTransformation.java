package cauril.webhooks.signature;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/// A change that proxies, frameworks and editors commonly make to a body.
///
/// @param inverse returns the bodies that could have been the input of the change. Its strings have one character per
///     byte (ISO-8859-1), so they preserve any byte sequence.
record BodyTransformation(String description, Function<String, Stream<String>> inverse) {
    private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

    static final List<BodyTransformation> ALL = List.of(
            new BodyTransformation(
                    "a trailing newline was added",
                    body -> Stream.of(removeTrailingNewline(body), body.stripTrailing())),
            new BodyTransformation("its trailing newline was removed", body -> Stream.of(body + "\n", body + "\r\n")),
            new BodyTransformation(
                    "its line endings were changed from LF to CR LF",
                    body -> listNewlineVariants(body.replace("\r\n", "\n"))),
            new BodyTransformation(
                    "its line endings were changed from CR LF to LF",
                    body -> listNewlineVariants(body.replace("\n", "\r\n"))),
            new BodyTransformation(
                    "a byte-order mark was added",
                    body -> body.startsWith(BYTE_ORDER_MARK)
                            ? listNewlineVariants(body.substring(BYTE_ORDER_MARK.length()))
                            : Stream.empty()),
            new BodyTransformation("its byte-order mark was removed", body -> Stream.of(BYTE_ORDER_MARK + body)),
            new BodyTransformation(
                    "its charset was changed from UTF-8",
                    body -> Stream.of(ISO_8859_1, WINDOWS_1252, UTF_16)
                            .flatMap(charset -> listNewlineVariants(transcodeBytes(body, charset, UTF_8)))),
            new BodyTransformation(
                    "it was decoded with the wrong charset and encoded again as UTF-8",
                    body -> Stream.of(
                            transcodeBytes(body, UTF_8, ISO_8859_1), transcodeBytes(body, UTF_8, WINDOWS_1252))),
            new BodyTransformation(
                    "it was parsed and re-serialised; verify the raw bytes",
                    body -> JsonFormatVariants.listVariants(decodeBytes(body, UTF_8))
                            .map(json -> new String(json.getBytes(UTF_8), ISO_8859_1))));

    /// Returns the bodies that this transformation could have changed into `body`.
    Stream<byte[]> listPossibleOriginals(byte[] body) {
        String receivedBody = new String(body, ISO_8859_1);
        return inverse.apply(receivedBody)
                .filter(original -> !original.equals(receivedBody))
                .distinct()
                .map(original -> original.getBytes(ISO_8859_1));
    }

    /// Returns `body` with and without its trailing newline, because an editor often adds one with another change.
    private static Stream<String> listNewlineVariants(String body) {
        return Stream.of(body, removeTrailingNewline(body));
    }

    private static String removeTrailingNewline(String body) {
        int newlineLength = body.endsWith("\r\n") ? 2 : body.endsWith("\n") ? 1 : 0;
        return body.substring(0, body.length() - newlineLength);
    }

    private static String transcodeBytes(String bytes, Charset sourceCharset, Charset targetCharset) {
        return new String(decodeBytes(bytes, sourceCharset).getBytes(targetCharset), ISO_8859_1);
    }

    private static String decodeBytes(String bytes, Charset charset) {
        return new String(bytes.getBytes(ISO_8859_1), charset);
    }
}
