package cauril.webhooks.signature;

import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A parsed `Cauril-Signature` header.
final class SignatureHeader {
    private static final int SIGNATURE_HEX_DIGITS = 64;
    private static final int MAX_TIMESTAMP_DIGITS = 18;

    private final boolean blank;
    private final List<String> timestamps = new ArrayList<>(1);
    private final List<byte[]> signatures = new ArrayList<>(1);

    SignatureHeader(@Nullable String header) {
        blank = header == null || header.isBlank();
        for (String element : header == null ? new String[0] : header.split(",", -1)) {
            int separatorIndex = element.indexOf('=');
            String key = element.substring(0, Math.max(separatorIndex, 0)).strip();
            String value = element.substring(separatorIndex + 1).strip();
            if (key.equals("t")) {
                timestamps.add(value);
            } else if (key.equals("v1")
                    && value.length() == SIGNATURE_HEX_DIGITS
                    && value.chars().allMatch(HexFormat::isHexDigit)) {
                signatures.add(HexFormat.of().parseHex(value));
            }
        }
    }

    /// Returns the format error, or null if the header is well-formed. The other methods require a well-formed
    /// header.
    Verdict.@Nullable Refused findFormatError() {
        if (blank) {
            return new Verdict.Refused(Cause.MISSING, "signature missing: no Cauril-Signature header");
        }
        if (timestamps.size() != 1) {
            return createFormatError(timestamps.isEmpty() ? "no t" : "t is repeated");
        }
        String timestamp = timestamps.getFirst();
        if (timestamp.isEmpty()
                || timestamp.length() > MAX_TIMESTAMP_DIGITS
                || !timestamp.chars().allMatch(digit -> digit >= '0' && digit <= '9')) {
            return createFormatError("t is not a time in epoch seconds");
        }
        return signatures.isEmpty() ? createFormatError("no v1 of " + SIGNATURE_HEX_DIGITS + " hex digits") : null;
    }

    long getTimestamp() {
        return Long.parseLong(timestamps.getFirst());
    }

    /// Returns whether one of `secrets` produces one of the `v1` values for `body`.
    boolean matchesAny(List<Secret> secrets, byte[] body) {
        return findMatchIndex(secrets, body) >= 0;
    }

    /// Returns the index of the first of `secrets` that matches, or -1.
    int findMatchIndex(List<Secret> secrets, byte[] body) {
        String prefix = timestamps.getFirst() + ".";
        for (int index = 0; index < secrets.size(); index++) {
            if (containsDigest(secrets.get(index).computeDigest(prefix, body))) {
                return index;
            }
        }
        return -1;
    }

    boolean containsDigest(byte[] digest) {
        boolean matched = false;
        for (byte[] signature : signatures) {
            matched |= MessageDigest.isEqual(digest, signature);
        }
        return matched;
    }

    private static Verdict.Refused createFormatError(String detail) {
        return new Verdict.Refused(
                Cause.MALFORMED, "signature malformed: " + detail + "; expected t=<seconds>,v1=<hex>");
    }
}
