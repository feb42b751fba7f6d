package cauril.webhooks.internal.store.dialect;

import cauril.webhooks.internal.store.model.NewJob;
import cauril.webhooks.internal.store.model.RoutedEvent;
import java.util.List;
import java.util.Set;

/// The parameters of [QueueDialect#insertEventsAndJobs].
///
/// @param events events with distinct keys
/// @param generation the registry generation with which `events` were routed
/// @param claimableJobs the jobs that are claimed for `nodeId` with `token` if their object has no head job yet
public record EventInsert(
        List<RoutedEvent> events, int generation, Set<NewJob> claimableJobs, long nodeId, long token) {
    static final String EVENT_COLUMNS =
            "id, account, type, object_id, object_key, livemode, created, digest, routed, trace, body, received";
}
