package cauril.webhooks.internal.store.command;

import static cauril.webhooks.inbox.EventState.DONE;
import static cauril.webhooks.inbox.EventState.SKIPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.inbox.Pause;
import cauril.webhooks.internal.store.AdminStoreTestBase;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.search.ClusterState;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GroupDeletionStoreTest extends AdminStoreTestBase {
    @Test
    void deletesUnfinishedJobsAndKeepsOtherJobsConsistent() throws Exception {
        insertEvents(
                "default=dead mail=waiting receipts=waiting",
                "default=done mail=waiting receipts=dead",
                "default=done receipts=done",
                "receipts=skipped",
                "default=running receipts=waiting",
                "receipts=done");
        runWithSession(session -> commands.replayEvent(session, 18, ALL_JOBS, true));
        runWithSession(session -> PauseCommands.pauseProcessing(session, Pause.ofGroup("receipts"), OPERATOR));
        SqlSession.SqlConsumer deletion = session -> GroupDeletion.deleteGroup(session, "receipts", OPERATOR);
        assertRejected(Reason.GROUP_IN_USE, deletion);
        testDatabase.executeStatements(
                "DELETE FROM cauril_node", "UPDATE cauril_group SET after_id = 0 WHERE name = 'mail'");

        try (var _ = holdRowLocks("DELETE FROM cauril_job WHERE seq = 15 AND group_id = 1")) {
            runWithSession(deletion);
        }

        assertThat(IntStream.rangeClosed(1, 6).mapToObj(this::describeJobs))
                .containsExactly(
                        "default=dead mail=waiting",
                        "default=done mail=pending",
                        "default=done receipts=done",
                        "",
                        "default=running receipts=waiting",
                        "receipts=done");
        assertThat(getDetails(4).state()).isEqualTo(SKIPPED);
        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_job WHERE seq = 6 AND due > 0"))
                .isEqualTo(1);
        assertThat(callWithSession(ClusterState::read).pauses()).isEmpty();
        assertRejected(Reason.NO_SUCH_GROUP, deletion);

        testDatabase.executeStatements("UPDATE cauril_job SET node = 0");
        runWithSession(GroupDeletion::deleteRemainingJobs);
        runWithSession(session -> commands.dismissEvent(session, 3, ALL_JOBS));
        assertThat(describeJobs(1)).isEqualTo("default=dismissed mail=dismissed");
        assertThat(describeJobs(5)).isEqualTo("default=pending");
        assertThat(getDetails(5).actions())
                .extracting(Action::kind, Action::eventCount, Action::finished)
                .containsExactly(tuple(Action.Kind.DELETE_GROUP, 5L, true));
    }

    @Test
    void deletionDoesNotBlockOnLockedRowAndLeavesDoneEventDone() throws Exception {
        insertEvents("default=running");
        insertEvents(40, "analytics=skipped default=done");
        testDatabase.executeStatements("DELETE FROM cauril_node");

        try (var _ = holdRowLocks("DELETE FROM cauril_job WHERE seq = 3 AND group_id = 1")) {
            runWithSession(session -> GroupDeletion.deleteGroup(session, "analytics", OPERATOR));
        }

        assertThat(countEvents(ALL.withState(DONE))).isEqualTo(40);
    }
}
