package cauril.webhooks.cli.option;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import cauril.webhooks.cli.output.CommandException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// An HTTP request from a file: headers, an empty line and the body. Both strings are decoded as ISO-8859-1, one
/// character per byte, so that the bytes of the body are preserved.
public record CapturedRequest(String headerSection, String rawBody) {
    private static final Pattern EMPTY_LINE = Pattern.compile("\\r?\\n[ \\t]*\\r?\\n|\\r\\r");
    private static final Pattern HEADER_LINE = Pattern.compile("(?m)^[ \\t]*[\\w-]+[ \\t]*:");
    private static final Pattern CHUNK_SIZE = Pattern.compile("\\s*(\\p{XDigit}{1,7})(?:;.*)?\\r?\\n");

    public static CapturedRequest parse(String fileName, byte[] content) {
        String text =
                InputFile.stripByteOrderMark(new String(content, ISO_8859_1)).stripLeading();
        InputFile.checkEncoding(fileName, text);
        Matcher separator = EMPTY_LINE.matcher(text);
        if (text.startsWith("{")
                || !separator.find()
                || !HEADER_LINE.matcher(text).region(0, separator.start()).find()) {
            throw new CommandException(fileName + " is not an HTTP request: headers, an empty line, then the body."
                    + " If it contains only the body, use --header 't=...,v1=...'.");
        }
        return new CapturedRequest(text.substring(0, separator.start()), text.substring(separator.end()));
    }

    /// Joins the values of a repeated header with commas, as HTTP specifies.
    public Optional<String> findHeader(String name) {
        String values = Pattern.compile("(?im)^[ \\t]*" + name + "[ \\t]*:(.*)$")
                .matcher(headerSection)
                .results()
                .map(line -> line.group(1).strip())
                .collect(Collectors.joining(","));
        return values.isEmpty() ? Optional.empty() : Optional.of(values);
    }

    public Optional<Integer> findContentLength() {
        return findHeader("Content-Length")
                .filter(value -> value.matches("\\d{1,9}"))
                .map(Integer::valueOf);
    }

    public byte[] extractBody() {
        // Many tools keep Transfer-Encoding but save the decoded body.
        if (findHeader("Transfer-Encoding").isPresent()
                && CHUNK_SIZE.matcher(rawBody).lookingAt()) {
            return decodeChunks().getBytes(ISO_8859_1);
        }
        // Whitespace after Content-Length bytes was added by the program that saved the file.
        int length = findContentLength()
                .filter(contentLength -> contentLength < rawBody.length()
                        && rawBody.substring(contentLength).isBlank()
                        && !rawBody.startsWith("\r\n", contentLength - 1))
                .orElse(rawBody.length());
        return rawBody.substring(0, length).getBytes(ISO_8859_1);
    }

    private String decodeChunks() {
        StringBuilder body = new StringBuilder();
        Matcher sizeLine = CHUNK_SIZE.matcher(rawBody);
        int offset = 0;
        while (offset <= rawBody.length()
                && sizeLine.region(offset, rawBody.length()).lookingAt()) {
            int chunkSize = Integer.parseInt(sizeLine.group(1), 16);
            if (chunkSize == 0) {
                return body.toString();
            }
            offset = sizeLine.end() + chunkSize;
            body.append(rawBody, sizeLine.end(), Math.min(offset, rawBody.length()));
        }
        throw new CommandException(
                "The chunks of the request do not have their declared sizes: the capture is truncated or modified.");
    }
}
