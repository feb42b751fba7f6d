package cauril.webhooks.internal.telemetry;

import org.jspecify.annotations.Nullable;

/// Receives the results of webhook requests. It is called on request threads, so it must not block or throw.
///
/// Each `account` is a configured name, or null if the path of the request belongs to no account.
public interface RequestListener {
    /// Called for every response. `durationNanos` is measured from the start of the request.
    void onResponse(@Nullable String account, RequestOutcome outcome, long durationNanos);

    /// Called for every response other than 200, in addition to [#onResponse].
    ///
    /// @param diagnosis not null for the first rejection with this account and cause, and then twice per second
    void onRejection(
            @Nullable String account, RequestOutcome outcome, RejectionCause cause, @Nullable Diagnosis diagnosis);

    /// Called for every valid signature.
    void onSecretMatch(String account, SecretLabel secret);
}
