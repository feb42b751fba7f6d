package cauril.webhooks.internal.config;

import cauril.webhooks.signature.Secret;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Parses secrets, passwords and tokens, for the settings and for the command line. It rejects text that is not meant
/// as a secret, such as a placeholder or a comment, because anyone could guess that text and sign with it.
///
/// Invalid text causes an [IllegalArgumentException]. Its message has no subject, as in `is blank`, so that the caller
/// can prepend the name of the source. The message never contains the text.
public final class SecretParser {
    private static final int MAX_FILE_BYTES = 64 << 10;
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{([\\w.=-]+)}");
    private static final Pattern PADDING = Pattern.compile("\\A[\\s\\p{Z}\\uFEFF]++|[\\s\\p{Z}\\uFEFF]++\\z");
    private static final Pattern WHITESPACE = Pattern.compile("\\h");
    private static final Pattern INVISIBLE_CHARACTER = Pattern.compile("[\\p{Cc}\\p{Cf}&&[^\\t]]");
    private static final Pattern COMMENT = Pattern.compile("(#+|//+|/\\*+|;+|--+|!)(\\h.*)?");
    private static final Pattern ASSIGNMENT = Pattern.compile("[A-Za-z_][\\w.-]*=[^=].*");
    private static final Pattern FILE_SYNTAX = Pattern.compile("""
            (?x) \\[ [\\w.-]+ ] | [\\w.-]+ :   # a section header or a label
              | // .{0,13} | ; [\\w.-]*       # a comment; a base64 secret has at least 16 characters
              | [=*~_-]+ | EOF               # a separator or the end of a here-document
              | [A-Z_]{1,14} =               # an assignment without its value, shorter than a base64 secret
            """);
    private static final Pattern PLACEHOLDER = Pattern.compile("""
            (?x) (["']?) (?:
                [\\\\$]? \\$ (?: \\{.*} | \\(.*\\) )                     # MicroProfile Config, shells, Kubernetes
              | \\$ (?: [A-Z_][A-Z0-9_]* | [a-z]+_[a-z_]+ | env:\\w+ )   # shells, PowerShell
              | %[\\w.]+% | @[\\w.-]+@ | __\\w+__                        # Windows, Maven filtering, token replacement
              | \\{\\{.*}} | \\#\\{.*}\\#?                               # Helm, Jinja, deployment pipelines
              | <[\\w\\h.-]+>                                            # documentation, Go templates
              | [A-Z]+ (?: _[A-Z]+ )+ =                                # an assignment in a template, without its value
              | (?i: null | nil | undefined | none | unset | true | false ) | - |   # a missing value or a flag
            ) \\1""");

    private SecretParser() {}

    /// Returns the value that `lookup` finds if `value` is exactly `${NAME}`, and otherwise `value`. The result is not
    /// expanded again.
    public static String expandReference(String value, Function<String, Optional<String>> lookup) {
        Matcher reference = REFERENCE.matcher(value.strip());
        if (!reference.matches()) {
            return value;
        }
        return lookup.apply(reference.group(1))
                .orElseThrow(
                        () -> new IllegalArgumentException(
                                "is a placeholder ${NAME} whose NAME is undefined or blank. Define NAME, or use the secret itself"));
    }

    /// Returns the one or more secrets in the value of a setting or of an environment variable.
    public static List<Secret> parseSecrets(String value) {
        return parseValue(value).stream().map(Secret::of).toList();
    }

    /// Returns the only password or token in `value`.
    public static String parsePassword(String value) {
        List<String> passwords = parseValue(value);
        if (passwords.size() > 1) {
            throw new IllegalArgumentException("has " + passwords.size() + " values on separate lines, expected 1");
        }
        return passwords.getFirst();
    }

    /// Returns the one or more secrets in `file`.
    public static List<Secret> readSecretFile(Path file) throws IOException {
        return parseLines(readText(file)).stream().map(Secret::of).toList();
    }

    public static String readPasswordFile(Path file) throws IOException {
        return parsePassword(readText(file));
    }

    private static String readText(Path file) throws IOException {
        if (Files.isDirectory(file) || Files.size(file) > MAX_FILE_BYTES) {
            throw new IllegalArgumentException("is a directory, or is larger than 64 KiB");
        }
        try {
            return Files.readString(file);
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("is not UTF-8. Save it as UTF-8, not as UTF-16 or ANSI", e);
        }
    }

    /// A value with several lines has the format of a secret file. A value with one line may start with `#`.
    private static List<String> parseValue(String value) {
        String text = stripPadding(value);
        if (text.lines().count() != 1) {
            return parseLines(value);
        }
        checkSecret(text, "");
        return List.of(text);
    }

    private static List<String> parseLines(String text) {
        List<String> lines =
                Stream.of(text.split("\\R", -1)).map(SecretParser::stripPadding).toList();
        int[] secretIndexes = IntStream.range(0, lines.size())
                .filter(index -> !Secret.linesOf(lines.get(index)).isEmpty())
                .toArray();
        if (secretIndexes.length == 0) {
            throw new IllegalArgumentException("is blank or contains only comments");
        }
        for (int index : secretIndexes) {
            String location = "line " + (index + 1) + " ";
            checkSecret(lines.get(index), location);
            // Next to a working secret, a title or a note would be a second key that nobody notices.
            if (secretIndexes.length > 1 && WHITESPACE.matcher(lines.get(index)).find()) {
                throw new IllegalArgumentException(location
                        + "contains whitespace. Write one secret per line, and start each comment line with #");
            }
            // In a file of environment variables, a line such as DEBUG=true would be a key that anyone can guess.
            if (secretIndexes.length > 1 && ASSIGNMENT.matcher(lines.get(index)).matches()) {
                throw new IllegalArgumentException(
                        location + "has the form NAME=value. Write only the secrets, one per line, without names");
            }
            if (secretIndexes.length > 1
                    && FILE_SYNTAX.matcher(lines.get(index)).matches()) {
                throw new IllegalArgumentException(
                        location
                                + "is a header, a separator, a comment or a name, expected a secret. Remove it, or start it with #");
            }
        }
        return IntStream.of(secretIndexes).mapToObj(lines::get).toList();
    }

    private static void checkSecret(String text, String location) {
        Matcher invisible = INVISIBLE_CHARACTER.matcher(text);
        if (invisible.find()) {
            int codePoint = text.codePointAt(invisible.start());
            throw new IllegalArgumentException(location
                    + "contains the invisible character U+%04X. ".formatted(codePoint)
                    + (codePoint == 0 ? "Save it as UTF-8, not as UTF-16 or UTF-32" : "Remove that character"));
        }
        if (PLACEHOLDER.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    location + "is a placeholder that was not expanded, such as $NAME, %NAME%"
                            + " or null. Use the secret itself, or exactly ${NAME} as the value of a setting");
        }
        if (COMMENT.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    location + "is a comment, expected a secret. Only lines of a file that start with # are ignored");
        }
    }

    private static String stripPadding(String text) {
        return PADDING.matcher(text).replaceAll("");
    }
}
