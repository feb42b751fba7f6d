package cauril.webhooks.signature;

/// The explanation of a rejected signature.
///
/// @param message one line that never contains a signature, a secret or request text
public record Analysis(Finding finding, String message) {
    /// The change that makes the signature match.
    public enum Finding {
        /// The secret is correct, but the body changed after it was signed.
        BODY_CHANGED,
        /// The two secrets differ only by quotes, a comment, a prefix or a newline.
        SECRET_HAS_EXTRA_TEXT,
        /// Any other result, which only the message describes.
        OTHER
    }

    Analysis(String message) {
        this(Finding.OTHER, message);
    }
}
