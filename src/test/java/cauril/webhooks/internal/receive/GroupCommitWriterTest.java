package cauril.webhooks.internal.receive;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestEvents;
import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.config.SchemaPolicy;
import cauril.webhooks.internal.json.EventBody;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.model.NewJob;
import cauril.webhooks.internal.store.model.NodeIdentity;
import cauril.webhooks.internal.store.queue.Inbox;
import cauril.webhooks.internal.store.queue.LocalDispatch;
import cauril.webhooks.internal.telemetry.RequestOutcome;
import cauril.webhooks.internal.time.ManualTimeSource;
import cauril.webhooks.internal.time.Timing;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// Tests the health state and the rejections that do not wait. The first commit blocks until the test releases it,
/// so a rejection that waited for the database would block too.
@Timeout(120)
class GroupCommitWriterTest {
    /// A negative age puts the commit timeout beyond the timeout of the test.
    private static final Duration NEVER_TIMES_OUT = Duration.ofMinutes(-10);

    private final TestDatabase testDatabase = DatabaseType.HSQLDB.createDatabase();
    private final ManualTimeSource timeSource = new ManualTimeSource();
    private final ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
    private final CompletableFuture<Void> commitStarted = new CompletableFuture<>();
    private final CompletableFuture<Void> commitReleased = new CompletableFuture<>();
    private volatile Runnable afterCommitAction = () -> {};
    private GroupCommitWriter writer;

    @BeforeEach
    void startWriter() throws SQLException {
        Database database = new Database(testDatabase.createDataSource());
        database.initialize(SchemaPolicy.MIGRATE);
        writer = new GroupCommitWriter(
                new Inbox(new NodeIdentity("test"), new BlockingDispatch()), database, () -> 0, timeSource);
        writer.startAccepting();
        executor.execute(writer);
    }

    @AfterEach
    void stopWriter() {
        commitReleased.complete(null);
        writer.stop();
        executor.close();
        testDatabase.closeFiles();
    }

    @Test
    void stoppingWriterRejectsNewEventsAndCompletesTheCommitInFlight() throws Exception {
        CompletableFuture<WebhookResponse> first = submitEvent("first", NEVER_TIMES_OUT);
        commitStarted.get();

        writer.stop();

        assertUnavailable(submitEvent("late", NEVER_TIMES_OUT).get(), "stopping");
        commitReleased.complete(null);
        assertThat(first.get().outcome()).isEqualTo(RequestOutcome.ACCEPTED);
        assertThat(testDatabase.queryRows("SELECT id FROM cauril_event", row -> row.getString(1)))
                .containsExactly("first");
    }

    @Test
    void respondsUnavailableWhenTheCommitTimeoutElapses() throws Exception {
        assertUnavailable(submitEvent("first", Timing.COMMIT_TIMEOUT).get(), "commit timed out");
    }

    @Test
    void rejectsNewEventsWhileTheCommitInFlightExceedsItsTimeout() throws Exception {
        CompletableFuture<WebhookResponse> _ = submitEvent("first", NEVER_TIMES_OUT);
        commitStarted.get();
        assertThat(writer.isAccepting()).isTrue();

        timeSource.advance(Timing.COMMIT_TIMEOUT.minus(NEVER_TIMES_OUT));

        assertThat(writer.isAccepting()).isFalse();
        assertUnavailable(submitEvent("next", NEVER_TIMES_OUT).get(), "commit timed out");
    }

    @Test
    void rejectsOnlyTheEventThatExceedsTheQueueCapacity() throws Exception {
        CompletableFuture<WebhookResponse> first = submitEvent("first", NEVER_TIMES_OUT);
        commitStarted.get();

        List<CompletableFuture<WebhookResponse>> responses = IntStream.rangeClosed(
                        0, GroupCommitWriter.MAX_PENDING_WRITES)
                .mapToObj(index -> submitEvent("evt_" + index, NEVER_TIMES_OUT))
                .toList();

        assertUnavailable(
                (WebhookResponse) CompletableFuture.anyOf(responses.toArray(CompletableFuture<?>[]::new))
                        .get(),
                "too many");
        commitReleased.complete(null);
        assertThat(first.get().outcome()).isEqualTo(RequestOutcome.ACCEPTED);
        assertThat(responses)
                .filteredOn(response -> response.join().outcome() == RequestOutcome.ACCEPTED)
                .hasSize(4096);
    }

    @Test
    void isUnhealthyWhileEveryInsertFailsAndRecoversWithoutRequests() throws Exception {
        commitReleased.complete(null);
        testDatabase.executeStatements("ALTER TABLE cauril_job ADD CONSTRAINT rejects_all CHECK (seq < 0)");

        assertUnavailable(submitEvent("first", NEVER_TIMES_OUT).get(), "did not confirm");
        awaitWithTimeout().until(() -> !writer.isAccepting());

        testDatabase.executeStatements("ALTER TABLE cauril_job DROP CONSTRAINT rejects_all");
        awaitWithTimeout().until(() -> {
            timeSource.advance(Duration.ofSeconds(1));
            return writer.isAccepting();
        });
        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_event")).isZero();
    }

    @Test
    void remainsHealthyWhenOnlyOneEventCannotBeStored() throws Exception {
        commitReleased.complete(null);
        testDatabase.executeStatements("ALTER TABLE cauril_event ADD CONSTRAINT rejects_one CHECK (id <> 'invalid')");

        assertUnavailable(submitEvent("invalid", NEVER_TIMES_OUT).get(), "did not confirm");
        // The writer has completed the probe before it takes the next batch.
        assertUnavailable(submitEvent("invalid", NEVER_TIMES_OUT).get(), "did not confirm");

        assertThat(writer.isAccepting()).isTrue();
    }

    @Test
    void doesNotAcknowledgeADuplicateWhoseRowIsNotFound() throws Exception {
        commitReleased.complete(null);
        assertThat(submitEvent("first", NEVER_TIMES_OUT).get().outcome()).isEqualTo(RequestOutcome.ACCEPTED);
        afterCommitAction =
                () -> testDatabase.executeStatements("UPDATE cauril_event SET id = 'other' WHERE id = 'first'");

        assertUnavailable(submitEvent("first", NEVER_TIMES_OUT).get(), "did not confirm");
    }

    private CompletableFuture<WebhookResponse> submitEvent(String eventId, Duration age) {
        byte[] body = TestEvents.createPaymentEvent(eventId).body();
        IncomingEvent event =
                new IncomingEvent(new EventBody(body).parseEnvelope(), body, false, Account.DEFAULT_NAME, null);
        long startNanos = timeSource.getNanos() - age.toNanos();
        return CompletableFuture.supplyAsync(() -> writer.commitEvent(event, startNanos), executor);
    }

    private static void assertUnavailable(WebhookResponse response, String expectedReason) {
        assertThat(response.outcome().getStatusCode()).isEqualTo(503);
        assertThat(response.message()).contains(expectedReason);
    }

    private final class BlockingDispatch implements LocalDispatch {
        @Override
        public List<NewJob> selectClaimable(List<NewJob> candidates) {
            commitStarted.complete(null);
            commitReleased.join();
            return List.of();
        }

        @Override
        public void onEventsStored(List<ClaimedJob> claimedJobs, List<NewJob> unclaimedJobs) {
            afterCommitAction.run();
        }

        @Override
        public void onCommitOutcomeUnknown() {}
    }
}
