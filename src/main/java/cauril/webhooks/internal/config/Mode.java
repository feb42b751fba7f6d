package cauril.webhooks.internal.config;

import cauril.webhooks.internal.text.ExternalName;

/// The `livemode` values whose events reach observers. Other events are stored as skipped.
public enum Mode implements ExternalName {
    LIVE("live"),
    TEST("test"),
    ANY("any");

    private final String externalName;

    Mode(String externalName) {
        this.externalName = externalName;
    }

    @Override
    public String toExternalName() {
        return externalName;
    }

    public boolean matchesLivemode(boolean livemode) {
        return this == ANY || livemode == (this == LIVE);
    }
}
