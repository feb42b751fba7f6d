package cauril.webhooks.inbox;

import java.util.List;

/// The effect that a bulk command would have now.
///
/// @param count the number of events that it would change
/// @param version an opaque value that identifies those events and their state
/// @param samples up to three of those events
public record BulkPreview(long count, String version, List<EventSummary> samples) {
    public BulkPreview {
        samples = List.copyOf(samples);
    }
}
