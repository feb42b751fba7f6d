package cauril.webhooks.internal.store.report;

import static cauril.webhooks.inbox.EventState.DEAD;
import static cauril.webhooks.inbox.EventState.DISMISSED;
import static cauril.webhooks.inbox.EventState.DONE;
import static cauril.webhooks.inbox.EventState.PENDING;
import static cauril.webhooks.inbox.EventState.SKIPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import cauril.webhooks.inbox.Attempt;
import cauril.webhooks.inbox.Conflict;
import cauril.webhooks.inbox.EventDetails;
import cauril.webhooks.inbox.FailureCause;
import cauril.webhooks.inbox.GroupStatus;
import cauril.webhooks.inbox.InboxStats;
import cauril.webhooks.internal.store.AdminStoreTestBase;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportStoreTest extends AdminStoreTestBase {
    @Test
    void statsCountEventsAndGroupsCountJobs() {
        assertThat(callWithSession(StatsQuery::getStats).getTotalCount()).isZero();
        insertEvents(
                "analytics=failing default=dead receipts=waiting",
                "analytics=failing default=failing",
                "analytics=running default=dismissed",
                "analytics=done default=dismissed",
                "analytics=skipped default=skipped",
                "default=done",
                "");
        testDatabase.executeStatements(
                "UPDATE cauril_event SET account = 'mx' WHERE seq IN (6, 18)",
                "UPDATE cauril_job SET node = 7 WHERE seq = 3 AND due IS NOT NULL",
                "UPDATE cauril_job SET type_code = 0 WHERE after_id > 0",
                "INSERT INTO cauril_conflict (seq, digest, copies, last_seen) VALUES (3, 1, 1, 1), (3, 2, 1, 1)");

        InboxStats stats = callWithSession(StatsQuery::getStats);
        assertThat(stats.countByState()).isEqualTo(Map.of(DONE, 2L, PENDING, 2L, DEAD, 1L, SKIPPED, 1L, DISMISSED, 1L));
        assertThat(List.of(stats.failingCount(), stats.runningCount(), stats.conflictCount(), stats.unobservedCount()))
                .containsOnly(1L);
        assertThat(stats.oldestPendingAge().toDays()).isEqualTo(9);
        assertThat(stats.maxClaimDelay().minus(stats.oldestPendingAge())).isEqualTo(Duration.ofSeconds(20));
        assertThat(callWithSession(StatsQuery::getAccountCounts))
                .containsOnlyKeys("default", "mx")
                .containsEntry("mx", Map.of(DONE, 1L, PENDING, 1L, DEAD, 0L, SKIPPED, 0L, DISMISSED, 0L));

        assertThat(callWithSession(GroupStatusQuery::getAvailability))
                .containsExactly(
                        new GroupAvailability("analytics", null, 1, 0),
                        new GroupAvailability("default", null, 1, 0),
                        new GroupAvailability("mail", "receipts", 1, 0),
                        new GroupAvailability("receipts", "default", 1, 1));

        List<GroupStatus> groups = callWithSession(GroupStatusQuery::getGroups);
        assertThat(groups)
                .extracting(
                        GroupStatus::name,
                        GroupStatus::after,
                        GroupStatus::liveNodeCount,
                        GroupStatus::pendingCount,
                        GroupStatus::failingCount,
                        GroupStatus::deadCount,
                        GroupStatus::unrunnableCount)
                .containsExactly(
                        tuple("analytics", null, 1, 3L, 2L, 0L, 0L),
                        tuple("default", null, 1, 1L, 1L, 1L, 0L),
                        tuple("mail", "receipts", 1, 0L, 0L, 0L, 0L),
                        tuple("receipts", "default", 1, 1L, 0L, 0L, 1L));
        assertThat(groups.get(0).oldestPendingAge().minus(groups.get(1).oldestPendingAge()))
                .isEqualTo(Duration.ofSeconds(20));
        assertThat(groups.getLast().types()).containsExactly("payment.succeeded");
        assertThat(groups.getLast().maxClaimDelay()).isZero();

        assertThat(callWithSession((SqlSession session) -> FailureCauseQuery.findCauses(session, null)))
                .extracting(
                        FailureCause::group,
                        FailureCause::state,
                        FailureCause::eventCount,
                        cause -> cause.newestEvent().id())
                .containsExactly(
                        tuple("default", DEAD, 1L, "evt_1"),
                        tuple("analytics", PENDING, 2L, "evt_2"),
                        tuple("default", PENDING, 1L, "evt_2"));
        assertThat(callWithSession((SqlSession session) -> FailureCauseQuery.findCauses(session, "analytics")))
                .hasSize(1);
    }

    @Test
    void throughputIsSummedOverNodes() {
        runWithSession(new ThroughputCounts(3, 2, 1)::addToCurrentMinute);
        runWithSession(new ThroughputCounts(10, 10, 0)::addToCurrentMinute);

        Map<Instant, ThroughputCounts> series =
                callWithSession(session -> ThroughputCounts.queryRecentIntervals(session, Duration.ofMinutes(30), 48));

        assertThat(series).hasSize(48);
        assertThat(series.values().stream().reduce(new ThroughputCounts(13, 12, 1), ThroughputCounts::minus))
                .isEqualTo(ThroughputCounts.ZERO);
    }

    @Test
    void detailsListOldestFirst() {
        insertEvents("analytics=done default=dead");
        testDatabase.executeStatements(
                "INSERT INTO cauril_attempt (seq, group_id, started, millis, n, outcome, node) VALUES (3, 1, 0, 1, 2, 'lost', 'a'),"
                        + " (3, " + getGroupId("analytics") + ", " + System.currentTimeMillis()
                        + ", 1, 1, 'done', 'a')",
                "INSERT INTO cauril_conflict (seq, digest, copies, last_seen) VALUES (3, 1, 10, 2000), (3, 2, 20, 1000)");

        EventDetails details = getDetails(1);

        assertThat(details.attempts())
                .extracting(Attempt::group, Attempt::number, Attempt::error)
                .containsExactly(
                        tuple("default", 1, "card 4242\nat Shop"),
                        tuple("default", 2, null),
                        tuple("analytics", 1, null));
        assertThat(details.conflicts()).extracting(Conflict::copyCount).containsExactly(20L, 10L);
    }
}
