package cauril.webhooks.internal.store.command;

import static cauril.webhooks.inbox.EventState.DEAD;
import static cauril.webhooks.inbox.EventState.DISMISSED;
import static cauril.webhooks.inbox.EventState.PENDING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.BulkPreview;
import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.internal.store.AdminStoreTestBase;
import org.junit.jupiter.api.Test;

class BulkCommandStoreTest extends AdminStoreTestBase {
    private static final EventQuery DEAD_EVENTS = ALL.withState(DEAD);

    @Test
    void replayChangesExactlyTheMatchingJobsOfReplayableEvents() {
        insertEvents(603, "default=dead");
        insertEvents("analytics=dead default=dismissed", "default=done", "default=dismissed");
        testDatabase.executeStatements(
                "UPDATE cauril_event SET body = NULL WHERE seq = 3",
                "UPDATE cauril_event SET livemode = FALSE WHERE seq = 6");

        BulkPreview preview = previewCommand(Action.Kind.REPLAY_ALL, DEAD_EVENTS);
        assertThat(preview.count()).isEqualTo(602);
        assertThat(preview.samples())
                .extracting(event -> event.jobs().getFirst().errorMessage())
                .containsExactly("card 4242", "card 4242", "card 4242");
        assertThat(runCommand(Action.Kind.REPLAY_ALL, DEAD_EVENTS, null)).isEqualTo(602);

        assertThat(findEventNumbers(DEAD_EVENTS)).containsExactly(2, 1);
        assertThat(describeJobs(604)).isEqualTo("analytics=pending default=dismissed");
        assertThat(
                        testDatabase.queryLong(
                                "SELECT count(*) FROM cauril_job WHERE state = 'pending' AND due > 0 AND failures = 0 AND attempts = 1"))
                .isEqualTo(602);
        assertThat(getDetails(604).actions())
                .extracting(Action::user, Action::target, Action::eventCount, Action::expectedCount, Action::finished)
                .containsExactly(tuple("ana", "state=dead", 602L, 602L, true));
        assertThat(getDetails(1).actions()).isEmpty();
    }

    @Test
    void versionBindsCommandToTheCountedEvents() {
        insertEvents("default=failing", "default=dead");
        String version = previewCommand(Action.Kind.DISMISS_ALL, DEAD_EVENTS).version();

        // The number of dead events stays the same.
        testDatabase.executeStatements(
                "UPDATE cauril_job SET state = 'dead', due = NULL WHERE seq = 3",
                "UPDATE cauril_job SET state = 'pending', due = 1 WHERE seq = 6");
        assertChanged(version);
        assertChanged("malformed");

        String newVersion = previewCommand(Action.Kind.DISMISS_ALL, DEAD_EVENTS).version();
        insertEvents(6, "default=dead");
        BulkCommand command = new BulkCommand(Action.Kind.DISMISS_ALL, DEAD_EVENTS, MODES);
        runWithSession(session -> command.start(session, OPERATOR, newVersion));
        assertChanged(newVersion);
        assertThat(getLastAction().finished()).isFalse();
        testDatabase.executeStatements("UPDATE cauril_job SET state = 'dead', due = NULL WHERE seq = 6");

        assertThat(callWithSession(command::processBatch)).isFalse();
        assertThat(findEventNumbers(ALL.withState(DISMISSED))).containsExactly(1);
    }

    @Test
    void retriesKeepVersionValidAndRunningJobsAreSkipped() throws Exception {
        insertEvents("default=failing", "default=failing receipts=waiting", "default=failing", "default=pending");
        EventQuery pendingEvents = ALL.withState(PENDING);
        testDatabase.executeStatements("UPDATE cauril_job SET node = 7 WHERE seq IN (3, 9)");
        BulkPreview preview = previewCommand(Action.Kind.DISMISS_ALL, pendingEvents);
        testDatabase.executeStatements("UPDATE cauril_job SET node = 0, attempts = 2, failures = 2 WHERE seq = 9");

        try (var _ = holdRowLocks("DELETE FROM cauril_job WHERE seq = 3 AND group_id = 1")) {
            assertThat(runCommand(Action.Kind.DISMISS_ALL, pendingEvents, preview.version()))
                    .isEqualTo(preview.count())
                    .isEqualTo(1);
        }

        assertThat(describeJobs(2)).isEqualTo("default=dismissed receipts=dismissed");
        assertThat(findEventNumbers(pendingEvents)).containsExactly(4, 3, 1);
    }

    private void assertChanged(String version) {
        assertRejected(
                Reason.CHANGED,
                session ->
                        new BulkCommand(Action.Kind.DISMISS_ALL, DEAD_EVENTS, MODES).start(session, OPERATOR, version));
    }

    private BulkPreview previewCommand(Action.Kind kind, EventQuery query) {
        return callWithSession(new BulkCommand(kind, query, MODES)::preview);
    }

    private long runCommand(Action.Kind kind, EventQuery query, String version) {
        BulkCommand command = new BulkCommand(kind, query, MODES);
        runWithSession(session -> command.start(session, OPERATOR, version));
        runBatches(command::processBatch);
        return command.getResult();
    }
}
