package cauril.webhooks.internal.telemetry;

import cauril.webhooks.internal.text.ExternalName;

/// Why a webhook request got a response other than 200. The console translates the external name.
public enum RejectionCause implements ExternalName {
    SIGNATURE_MISSING("signature_missing"),
    SIGNATURE_MALFORMED("signature_malformed"),
    TIMESTAMP_OUT_OF_TOLERANCE("timestamp_out_of_tolerance"),
    SIGNATURE_MISMATCH("signature_mismatch"),
    /// The signature or the body is invalid, and the request has a `Content-Encoding`.
    CONTENT_ENCODING("content_encoding"),
    INVALID_EVENT("invalid_event"),
    BODY_INCOMPLETE("body_incomplete"),
    BODY_TIMEOUT("body_timeout"),
    BODY_TOO_LARGE("body_too_large"),
    WRONG_METHOD("wrong_method"),
    UNKNOWN_ACCOUNT("unknown_account"),
    /// Code of the host application consumed the body, intercepted the request, or bypassed the signature filter.
    FILTER_INTERFERENCE("filter_interference"),
    OVERLOADED("overloaded"),
    /// The database did not confirm the commit, or the node is starting or stopping.
    NOT_STORED("not_stored");

    private final String externalName;

    RejectionCause(String externalName) {
        this.externalName = externalName;
    }

    @Override
    public String toExternalName() {
        return externalName;
    }
}
