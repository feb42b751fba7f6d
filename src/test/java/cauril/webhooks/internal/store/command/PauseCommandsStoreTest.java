package cauril.webhooks.internal.store.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.inbox.Job;
import cauril.webhooks.inbox.Pause;
import cauril.webhooks.internal.store.AdminStoreTestBase;
import java.util.List;
import org.junit.jupiter.api.Test;

class PauseCommandsStoreTest extends AdminStoreTestBase {
    @Test
    void pausesWhatWasMeantOrRejects() {
        insertEvents("analytics=pending default=pending", "");
        testDatabase.executeStatements("UPDATE cauril_event SET type = 'Payout.Sent' WHERE seq = 6");
        assertRejected(
                Reason.NO_SUCH_TYPE,
                session -> PauseCommands.pauseProcessing(session, Pause.ofType("payment.succeded"), OPERATOR));
        assertRejected(
                Reason.NO_SUCH_GROUP,
                session -> PauseCommands.pauseProcessing(session, Pause.ofGroup("typo"), OPERATOR));

        addPause(new Pause("Analytics", "Payment.Succeeded"));
        addPause(Pause.ofType("Payout.Sent"));
        addPause(Pause.ofType("refund.*"));

        assertThat(addPause(Pause.ofType("refund.failed")))
                .containsExactlyInAnyOrder(
                        new Pause("analytics", "payment.succeeded"),
                        Pause.ofType("Payout.Sent"),
                        Pause.ofType("refund.pending"),
                        Pause.ofType("refund.succeeded"),
                        Pause.ofType("refund.failed"));
        assertThat(getLastAction().number()).isEqualTo(3);
        assertThat(getDetails(1).jobs())
                .extracting(Job::group, Job::waitReason, Job::nextAttemptAt)
                .containsExactly(
                        tuple("default", null, getReceiptTime(1)), tuple("analytics", Job.WaitReason.PAUSED, null));
    }

    @Test
    void resumeEndsOnlyThePausesThatItCoversAndThatWereShown() {
        Pause narrowPause = new Pause("mail", "payment.succeeded");
        String oldVersion = PauseCommands.computeVersion(addPause(narrowPause));
        addPause(Pause.ofGroup("mail"));
        addPause(Pause.ofType("refund.failed"));

        assertRejected(
                Reason.ALL_PAUSED, session -> PauseCommands.resumeProcessing(session, narrowPause, OPERATOR, null));
        assertRejected(
                Reason.CHANGED, session -> PauseCommands.resumeProcessing(session, Pause.ALL, OPERATOR, oldVersion));
        List<Pause> pauses = callWithSession(
                session -> PauseCommands.resumeProcessing(session, Pause.ofGroup("mail"), OPERATOR, null));
        assertThat(pauses).containsExactly(Pause.ofType("refund.failed"));

        pauses = callWithSession(session -> PauseCommands.resumeProcessing(
                session, Pause.ALL, OPERATOR, PauseCommands.computeVersion(List.of(Pause.ofType("refund.failed")))));
        assertThat(pauses).isEmpty();
    }

    private List<Pause> addPause(Pause pause) {
        return callWithSession(session -> PauseCommands.pauseProcessing(session, pause, OPERATOR));
    }
}
