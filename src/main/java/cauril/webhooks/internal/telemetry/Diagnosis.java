package cauril.webhooks.internal.telemetry;

import cauril.webhooks.internal.text.ExternalName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The explanation of one rejected request. It contains no secret and nothing from the request body.
///
/// @param text one line in English
/// @param code what the analysis found in addition to the [RejectionCause], for translation; null if nothing
/// @param parameters the values that `code` documents
public record Diagnosis(String text, @Nullable Code code, List<String> parameters) {
    public Diagnosis(String text) {
        this(text, null, List.of());
    }

    public enum Code implements ExternalName {
        /// The secret is correct, but the body changed after it was signed.
        BODY_CHANGED("body_changed"),
        /// The configured secret and the sender's differ only by quotes, a comment, a prefix or a newline.
        SECRET_HAS_EXTRA_TEXT("secret_has_extra_text"),
        /// Parameters: the name and the path of the account whose secret matches.
        SECRET_OF_OTHER_ACCOUNT("secret_of_other_account");

        private final String externalName;

        Code(String externalName) {
            this.externalName = externalName;
        }

        @Override
        public String toExternalName() {
            return externalName;
        }
    }
}
