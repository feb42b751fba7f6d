package cauril.webhooks.internal.admin.service;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.FailureCause;
import cauril.webhooks.inbox.GroupStatus;
import cauril.webhooks.inbox.InboxStats;
import cauril.webhooks.internal.store.report.GroupAvailability;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
/// The cached results of a node's expensive queries.

public final class ReportCaches {
    final ExpiringCache<InboxStats> stats = new ExpiringCache<>();
    final ExpiringCache<List<GroupStatus>> groups = new ExpiringCache<>();
    final ExpiringCache<List<GroupAvailability>> groupAvailability = new ExpiringCache<>();
    final ExpiringCache<List<FailureCause>> causes = new ExpiringCache<>();
    final ExpiringCache<Map<String, Map<EventState, Long>>> accountCounts = new ExpiringCache<>();

    void invalidate() {
        Stream.of(stats, groups, groupAvailability, causes, accountCounts).forEach(ExpiringCache::invalidate);
    }
}
