package cauril.webhooks.internal.store.search;

import static cauril.webhooks.inbox.EventState.DEAD;
import static cauril.webhooks.inbox.EventState.DISMISSED;
import static cauril.webhooks.inbox.EventState.DONE;
import static cauril.webhooks.inbox.EventState.PENDING;
import static cauril.webhooks.inbox.EventState.SKIPPED;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.EventSummary;
import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.inbox.InboxStats;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.AdminStoreTestBase;
import cauril.webhooks.internal.store.command.SegmentWriter;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.report.StatsQuery;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EventFinderStoreTest extends AdminStoreTestBase {
    @Test
    void eachCriterionReturnsMatchingEventsNewestFirst() {
        insertEvents(
                "default=done",
                "analytics=failing default=dead receipts=waiting",
                "analytics=pending default=pending",
                "default=skipped",
                "analytics=done default=dismissed",
                "analytics=failing default=dismissed",
                "analytics=dead default=done",
                "");
        testDatabase.executeStatements(
                "UPDATE cauril_job SET cause = 'Timeout' WHERE seq = 18 AND state = 'pending'",
                "UPDATE cauril_event SET type = 'refund.failed' WHERE seq IN (3, 6)",
                "UPDATE cauril_job SET type_code = " + TypeCodes.toCode("refund.failed") + " WHERE seq = 6",
                "UPDATE cauril_event SET object_id = 'pay_1', account = 'mx' WHERE seq IN (6, 9, 24)",
                "INSERT INTO cauril_conflict (seq, digest, copies, last_seen) VALUES (3, 1, 1, 1), (3, 2, 1, 1), (9, 1, 1, 1)");

        assertFinds(ALL, 8, 7, 6, 5, 4, 3, 2, 1);
        assertFinds(ALL.withState(DONE), 8, 1);
        assertFinds(ALL.withState(DEAD), 7, 2);
        assertFinds(ALL.withState(PENDING), 6, 3);
        assertFinds(ALL.withState(DISMISSED), 5);
        assertFinds(ALL.withState(SKIPPED), 4);
        assertFinds(ALL.withFailing(true), 6);
        assertFinds(ALL.withFailing(false), 8, 7, 5, 4, 3, 2, 1);
        assertFinds(ALL.withState(PENDING).withFailing(false), 3);
        assertFinds(ALL.withCause("IOException"), 7, 6, 5, 2);
        assertFinds(ALL.withType("refund.failed"), 2, 1);
        assertFinds(ALL.withType("refund.failed").withState(DEAD), 2);
        assertFinds(ALL.withObjectId("pay_1"), 8, 3, 2);
        assertFinds(ALL.withObjectId("pay_1 "));
        assertFinds(ALL.withObjectId("pay_1").withState(DEAD), 2);
        assertFinds(ALL.withGroup("analytics"), 7, 6, 5, 3, 2);
        assertFinds(ALL.withGroup("analytics").withState(DONE), 5);
        assertFinds(ALL.withGroup("analytics").withFailing(true), 6, 2);
        assertFinds(ALL.withGroup("default").withState(DISMISSED), 6, 5);
        assertFinds(ALL.withGroup("mail"));
        assertFinds(ALL.withAccount("mx"), 8, 3, 2);
        assertFinds(ALL.withAccount("mx").withState(PENDING), 3);
        assertFinds(ALL.withObserved(false), 8);
        assertFinds(ALL.withObserved(true).withState(DONE), 1);
        assertFinds(ALL.withConflicting(true), 3, 1);
        assertFinds(ALL.withConflicting(false).withAccount("mx"), 8, 2);
        assertRejected(Reason.NO_SUCH_GROUP, session -> EventFinder.findPage(session, ALL.withGroup("typo")));
    }

    @Test
    void newerCursorLeadsToPrecedingPage() {
        insertEvents(7, "analytics=dead default=dead");
        EventQuery query = ALL.withState(DEAD).withLimit(3);

        long cursor = callWithSession(session -> EventFinder.findNewerCursor(session, query.withCursor(toSeq(2))))
                .orElseThrow();

        assertThat(callWithSession((SqlSession session) -> EventFinder.findPage(session, query.withCursor(cursor)))
                        .items())
                .extracting(EventSummary::id)
                .containsExactly("evt_4", "evt_3", "evt_2");
        assertThat(callWithSession((SqlSession session) -> EventFinder.findNewerCursor(session, query)))
                .isEmpty();
        assertThat(callWithSession(
                        (SqlSession session) -> EventFinder.findNewerCursor(session, query.withCursor(toSeq(7) + 1))))
                .isEmpty();
    }

    @Test
    void segmentsDoNotChangeResults() {
        insertEvents(2100, "default=done");
        // 2046 ends the first segment, the second one has no match, and 4098 starts the third.
        testDatabase.executeStatements(
                "UPDATE cauril_event SET account = 'mx', routed = ',' WHERE seq IN (3, 2046, 4098, 6144, 6300)");

        runBatches(SegmentWriter::countNextSegments);

        assertThat(callWithSession(ProgressCursor.SEGMENTED::getSeq)).isEqualTo(6143);
        assertFinds(ALL.withAccount("mx"), 2100, 2048, 1366, 682, 1);
        assertFinds(ALL.withObserved(false).withType("payment.succeeded").withState(DONE), 2100, 2048, 1366, 682, 1);
        assertFinds(ALL.withAccount("br"));
        assertThat(countEvents(ALL.withGroup("default"))).isEqualTo(2095);
        InboxStats stats = callWithSession(StatsQuery::getStats);
        assertThat(List.of(stats.getCount(DONE), stats.unobservedCount())).containsExactly(2100L, 5L);
        assertThat(callWithSession(StatsQuery::getAccountCounts).get("mx")).containsEntry(DONE, 5L);
        assertThat(callWithSession(EventSegments::countAllEvents)).isEqualTo(2100);

        testDatabase.executeStatements("UPDATE cauril_event SET account = 'br' WHERE account = 'mx' AND seq > 6143");
        assertThat(callWithSession(EventSegments::findAccounts)).containsExactlyInAnyOrder("default", "mx", "br");
    }

    @Test
    void searchForDoneEventsSkipsSegmentsWithoutOne() {
        // The first segment has the events 1 to 682, and the second one ends with 1365.
        insertEvents("analytics=pending default=pending", "default=done", "analytics=done default=pending");
        insertEvents(1364, "analytics=pending");
        insertEvents("analytics=done");
        runBatches(SegmentWriter::countNextSegments);

        assertFinds(ALL.withState(DONE), 1368, 2);
        assertFinds(ALL.withState(DONE).withGroup("analytics"), 1368, 3);
        assertFinds(ALL.withState(DONE).withGroup("default"), 2);

        // This scan matches every event, so its result shows which segments are read.
        IndexScan scan = new IndexScan("cauril_event e", "e.seq", null, SqlCondition.ALWAYS, List.of(SeqRange.ALL));
        for (int groupId : List.of(Group.NO_ID, getGroupId("analytics"))) {
            List<Long> seqs = callWithSession(session ->
                    new DoneEventSearch(session, groupId, scan).findSeqs(SeqRange.ALL, SeqRange.Order.NEWEST_FIRST, 4));
            assertThat(seqs).containsExactly(toSeq(1368), toSeq(1367), toSeq(1366), toSeq(682));
        }
    }

    @Test
    void timeRangeReturnsExactlyEventsReceivedWithinIt() {
        insertEvents(9, "default=done");

        for (int since = 0; since <= 10; since += 2) {
            for (int until = since; until <= 10; until += 3) {
                assertThat(findEventNumbers(ALL.withSince(getReceiptTime(since)).withUntil(getReceiptTime(until))))
                        .containsExactlyInAnyOrderElementsOf(IntStream.range(Math.max(1, since), until)
                                .boxed()
                                .toList());
            }
        }
    }

    private void assertFinds(EventQuery query, Integer... expectedNumbers) {
        assertThat(findEventNumbers(query)).as(query.toString()).containsExactly(expectedNumbers);
    }
}
