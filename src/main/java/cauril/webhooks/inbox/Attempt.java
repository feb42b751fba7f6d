package cauril.webhooks.inbox;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// A finished attempt of a [Job]. A successful one is recorded after its commit, so a crash can lose the record.
///
/// @param number starts at 1 for each job
/// @param outcome as in the HTTP API, such as `done` or `failed`
/// @param node the name of the node that ran it
/// @param cause equal for failures of the same kind; contains no event data
/// @param error the full error text; null if nothing failed, or if the text was pruned or erased
public record Attempt(
        String group,
        int number,
        String outcome,
        Instant startedAt,
        Duration duration,
        String node,
        @Nullable String cause,
        @Nullable String error) {}
