package cauril.webhooks.signature;

/// The reason why a signature is rejected.
public enum Cause {
    /// The header is absent or blank.
    MISSING,
    /// The header does not have exactly one `t` and at least one `v1`.
    MALFORMED,
    /// `t` differs from the receiver's clock by more than the tolerance.
    OUT_OF_TOLERANCE,
    /// No `v1` matches the body with any of the secrets.
    WRONG
}
