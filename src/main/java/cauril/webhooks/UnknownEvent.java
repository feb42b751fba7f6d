package cauril.webhooks;

import cauril.webhooks.internal.json.EventContext;

/// An event whose [#type()] has no class in this release. It is stored and processed like any other event.
public final class UnknownEvent extends CaurilEvent {
    UnknownEvent(EventContext context) {
        super(context);
    }
}
