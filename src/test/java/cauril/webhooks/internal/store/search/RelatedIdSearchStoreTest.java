package cauril.webhooks.internal.store.search;

import static cauril.webhooks.inbox.EventState.DEAD;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.internal.store.AdminStoreTestBase;
import cauril.webhooks.internal.store.command.RelatedIdIndexer;
import cauril.webhooks.internal.store.command.RetentionPass;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RelatedIdSearchStoreTest extends AdminStoreTestBase {
    private static final EventQuery RELATED = ALL.withRelatedId("pay/1");

    @Test
    void resultIsTheSameBeforeAndAfterIndexingAndErasureRemovesEntries() {
        insertEvents(
                "default=done",
                "default=dead",
                "default=done",
                "default=done",
                "default=done",
                "default=done",
                "default=done");
        testDatabase.executeStatements("UPDATE cauril_event SET object_id = 'pay/1' WHERE seq = 3");
        setDataObject(2, "{'payment_id': 'pay/1', 'order_id': 'ord_1'}");
        setDataObject(3, "{'metadata': {'paymentId': 'pay\\/1'}}");
        setDataObject(4, "{'note': 'pay/1', 'payment_id': 'pay/10'}");
        setDataObject(5, "{'payment_id': 'pay/1'}");
        setBody(6, "not JSON, pay/1");
        setDataObject(7, "{'payment_id': 'pay/1'}");
        testDatabase.executeStatements(
                "UPDATE cauril_event SET received = " + (System.currentTimeMillis() + 3_600_000) + " WHERE seq = 21");
        assertThat(findEventNumbers(RELATED)).containsExactly(7, 5, 3, 2, 1);

        runBatches(RelatedIdIndexer::indexBatch);
        runBatches(RelatedIdIndexer::indexBatch);

        // Event 7 is recent, so an event with a seq in the gap before it may still commit.
        assertThat(callWithSession(ProgressCursor.RELATED::getSeq)).isEqualTo(18);
        assertThat(findEventNumbers(RELATED)).containsExactly(7, 5, 3, 2, 1);
        assertThat(findEventNumbers(RELATED.withState(DEAD))).containsExactly(2);
        assertThat(findEventNumbers(ALL.withRelatedId("ord_1"))).containsExactly(2);
        assertThat(findEventNumbers(ALL.withRelatedId("pay"))).isEmpty();
        assertThat(callWithSession((SqlSession session) -> EventFinder.findNewerCursor(
                        session, RELATED.withLimit(4).withCursor(6))))
                .contains(22L);

        runWithSession(session -> commands.eraseBody(session, 9, ALL_JOBS));
        assertThat(findEventNumbers(RELATED)).containsExactly(7, 5, 2, 1);
        runBatches(new RetentionPass(Duration.ofDays(1))::processBatch);
        assertThat(testDatabase.queryRows("SELECT seq FROM cauril_related", row -> row.getInt(1)))
                .containsExactly(6, 6);
    }

    private void setDataObject(int eventNumber, String object) {
        setBody(eventNumber, ("{'data': {'object': " + object + "}}").replace('\'', '"'));
    }
}
