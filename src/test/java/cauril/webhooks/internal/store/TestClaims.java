package cauril.webhooks.internal.store;

import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.Route;
import cauril.webhooks.internal.routing.RoutedGroups;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.model.RoutedEvent;
import java.util.List;
import java.util.stream.IntStream;

/// Creates events and claimed jobs for tests that need no database.
public final class TestClaims {
    private TestClaims() {}

    public static ClaimedJob createBacklogJob(long seq, long objectKey, int crashCount) {
        return new ClaimedJob(
                new ClaimHandle(
                        seq,
                        Group.DEFAULT_ID,
                        TypeCodes.UNKNOWN,
                        1,
                        objectKey,
                        false,
                        crashCount,
                        0,
                        crashCount,
                        false),
                new ClaimedJob.EventData(
                        "evt_" + seq, "t", true, Account.DEFAULT_NAME, RoutedGroups.parse(",1@1,"), null, null, null),
                List.of());
    }

    /// Each event has its own object.
    public static List<IncomingEvent> createIncomingEvents(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> StoreFixture.createPaymentEvent("evt_" + i, "pay_" + i, 1))
                .toList();
    }

    /// Creates the jobs that the insert of `events` would claim. Each job's `seq` is its object key.
    public static List<ClaimedJob> createClaimedJobs(List<IncomingEvent> events) {
        return events.stream()
                .map(event -> RoutedEvent.of(event, List.of(new Route(Group.DEFAULT_ID, Group.NO_ID, false)), 1))
                .map(event -> event.toClaimedJob(
                        event.jobs().getFirst(), event.event().getObjectKey(), 1))
                .toList();
    }
}
