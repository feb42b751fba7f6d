package cauril.webhooks.inbox;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// One page of a list, newest first.
///
/// @param nextCursor the cursor of the next page, or null on the last page
public record Page<T>(List<T> items, @Nullable Long nextCursor) {
    public Page {
        items = List.copyOf(items);
    }
}
