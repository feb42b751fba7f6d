package cauril.webhooks.internal.json;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// The fields that every event has, and the id of its `data.object`.
public record Envelope(
        String id,
        String type,
        @Nullable String apiVersion,
        boolean livemode,
        @Nullable Instant createdAt,
        @Nullable String objectId) {}
