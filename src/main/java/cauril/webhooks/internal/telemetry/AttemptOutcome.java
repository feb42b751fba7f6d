package cauril.webhooks.internal.telemetry;

import cauril.webhooks.internal.text.ExternalName;

/// The recorded outcome of an attempt.
public enum AttemptOutcome implements ExternalName {
    DONE("done"),
    /// An observer threw an exception, or the transaction rolled back. Counts against `retry-delays`.
    FAILED("failed"),
    /// The attempt exceeded `timeout`. Counts against `retry-delays`.
    TIMED_OUT("timed_out"),
    /// The database was unavailable, or the node stopped. Does not count against `retry-delays`.
    INTERRUPTED("interrupted"),
    /// The node stopped sending heartbeats. Counts as a crash, but not against `retry-delays`.
    LOST("lost");

    private final String externalName;

    AttemptOutcome(String externalName) {
        this.externalName = externalName;
    }

    @Override
    public String toExternalName() {
        return externalName;
    }
}
