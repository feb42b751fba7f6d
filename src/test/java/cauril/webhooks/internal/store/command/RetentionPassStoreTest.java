package cauril.webhooks.internal.store.command;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.store.AdminStoreTestBase;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class RetentionPassStoreTest extends AdminStoreTestBase {
    @Test
    void defersEventsWithUnfinishedJobsAndErasesThemOnceFinished() {
        insertEvents("analytics=failing default=failing", "analytics=dead default=done", "default=skipped");
        insertEvents(600, "default=dismissed");
        testDatabase.executeStatements("UPDATE cauril_event SET received = " + System.currentTimeMillis()
                + " WHERE seq = " + toSeq(eventCount));

        runRetentionPass();
        assertEventsWithData(1, 2, eventCount);

        testDatabase.executeStatements("DELETE FROM cauril_job WHERE seq = 3 AND group_id = 1");
        runRetentionPass();
        assertEventsWithData(1, 2, eventCount);

        testDatabase.executeStatements("DELETE FROM cauril_job WHERE seq = 3");
        runRetentionPass();
        assertEventsWithData(2, eventCount);
        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_spared")).isEqualTo(1);
        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_event")).isEqualTo(eventCount);
    }

    @Test
    void keepsBodyOfDeferredEventForBackfilledJob() {
        insertEvents("default=dead");
        runRetentionPass();
        runWithSession(session -> commands.dismissEvent(session, 3, ALL_JOBS));
        Backfill backfill = new Backfill("analytics", ALL.withSince(Instant.EPOCH), MODES);
        runWithSession(session -> backfill.start(session, OPERATOR));
        runBatches(backfill::processBatch);

        runRetentionPass();
        assertEventsWithData(1);

        testDatabase.executeStatements("DELETE FROM cauril_job WHERE state = 'pending'");
        runRetentionPass();
        assertEventsWithData();
    }

    private void runRetentionPass() {
        runBatches(new RetentionPass(Duration.ofDays(1))::processBatch);
    }

    /// Asserts that exactly the events with `expectedNumbers` still have a body and an error text.
    private void assertEventsWithData(Integer... expectedNumbers) {
        assertThat(testDatabase.queryRows(
                        "SELECT seq FROM cauril_event WHERE body IS NOT NULL ORDER BY seq", row -> row.getInt(1) / 3))
                .containsExactly(expectedNumbers);
        assertThat(testDatabase.queryRows(
                        "SELECT DISTINCT seq FROM cauril_attempt WHERE error IS NOT NULL ORDER BY seq",
                        row -> row.getInt(1) / 3))
                .containsExactly(expectedNumbers);
    }
}
