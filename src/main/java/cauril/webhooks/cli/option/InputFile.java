package cauril.webhooks.cli.option;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import cauril.webhooks.cli.output.CommandException;
import cauril.webhooks.internal.text.LogSanitizer;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A file argument, or standard input if `path` is `-`. Its bytes are never decoded and encoded again.
public final class InputFile {
    /// The UTF-8 byte order mark, decoded as ISO-8859-1.
    private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";

    private static final int MAX_BODY_BYTES = 32 << 20;
    private static final Pattern BLANK = Pattern.compile("\\s*");

    private static final Pattern UTF_16_OR_32_START = Pattern.compile("\\x00|\\xFF\\xFE|\\xFE\\xFF|(?s:.)\\x00");
    private static final Pattern COMMENT_START = Pattern.compile("#|;|//|/\\*|--|<!");

    private final Path path;
    private final ProcessContext process;

    /// The stream that [#checkEventFile()] left open, because a pipe cannot be read a second time.
    private @Nullable InputStream openPipe;

    public InputFile(Path path, ProcessContext process) {
        this.path = path;
        this.process = process;
    }

    public interface BodyConsumer {
        /// Returns whether to continue reading. `location` is the file name, with the line number if there is one.
        boolean accept(String location, byte[] body);
    }

    public String getDisplayName() {
        return LogSanitizer.sanitize(path.toString());
    }

    public boolean hasJsonLinesExtension() {
        return path.toString().matches("(?is).*\\.(jsonl|ndjson)");
    }

    /// Rejects a file that is empty, is UTF-16 or UTF-32, or starts with a comment or an array. It reads only the
    /// first two significant bytes, and does not consume them.
    public void checkEventFile() throws IOException {
        String start;
        if (isStandardInput() || !Files.isRegularFile(path)) {
            openPipe = openStream();
            start = peekSignificantBytes(openPipe);
        } else {
            try (InputStream in = openStream()) {
                start = peekSignificantBytes(in);
            }
        }
        checkEncoding(getDisplayName(), start);
        if (start.isEmpty()) {
            throw new CommandException(getDisplayName() + " is empty, expected an event. Nothing was sent.");
        }
        if (start.startsWith("[")) {
            throw new CommandException(
                    getDisplayName() + " is a JSON array, but each body is one event. Nothing was sent."
                            + " To send an array: jq -c '.[]' FILE | cauril send --lines -");
        }
        if (COMMENT_START.matcher(start).lookingAt()) {
            throw new CommandException(getDisplayName()
                    + " starts with a comment, which JSON does not allow. Remove it. Nothing was sent.");
        }
    }

    public byte[] readBytes() throws IOException {
        try (InputStream in = openStream()) {
            byte[] bytes = in.readNBytes(MAX_BODY_BYTES + 1);
            checkBodySize(bytes.length);
            return bytes;
        }
    }

    /// Passes each non-blank line to `consumer`, without its line terminator and byte order mark. Returns false if
    /// `consumer` stopped the reading.
    public boolean readLines(BodyConsumer consumer) throws IOException {
        try (InputStream in = openStream()) {
            ByteArrayOutputStream line = new ByteArrayOutputStream();
            long lineNumber = 1;
            String locationPrefix = getDisplayName() + ":";
            for (int previous = 0, current = 0; current >= 0; previous = current) {
                current = in.read();
                if (current >= 0 && current != '\n' && current != '\r') {
                    line.write(current);
                    checkBodySize(line.size());
                } else if (current != '\n' || previous != '\r') {
                    String body = stripByteOrderMark(line.toString(ISO_8859_1));
                    if (!BLANK.matcher(body).matches()
                            && !consumer.accept(locationPrefix + lineNumber, body.getBytes(ISO_8859_1))) {
                        return false;
                    }
                    line.reset();
                    lineNumber++;
                }
            }
            return true;
        }
    }

    static String stripByteOrderMark(String latin1Text) {
        return latin1Text.startsWith(BYTE_ORDER_MARK) ? latin1Text.substring(BYTE_ORDER_MARK.length()) : latin1Text;
    }

    /// Rejects UTF-16 and UTF-32, which start with a byte order mark or have a NUL in their first two bytes.
    static void checkEncoding(String fileName, String latin1Text) {
        if (UTF_16_OR_32_START.matcher(latin1Text).lookingAt()) {
            throw new CommandException(fileName + " is UTF-16 or UTF-32, but Cauril sends UTF-8. Save it as UTF-8.");
        }
    }

    /// Returns up to two bytes after the leading whitespace and byte order mark, decoded as ISO-8859-1.
    private static String peekSignificantBytes(InputStream in) throws IOException {
        in.mark(MAX_BODY_BYTES);
        int first = in.read();
        while (Character.isWhitespace(first) || BYTE_ORDER_MARK.indexOf(first) >= 0) {
            first = in.read();
        }
        String start = first < 0 ? "" : (char) first + new String(in.readNBytes(1), ISO_8859_1);
        in.reset();
        return start;
    }

    private boolean isStandardInput() {
        return path.toString().equals("-");
    }

    public InputStream openStream() throws IOException {
        if (Files.isDirectory(path)) {
            throw new CommandException(getDisplayName() + " is a directory, expected a file.");
        }
        if (openPipe != null) {
            return openPipe;
        }
        return new BufferedInputStream(isStandardInput() ? process.standardInput() : Files.newInputStream(path));
    }

    private void checkBodySize(int byteCount) {
        if (byteCount > MAX_BODY_BYTES) {
            throw new CommandException(getDisplayName() + " contains a body that exceeds the limit of "
                    + (MAX_BODY_BYTES >> 20) + " MiB.");
        }
    }
}
