package cauril.webhooks.internal.store.queue;

import static cauril.webhooks.internal.store.StoreFixture.createEvent;
import static cauril.webhooks.internal.store.StoreFixture.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.queue.Inbox.InsertResult;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/// Which rows the insert of an event creates.
class RoutingStoreTest extends QueueStoreTestBase {
    @Test
    void insertCreatesJobsFromCurrentRegistry() {
        node.storeEvents(createPaymentEvent("before", "p", 1));
        setGroup(Group.DEFAULT_ID, Group.NO_ID, "payment.created");
        setGroup(2, Group.NO_ID, "payment.created", "payment.failed");
        node.dispatchedJobs.clear();

        assertThat(node.storeEvents(
                        createPaymentEvent("both", "q", 1),
                        createEvent("payment.canceled", "none", "r", 1),
                        createEvent("payment.failed", "second", "s", 1),
                        createPaymentEvent("before", "p", 1)))
                .containsExactly(InsertResult.NEW, InsertResult.NEW, InsertResult.NEW, InsertResult.DUPLICATE);

        assertThat(describeJobs())
                .containsExactly(
                        "before 1 pending due", "both 1 pending due", "both 2 pending due", "second 2 pending due");
        assertThat(testDatabase.queryRows("SELECT routed FROM cauril_event ORDER BY id", row -> row.getString(1)))
                .containsExactly(",1@1,", ",1@3,2@3,", ",", ",2@3,");
        assertThat(node.dispatchedJobs)
                .map(job -> job.getEventId() + " " + job.getJobType().groupId() + " "
                        + job.getRoutedGroups().toText())
                .containsExactly("both 1 ,1@3,2@3,", "both 2 ,1@3,2@3,", "second 2 ,2@3,");
        List<ClaimHandle> storedClaims = node.callWithSession(
                session -> node.nodeRegistry.findClaims(session, node.nodeRegistry.getLocalNode()));
        assertThat(storedClaims)
                .usingRecursiveFieldByFieldElementComparator()
                .containsAll(node.dispatchedJobs.stream()
                        .map(ClaimedJob::getClaimHandle)
                        .toList());
    }

    @Test
    void skippedEventHasJobEvenIfNoGroupObservesIt() {
        setGroup(Group.DEFAULT_ID, Group.NO_ID, "payment.created");
        setGroup(2, Group.DEFAULT_ID, "payment.created");

        node.storeEvents(
                toSkipped(createPaymentEvent("observed", "p", 1)),
                toSkipped(createEvent("payment.failed", "unobserved", "q", 1)));

        assertThat(describeJobs()).containsExactly("observed 1 skipped", "observed 2 skipped", "unobserved 0 skipped");
        assertThat(node.dispatchedJobs).isEmpty();
    }

    @Test
    void accountsHaveSeparateIdsAndObjects() throws SQLException {
        IncomingEvent later = createPaymentEvent("later", "p", 2);
        IncomingEvent older = createPaymentEvent("older", "p", 1);
        assertThat(node.storeEvents(later, toAccount(later, "mx"), toAccount(later, "mx")))
                .containsExactly(InsertResult.NEW, InsertResult.NEW, InsertResult.DUPLICATE);
        assertThat(node.dispatchedJobs).map(ClaimedJob::getAccount).containsExactly("default", "mx");
        node.completeJob(node.dispatchedJobs.getLast());

        assertThat(node.storeEvents(toAccount(later, "br"), toAccount(createPaymentEvent("later", "q", 2), "mx")))
                .containsExactly(InsertResult.NEW, InsertResult.CONFLICT);
        node.hasCapacity = false;
        node.storeEvents(toAccount(older, "mx"), toAccount(older, "co"));

        for (String account : List.of("mx", "co")) {
            ClaimedJob job = node.claimJobs(toAccount(older, account)).getFirst();
            assertThat(job.getAccount()).isEqualTo(account);
            assertThat(job.getTraceParent()).isEqualTo("trace of " + account);
            assertThat(node.beginAttempt(job).isStale(older)).isEqualTo(account.equals("mx"));
        }
    }

    @Test
    void importedIdIsDuplicateInItsAccount() {
        node.storeEvents(createPaymentEvent("stored", "p", 1));
        testDatabase.executeStatements(
                "INSERT INTO cauril_imported (id, account) VALUES ('imported', 'default'), ('stored', 'default')");
        IncomingEvent imported = createPaymentEvent("imported", "q", 1);

        assertThat(node.storeEvents(imported)).containsExactly(InsertResult.DUPLICATE);
        assertThat(node.storeEvents(imported, toAccount(imported, "mx"), createPaymentEvent("stored", "other body", 1)))
                .containsExactly(InsertResult.DUPLICATE, InsertResult.NEW, InsertResult.DUPLICATE);

        assertThat(testDatabase.queryRows(
                        "SELECT account FROM cauril_event WHERE id = 'imported'", row -> row.getString(1)))
                .containsExactly("mx");
        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_conflict"))
                .isZero();
    }

    private static IncomingEvent toAccount(IncomingEvent event, String account) {
        return new IncomingEvent(event.getEnvelope(), event.getBody(), false, account, "trace of " + account);
    }
}
