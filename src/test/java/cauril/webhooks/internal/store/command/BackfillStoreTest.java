package cauril.webhooks.internal.store.command;

import static cauril.webhooks.inbox.EventState.DONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.BackfillResult;
import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.store.AdminStoreTestBase;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BackfillStoreTest extends AdminStoreTestBase {
    private static final EventQuery ALL_TIME = ALL.withSince(Instant.MIN).withUntil(Instant.MAX);

    @Test
    void createsJobsThatFollowTheirPrerequisite() throws Exception {
        insertEvents(
                "default=done",
                "default=done",
                "default=dead",
                "default=dismissed",
                "default=running",
                "default=done receipts=done");
        insertEvents("default=done", "default=done", "default=done");
        testDatabase.executeStatements(
                "UPDATE cauril_event SET routed = ',1@0,' WHERE seq = 6",
                "UPDATE cauril_event SET body = NULL WHERE seq = 21",
                "UPDATE cauril_event SET account = 'sandbox' WHERE seq = 24",
                "UPDATE cauril_event SET type = 'refund.failed' WHERE seq = 27");
        assertThat(callWithSession(new Backfill("receipts", ALL_TIME, MODES)::preview))
                .isEqualTo(new BackfillResult(5, 1, 1, 0));

        try (var _ = holdRowLocks("DELETE FROM cauril_job WHERE seq = 15 AND group_id = 1")) {
            assertThat(runBackfill("receipts", ALL_TIME)).isEqualTo(new BackfillResult(4, 1, 1, 1));
        }

        assertThat(IntStream.rangeClosed(1, 7).mapToObj(this::describeJobs))
                .containsExactly(
                        "default=done receipts=pending",
                        "default=done receipts=pending",
                        "default=dead receipts=waiting",
                        "default=dismissed receipts=dismissed",
                        "default=running",
                        "default=done receipts=done",
                        "default=done");
        assertThat(getDetails(1).actions())
                .extracting(Action::kind, Action::group, Action::eventCount, Action::expectedCount, Action::finished)
                .containsExactly(tuple(Action.Kind.BACKFILL, "receipts", 4L, 5L, true));

        testDatabase.executeStatements("UPDATE cauril_job SET node = 0");
        assertThat(runBackfill("receipts", ALL_TIME)).isEqualTo(new BackfillResult(1, 1, 0, 0));
        assertThat(testDatabase.queryRows(
                        "SELECT seq FROM cauril_job WHERE has_dependents = TRUE ORDER BY seq", row -> row.getInt(1)))
                .containsExactly(9, 12, 15);
        assertThat(testDatabase.queryLong("SELECT object_key FROM cauril_job WHERE seq = 3"))
                .isEqualTo(Group.convertObjectKey(3, getGroupId("receipts")));
    }

    @Test
    void continuesAfterWindowWithoutMatch() {
        insertEvents("default=done");
        eventCount += Backfill.WINDOW_SIZE;
        insertEvents("default=done receipts=done");
        eventCount += Backfill.WINDOW_SIZE;
        insertEvents("default=done");

        assertThat(callWithSession(new Backfill("receipts", ALL_TIME, MODES)::preview))
                .isEqualTo(new BackfillResult(2, 0, 0, 0));
        assertThat(runBackfill("receipts", ALL_TIME)).isEqualTo(new BackfillResult(2, 0, 0, 0));
    }

    @Test
    void concurrentBackfillsCreateEachJobOnceAndKeepSegmentCountsExact() throws Exception {
        insertEvents(800, "");
        runBatches(SegmentWriter::countNextSegments);
        Callable<Long> backfill = () -> {
            Backfill command =
                    new Backfill("analytics", ALL.withSince(getReceiptTime(3)).withUntil(getReceiptTime(800)), MODES);
            database.runWithSession(session -> command.start(session, OPERATOR));
            while (database.callWithSession(command::processBatch)) {
                assertThat(command.getResult().busyCount()).isZero();
            }
            return command.getResult().count();
        };

        try (ExecutorService executor = Executors.newFixedThreadPool(2)) {
            List<Future<Long>> counts = executor.invokeAll(List.of(backfill, backfill));
            assertThat(counts.getFirst().get() + counts.getLast().get()).isEqualTo(797);
        }

        assertThat(testDatabase.queryLong("SELECT sum(events) FROM cauril_segment"))
                .isEqualTo(682);
        assertThat(countEvents(ALL.withGroup("analytics"))).isEqualTo(797);
        assertThat(findEventNumbers(ALL.withObserved(false))).containsExactly(800, 2, 1);
    }

    @Test
    void rejectsUnsupportedQueryAndUnknownGroup() {
        assertRejected(Reason.BACKFILL_QUERY, _ -> new Backfill("mail", ALL, MODES));
        assertRejected(Reason.BACKFILL_QUERY, _ -> new Backfill("mail", ALL_TIME.withState(DONE), MODES));
        assertRejected(Reason.NO_SUCH_GROUP, session -> new Backfill("typo", ALL_TIME, MODES).start(session, OPERATOR));
    }

    private BackfillResult runBackfill(String group, EventQuery query) {
        Backfill backfill = new Backfill(group, query, MODES);
        runWithSession(session -> backfill.start(session, OPERATOR));
        runBatches(backfill::processBatch);
        return backfill.getResult();
    }
}
