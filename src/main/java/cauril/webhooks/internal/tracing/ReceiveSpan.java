package cauril.webhooks.internal.tracing;

import cauril.webhooks.internal.telemetry.RequestOutcome;
import org.jspecify.annotations.Nullable;

/// The span in which a webhook request stores its event.
public interface ReceiveSpan {
    ReceiveSpan DISABLED = new ReceiveSpan() {};

    /// Returns the W3C trace context that the event's attempts link to, or null if there is none.
    default @Nullable String getTraceParent() {
        return null;
    }

    default void endWithOutcome(RequestOutcome outcome) {}
}
