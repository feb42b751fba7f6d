package cauril.webhooks.cli.simulate;

import cauril.webhooks.internal.text.ExternalName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// The delivery result of one event.
///
/// @param requestCount includes duplicates and retries
/// @param acknowledgedAt when the first 2xx response was recorded, by the system clock; null if there was none
public record SentEvent(
        String id,
        String type,
        String objectId,
        Instant createdAt,
        DeliveryStatus status,
        int requestCount,
        @Nullable Instant acknowledgedAt) {
    /// The receiver may have stored an event even if no request received a 2xx response.
    public enum DeliveryStatus implements ExternalName {
        /// The simulation was stopped before the first request.
        UNSENT("unsent"),
        /// No request received a 2xx response.
        EXHAUSTED("exhausted"),
        /// The first request that completed received a 2xx response.
        DELIVERED("delivered"),
        /// A request received a 2xx response after another one had failed.
        RETRIED("retried"),
        /// The retries were exhausted, and the resend received a 2xx response.
        RESENT("resent");

        private final String externalName;

        DeliveryStatus(String externalName) {
            this.externalName = externalName;
        }

        @Override
        public String toExternalName() {
            return externalName;
        }

        /// Returns whether the receiver confirmed that it stored the event.
        public boolean isAcknowledged() {
            return this != UNSENT && this != EXHAUSTED;
        }
    }

    /// Returns whether any request for this event received a 2xx response.
    public boolean isAcknowledged() {
        return status.isAcknowledged();
    }
}
