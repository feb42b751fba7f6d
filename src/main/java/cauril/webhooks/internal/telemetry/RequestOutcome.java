package cauril.webhooks.internal.telemetry;

import cauril.webhooks.internal.text.ExternalName;

/// The outcome of a request to the webhook endpoint.
public enum RequestOutcome implements ExternalName {
    ACCEPTED("accepted", 200),
    /// The event was stored, but its `livemode` does not match the mode of its account.
    SKIPPED("skipped", 200),
    DUPLICATE("duplicate", 200),
    /// A duplicate id with a different body.
    CONFLICT("conflict", 200),
    BAD_SIGNATURE("bad_signature", 400),
    BAD_BODY("bad_body", 400),
    /// The request body did not arrive within the read timeout.
    BODY_TIMEOUT("body_timeout", 408),
    /// The path is under the webhook path, but belongs to no account.
    UNKNOWN_ACCOUNT("unknown_account", 404),
    WRONG_METHOD("wrong_method", 405),
    TOO_LARGE("too_large", 413),
    UNAVAILABLE("unavailable", 503);

    private final String externalName;
    private final int statusCode;

    RequestOutcome(String externalName, int statusCode) {
        this.externalName = externalName;
        this.statusCode = statusCode;
    }

    @Override
    public String toExternalName() {
        return externalName;
    }

    public int getStatusCode() {
        return statusCode;
    }
}
