package cauril.webhooks.internal.store.command;

import static cauril.webhooks.inbox.EventState.SKIPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.EventTarget;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.inbox.Job;
import cauril.webhooks.internal.store.AdminStoreTestBase;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.sql.SQLException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class JobCommandsStoreTest extends AdminStoreTestBase {
    @Test
    void dependentsAreDismissedAndReplayedWithTheirPrerequisite() {
        insertEvents("analytics=pending default=dead mail=waiting receipts=waiting");

        assertRejected(Reason.PREREQUISITE, session -> commands.dismissEvent(session, 3, ALL_JOBS.withGroup("mail")));
        runWithSession(session -> commands.dismissEvent(session, 3, ALL_JOBS));
        assertThat(describeJobs(1)).isEqualTo("analytics=pending default=dismissed mail=dismissed receipts=dismissed");

        assertRejected(
                Reason.PREREQUISITE, session -> commands.replayEvent(session, 3, ALL_JOBS.withGroup("receipts"), true));
        runWithSession(session -> commands.replayEvent(session, 3, ALL_JOBS.withGroup("default"), false));
        assertThat(describeJobs(1)).isEqualTo("analytics=pending default=pending mail=waiting receipts=waiting");
        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_job WHERE due IS NULL"))
                .isEqualTo(2);
        assertThat(getDetails(1).actions())
                .extracting(Action::kind, Action::group, Action::account, Action::user)
                .containsExactly(
                        tuple(Action.Kind.DISMISS, null, "default", "ana"),
                        tuple(Action.Kind.REPLAY, "default", "default", "ana"));
    }

    @Test
    void forcedReplayRepeatsDoneJobsOnlyIfNoSelectedJobIsUnfinished() {
        insertEvents("analytics=dead default=done", "default=done receipts=done", "default=done receipts=done", "");

        runWithSession(session -> {
            commands.replayEvent(session, 3, ALL_JOBS, true);
            commands.replayEvent(session, 6, ALL_JOBS, true);
            commands.replayEvent(session, 9, ALL_JOBS.withGroup("default"), true);
            commands.replayEvent(session, 12, ALL_JOBS, true);
        });

        assertThat(describeJobs(1)).isEqualTo("analytics=pending default=done");
        assertThat(describeJobs(2)).isEqualTo("default=pending receipts=waiting");
        assertThat(describeJobs(3)).isEqualTo("default=pending receipts=done");
        assertThat(describeJobs(4)).isEqualTo("analytics=pending default=pending mail=waiting receipts=waiting");

        runWithSession(session -> commands.replayEvent(session, 9, ALL_JOBS.withGroup("receipts"), true));
        assertThat(describeJobs(3)).isEqualTo("default=pending receipts=waiting");
        assertThat(testDatabase.queryRows(
                        "SELECT seq FROM cauril_job WHERE has_dependents = TRUE ORDER BY seq", row -> row.getInt(1)))
                .containsExactly(6, 9, 12, 12);
    }

    @Test
    void rejectedCommandsChangeNothing() throws Exception {
        insertEvents(
                "default=done", "default=running receipts=done", "default=pending", "default=dead", "default=dead");
        testDatabase.executeStatements(
                "UPDATE cauril_event SET body = NULL WHERE seq = 12",
                "UPDATE cauril_event SET account = 'sandbox' WHERE seq = 15");

        try (var _ = holdRowLocks("DELETE FROM cauril_job WHERE seq = 6 AND group_id = 1")) {
            assertRejected(Reason.RUNNING, session -> commands.replayEvent(session, 6, ALL_JOBS, true));
            assertRejected(
                    Reason.RUNNING, session -> commands.replayEvent(session, 6, ALL_JOBS.withGroup("receipts"), true));
            assertRejected(Reason.RUNNING, session -> commands.dismissEvent(session, 6, ALL_JOBS));
            assertRejected(Reason.NOT_FINISHED, session -> commands.eraseBody(session, 6, ALL_JOBS));
        }
        assertRejected(Reason.ALREADY_DONE, session -> commands.replayEvent(session, 3, ALL_JOBS, false));
        assertRejected(
                Reason.NO_SUCH_JOB, session -> commands.replayEvent(session, 3, ALL_JOBS.withGroup("mail"), true));
        assertRejected(Reason.NO_SUCH_GROUP, session -> commands.dismissEvent(session, 12, ALL_JOBS.withGroup("typo")));
        assertRejected(Reason.NOT_FAILED, session -> commands.dismissEvent(session, 9, ALL_JOBS));
        assertRejected(Reason.NO_BODY, session -> commands.replayEvent(session, 12, ALL_JOBS, false));
        assertRejected(Reason.OTHER_MODE, session -> commands.replayEvent(session, 15, ALL_JOBS, false));

        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_action")).isZero();
        assertThat(callWithSession((SqlSession session) -> JobCommands.findAllowedCommands(session, 3, MODES)))
                .extracting(JobCommands.AllowedCommand::kind, JobCommands.AllowedCommand::group)
                .containsExactlyInAnyOrder(
                        tuple(Action.Kind.FORCE_REPLAY, null),
                        tuple(Action.Kind.FORCE_REPLAY, "default"),
                        tuple(Action.Kind.ERASE, null));
    }

    @Test
    void jobThatNoLiveNodeCanRunCanBeDismissed() {
        insertEvents("default=pending");
        testDatabase.executeStatements("DELETE FROM cauril_node");
        assertThat(getDetails(1).jobs().getFirst().waitReason()).isEqualTo(Job.WaitReason.NO_NODE);

        runWithSession(session -> commands.dismissEvent(session, 3, ALL_JOBS));

        assertThat(describeJobs(1)).isEqualTo("default=dismissed");
    }

    @Test
    void replayRoutesEventThatWasSkippedWithoutJobs() {
        insertEvents("default=skipped");
        testDatabase.executeStatements("UPDATE cauril_job SET group_id = 0", "UPDATE cauril_event SET routed = ','");
        assertThat(getDetails(1).state()).isEqualTo(SKIPPED);

        runWithSession(session -> commands.replayEvent(session, 3, ALL_JOBS, false));

        assertThat(describeJobs(1)).isEqualTo("analytics=pending default=pending mail=waiting receipts=waiting");
        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_job")).isEqualTo(4);
    }

    @Test
    void versionIsValidOnceAndEachRunHasItsOwnAttemptNumber() {
        insertEvents("default=dead");
        testDatabase.executeStatements("DELETE FROM cauril_job");

        // One attempt has failed, and no done attempt is ever recorded.
        for (int expectedAttemptCount = 2; expectedAttemptCount <= 4; expectedAttemptCount++) {
            EventTarget target = ALL_JOBS.withVersion(getDetails(1).version());
            runWithSession(session -> commands.replayEvent(session, 3, target, true));
            assertThat(testDatabase.queryLong("SELECT attempts FROM cauril_job"))
                    .isEqualTo(expectedAttemptCount);

            testDatabase.executeStatements("DELETE FROM cauril_job");
            assertRejected(Reason.CHANGED, session -> commands.replayEvent(session, 3, target, true));
        }
    }

    @Test
    void exactlyOneOfConcurrentReplayAndErasureSucceeds() throws Exception {
        insertEvents(15, "default=dismissed");

        try (ExecutorService executor = Executors.newFixedThreadPool(2)) {
            for (int eventNumber = 1; eventNumber <= eventCount; eventNumber++) {
                long seq = toSeq(eventNumber);
                Future<Boolean> replayed = executor.submit(
                        () -> tryCommand(session -> commands.replayEvent(session, seq, ALL_JOBS, false)));
                Future<Boolean> erased =
                        executor.submit(() -> tryCommand(session -> commands.eraseBody(session, seq, ALL_JOBS)));

                assertThat(replayed.get()).isNotEqualTo(erased.get());
            }
        }
    }

    private boolean tryCommand(SqlSession.SqlConsumer command) throws SQLException {
        try {
            database.runWithSession(command);
            return true;
        } catch (InboxException _) {
            return false;
        }
    }
}
