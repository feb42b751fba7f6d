package cauril.webhooks;

import cauril.webhooks.internal.json.EventContext;

/// An event about a connection to a payment provider. Observe this type to receive every event of the family.
public abstract sealed class ProviderConnectionEvent extends CaurilEvent {
    private ProviderConnectionEvent(EventContext context) {
        super(context);
    }

    /// `provider_connection.error`. The connection is in an error state.
    public static final class Errored extends ProviderConnectionEvent {
        Errored(EventContext context) {
            super(context);
        }
    }
}
