package cauril.webhooks.signature;

import cauril.webhooks.signature.Analysis.Finding;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds the cause of a signature mismatch: it reverts one common change at a time until the signature matches.
final class MismatchAnalyzer {
    // These two limits bound the work that an unsigned request can cause.
    private static final int MAX_BODY_BYTES = 64 * 1024;
    private static final int MAX_SECRET_COUNT = 4;

    private static final Pattern TRAILING_COMMENT = Pattern.compile("(?<=\\S)\\s+#.*");

    /// The value cannot start with `=`, so that base64 padding is not an assignment.
    private static final Pattern ASSIGNMENT = Pattern.compile(
            "(?:export\\s+)?(?<name>[A-Za-z_][\\w.-]{0,99})\\s*(?<operator>[=:])\\s*(?<value>[^=\\s].*)");

    /// Any other name is not printed, because it could be part of a secret.
    private static final Pattern PRINTABLE_NAME = Pattern.compile("(?i).*(secret|key|token).*|cauril.*");

    private MismatchAnalyzer() {}

    /// States whether `header` matches `body` and, if not, the probable cause.
    static Analysis analyzeSignature(SignatureHeader header, byte[] body, Secrets secrets) {
        if (header.matchesAny(secrets.current(), body)) {
            return new Analysis("the signature matches");
        }
        if (header.matchesAny(secrets.previous(), body)) {
            return new Analysis(
                    "the signature matches the previous secret: the sender does not use the current secret yet");
        }
        if (body.length == 0) {
            return new Analysis("the body is empty: it was consumed or removed before the signature check");
        }
        if (body.length > MAX_BODY_BYTES) {
            return new Analysis("wrong secret, or a changed body: a body larger than " + MAX_BODY_BYTES / 1024
                    + " KiB is not analyzed");
        }
        List<Secret> candidates = Stream.concat(secrets.current().stream(), secrets.previous().stream())
                .limit(MAX_SECRET_COUNT)
                .toList();
        for (BodyTransformation transformation : BodyTransformation.ALL) {
            if (transformation
                    .listPossibleOriginals(body)
                    .anyMatch(original -> header.matchesAny(candidates, original))) {
                return new Analysis(
                        Finding.BODY_CHANGED,
                        "the secret is correct, but the body changed after it was signed: "
                                + transformation.description());
            }
        }
        for (Secret secret : candidates) {
            String text = secret.getText();
            if (header.containsDigest(secret.computeDigest("", body))) {
                return new Analysis(
                        "the secret is correct, but the sender signed only the body, without the prefix of t and a dot");
            }
            if (header.matchesAny(List.of(new Secret(text + "\n"), new Secret(text + "\r\n")), body)) {
                return new Analysis(
                        Finding.SECRET_HAS_EXTRA_TEXT, "wrong secret: the sender's secret has a trailing newline");
            }
            String description = describeExtraText(header, body, text);
            if (description != null) {
                return new Analysis(Finding.SECRET_HAS_EXTRA_TEXT, "wrong secret: the configured value " + description);
            }
        }
        return new Analysis("wrong secret, most likely (check that it belongs to this endpoint and this mode); "
                + "or the body's content was changed");
    }

    /// Describes the prefix, comment or quotes in `secretText` if the signature matches without them, or returns
    /// null.
    private static @Nullable String describeExtraText(SignatureHeader header, byte[] body, String secretText) {
        Predicate<String> matches = text -> header.matchesAny(List.of(new Secret(text)), body);
        String withoutComment = TRAILING_COMMENT.matcher(secretText).replaceFirst("");
        if (matches.test(removeQuotes(secretText))) {
            return "is enclosed in quotes; remove them";
        }
        if (matches.test(removeQuotes(withoutComment))) {
            return "ends with a comment; move it to its own line";
        }
        Matcher assignment = ASSIGNMENT.matcher(withoutComment);
        if (assignment.matches() && matches.test(removeQuotes(assignment.group("value")))) {
            String name =
                    PRINTABLE_NAME.matcher(assignment.group("name")).matches() ? assignment.group("name") : "NAME";
            return "starts with the prefix \"" + name + assignment.group("operator") + "\"; remove the prefix";
        }
        return null;
    }

    private static String removeQuotes(String text) {
        return text.matches("([\"']).+\\1") ? text.substring(1, text.length() - 1) : text;
    }
}
