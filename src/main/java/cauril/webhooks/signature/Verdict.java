package cauril.webhooks.signature;

/// The result of a signature check.
public sealed interface Verdict {
    /// The body was signed with one of the secrets, and `t` is within the tolerance.
    ///
    /// @param byPreviousSecret whether the matching secret is in [Secrets#previous()]
    /// @param secretIndex the index of the matching secret in that list, or in [Secrets#current()]
    record Valid(boolean byPreviousSecret, int secretIndex) implements Verdict {}

    /// The signature is rejected.
    ///
    /// @param cause the reason for the rejection
    /// @param message one line that is safe to return to the sender: it contains no request text and no secret data
    record Refused(Cause cause, String message) implements Verdict {}
}
