package cauril.webhooks.signature;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/// The signing secret of an endpoint. It is thread-safe, and safe to log: no public method exposes its text.
public final class Secret {
    private static final String ALGORITHM = "HmacSHA256";
    private static final Pattern PADDING = Pattern.compile("\\A[\\s\\p{Z}\\uFEFF]++|[\\s\\p{Z}\\uFEFF]++\\z");

    private final byte[] key;
    private final Mac prototype;

    Secret(String exactText) {
        key = exactText.getBytes(UTF_8);
        prototype = createMac(key);
    }

    /// Creates a secret from `text`, without its leading and trailing whitespace and byte-order mark.
    ///
    /// @throws IllegalArgumentException if `text` contains no other character
    public static Secret of(String text) {
        String strippedText = stripPadding(text);
        if (strippedText.isEmpty()) {
            throw new IllegalArgumentException("The secret is blank.");
        }
        return new Secret(strippedText);
    }

    /// Returns one secret for each line of `fileText`. Blank lines and comment lines, which start with `#`, are
    /// ignored, so the list can be empty.
    public static List<Secret> linesOf(String fileText) {
        return fileText.lines()
                .map(Secret::stripPadding)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .map(Secret::of)
                .toList();
    }

    /// Returns the value of the `Cauril-Signature` header for `body`, with `timestamp` as `t`.
    public String sign(byte[] body, Instant timestamp) {
        String epochSeconds = Long.toString(timestamp.getEpochSecond());
        return "t=" + epochSeconds + ",v1=" + HexFormat.of().formatHex(computeDigest(epochSeconds + ".", body));
    }

    byte[] computeDigest(String prefix, byte[] body) {
        Mac mac = cloneMac();
        mac.update(prefix.getBytes(US_ASCII));
        return mac.doFinal(body);
    }

    String getText() {
        return new String(key, UTF_8);
    }

    private Mac cloneMac() {
        try {
            return (Mac) prototype.clone();
        } catch (CloneNotSupportedException _) {
            // A provider that stores its state in a hardware token cannot clone it.
            return createMac(key);
        }
    }

    private static Mac createMac(byte[] key) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            // Hashes the key block once, so that the clones do not repeat that work.
            mac.update(new byte[0]);
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM does not support " + ALGORITHM + ".", e);
        }
    }

    private static String stripPadding(String text) {
        return PADDING.matcher(text).replaceAll("");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Secret secret && MessageDigest.isEqual(key, secret.key);
    }

    /// Returns the same value for all secrets, because a hash of the key would allow an offline guessing attack.
    @Override
    public int hashCode() {
        return ALGORITHM.hashCode();
    }

    @Override
    public String toString() {
        return "Secret[hidden]";
    }
}
