package cauril.webhooks.internal.store.jdbc;

import org.jspecify.annotations.Nullable;

/// Escapes untrusted text so that every database stores and compares it exactly.
///
/// PostgreSQL rejects NUL, drivers replace an unpaired surrogate with `?`, and HSQLDB ignores trailing spaces. Each of
/// these characters, and the backslash, is encoded as two characters.
public final class TextColumnCodec {
    private static final char ESCAPE = '\\';

    /// Added to an unpaired surrogate, which moves it to the Unicode private use area.
    private static final int PRIVATE_USE_OFFSET = 0x1000;

    private static final int MAX_CODE_POINTS = 255;

    private TextColumnCodec() {}

    public static String encode(String text) {
        StringBuilder encoded = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); ) {
            int codePoint = text.codePointAt(i);
            i += Character.charCount(codePoint);
            if (codePoint == ESCAPE) {
                encoded.append(ESCAPE).append(ESCAPE);
            } else if (codePoint == 0) {
                encoded.append(ESCAPE).append('0');
            } else if (codePoint == ' ' && i == text.length()) {
                encoded.append(ESCAPE).append('_');
            } else if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
                encoded.append(ESCAPE).append((char) (codePoint + PRIVATE_USE_OFFSET));
            } else {
                encoded.appendCodePoint(codePoint);
            }
        }
        return encoded.toString();
    }

    /// Encodes the first 255 code points of `text`, for a column of limited length.
    public static String encodeTruncated(String text) {
        boolean withinLimit = text.codePointCount(0, text.length()) <= MAX_CODE_POINTS;
        return encode(withinLimit ? text : text.substring(0, text.offsetByCodePoints(0, MAX_CODE_POINTS)));
    }

    public static String decode(String encoded) {
        StringBuilder text = new StringBuilder(encoded.length());
        for (int i = 0; i < encoded.length(); i++) {
            char character = encoded.charAt(i);
            if (character == ESCAPE && i + 1 < encoded.length()) {
                char escapeCode = encoded.charAt(++i);
                character = switch (escapeCode) {
                    case ESCAPE -> ESCAPE;
                    case '0' -> '\0';
                    case '_' -> ' ';
                    default -> (char) (escapeCode - PRIVATE_USE_OFFSET);
                };
            }
            text.append(character);
        }
        return text.toString();
    }

    /// Like [#decode], but returns null if `encoded` is null.
    public static @Nullable String decodeNullable(@Nullable String encoded) {
        return encoded == null ? null : decode(encoded);
    }
}
