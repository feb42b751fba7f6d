package cauril.webhooks.internal.store.queue;

import static cauril.webhooks.internal.store.StoreFixture.createIncomingEvent;
import static cauril.webhooks.internal.store.StoreFixture.createPaymentEvent;
import static cauril.webhooks.internal.store.queue.Inbox.InsertResult.CONFLICT;
import static cauril.webhooks.internal.store.queue.Inbox.InsertResult.DUPLICATE;
import static cauril.webhooks.internal.store.queue.Inbox.InsertResult.NEW;
import static cauril.webhooks.internal.store.queue.Inbox.InsertResult.UNCONFIRMED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.IncomingEvent;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;

class InboxStoreTest extends QueueStoreTestBase {
    @Test
    void storesEachIdOnceWithinAndAcrossCommits() {
        assertThat(node.storeEvents(
                        createPaymentEvent("b", "p1", 1),
                        createPaymentEvent("a", "p2", 1),
                        createPaymentEvent("b", "p1", 1)))
                .containsExactly(NEW, NEW, DUPLICATE);
        assertThat(node.storeEvents(createPaymentEvent("a", "p2", 1), createPaymentEvent("c", "p3", 1)))
                .containsExactly(DUPLICATE, NEW);
        assertThat(node.dispatchedJobs).extracting(ClaimedJob::getEventId).containsExactlyInAnyOrder("a", "b", "c");
    }

    @Test
    void detectsDuplicateOfDoneEvent() throws SQLException {
        node.completeJob(node.storeAndClaim(createPaymentEvent("a", "p", 1)));

        assertThat(node.storeEvents(createPaymentEvent("a", "p", 1))).containsExactly(DUPLICATE);
        assertThat(countJobs()).isZero();
    }

    @Test
    void countsConflictingBodiesAndKeepsFirstBody() {
        IncomingEvent firstEvent = createPaymentEvent("a", "p", 1);

        assertThat(node.storeEvents(firstEvent, createPaymentEvent("a", "p", 2), createPaymentEvent("a", "p", 2)))
                .containsExactly(NEW, CONFLICT, CONFLICT);

        assertThat(testDatabase.queryLong("SELECT copies FROM cauril_conflict")).isEqualTo(2);
        assertThat(testDatabase.queryRows("SELECT body FROM cauril_event", row -> row.getBytes(1)))
                .containsExactly(firstEvent.getBody());
    }

    @Test
    void conflictRowInsertedConcurrentlyByOtherNodeIsCounted() throws SQLException {
        IncomingEvent conflictingEvent = createPaymentEvent("a", "p", 2);
        node.storeEvents(createPaymentEvent("a", "p", 1));

        try (StoreFixture otherNode = new StoreFixture(testDatabase)) {
            List<Inbox.InsertResult> results = storeWithActionBeforeConflictInsert(
                    () -> otherNode.storeEvents(conflictingEvent), createPaymentEvent("b", "q", 1), conflictingEvent);

            assertThat(results).containsExactly(NEW, CONFLICT);
        }
        assertThat(testDatabase.queryLong("SELECT copies FROM cauril_conflict")).isEqualTo(2);
    }

    @Test
    void failureToRecordConflictDoesNotFailCommittedBatch() {
        node.storeEvents(createPaymentEvent("a", "p", 1));

        List<Inbox.InsertResult> results = storeWithActionBeforeConflictInsert(
                () -> testDatabase.executeStatements("DROP TABLE cauril_conflict"),
                createPaymentEvent("b", "q", 1),
                createPaymentEvent("a", "p", 2));

        assertThat(results).containsExactly(NEW, CONFLICT);
    }

    @Test
    void failedLookupOfDuplicatesConfirmsOnlyNewEvents() {
        node.storeEvents(createPaymentEvent("a", "p", 1));
        node.dispatchedJobs.clear();

        List<Inbox.InsertResult> results = storeWithSqlInterceptor(
                _ -> {
                    // The insert dispatches its jobs after the commit.
                    if (!node.dispatchedJobs.isEmpty()) {
                        throw new SQLException("The lookup failed.");
                    }
                },
                createPaymentEvent("b", "q", 1),
                createPaymentEvent("a", "p", 1));

        assertThat(results).containsExactly(NEW, UNCONFIRMED);
    }

    private List<Inbox.InsertResult> storeWithActionBeforeConflictInsert(Runnable action, IncomingEvent... events) {
        return storeWithSqlInterceptor(
                sql -> {
                    if (sql.contains("INSERT INTO cauril_conflict")) {
                        action.run();
                    }
                },
                events);
    }

    private List<Inbox.InsertResult> storeWithSqlInterceptor(
            ThrowingConsumer<String> interceptor, IncomingEvent... events) {
        return node.callWithSession(session -> {
            Connection interceptedConnection = (Connection) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Connection.class}, (_, method, arguments) -> {
                        if (arguments != null && arguments[0] instanceof String sql) {
                            interceptor.accept(sql);
                        }
                        try {
                            return method.invoke(session.getConnection(), arguments);
                        } catch (InvocationTargetException e) {
                            throw e.getCause();
                        }
                    });
            return new Inbox(node.identity, node)
                    .storeEvents(new SqlSession(interceptedConnection, session.getDialect()), List.of(events));
        });
    }

    @Test
    void probeStoresNothingAndFailsIfInsertFails() {
        Inbox inbox = new Inbox(node.identity, node);

        node.runWithSession(inbox::probeInsert);
        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_event")).isZero();
        assertThat(countJobs()).isZero();
        assertThat(node.dispatchedJobs).isEmpty();

        testDatabase.executeStatements("ALTER TABLE cauril_job ADD CONSTRAINT reject_all CHECK (seq < 0)");
        assertThatThrownBy(() -> node.runWithSession(inbox::probeInsert)).hasCauseInstanceOf(SQLException.class);
    }

    @Test
    void comparesIdsExactlyAndReadsThemBackUnchanged() {
        List<IncomingEvent> events = Stream.of(
                        "evt_aB",
                        "evt_Ab",
                        "evt_aB ",
                        "evt_aB  ",
                        "evt_aB\\\\_",
                        "a\\u0000",
                        "a\\\\0",
                        "a\\ud800",
                        "a\\ud801",
                        "a?",
                        "a\\u00f1",
                        "an\\u0303",
                        "an",
                        "'; --",
                        "{\\\"a\\\",NULL}",
                        "NULL",
                        " ",
                        "\\ud83e\\uddfe".repeat(255),
                        "\\ud83e\\uddff".repeat(255),
                        "\\u0000".repeat(255),
                        "\\udc00".repeat(255))
                .map(id -> createIncomingEvent(
                        "{\"id\":\"%1$s\",\"type\":\"%1$s\",\"data\":{\"object\":{\"id\":\"%1$s%1$s\"}}}"
                                .formatted(id)))
                .toList();
        node.hasCapacity = false;

        assertThat(node.storeEvents(events.toArray(IncomingEvent[]::new))).containsOnly(NEW);
        assertThat(node.storeEvents(events.toArray(IncomingEvent[]::new))).containsOnly(DUPLICATE);

        for (IncomingEvent event : events) {
            assertThat(node.claimJobs(event)).singleElement().satisfies(job -> {
                assertThat(job.getEventId()).isEqualTo(event.getEnvelope().id());
                assertThat(job.getEventType()).isEqualTo(event.getEnvelope().type());
                assertThat(job.getBody()).isEqualTo(event.getBody());
            });
        }
    }

    @Test
    void insertClaimsOnlyOldestEventOfObjectWithoutDueJob() {
        node.storeEvents(
                createPaymentEvent("a", "p", 3), createPaymentEvent("b", "p", 1), createPaymentEvent("c", "p", 2));
        node.storeEvents(createPaymentEvent("d", "p", 4), createPaymentEvent("e", "q", 4));

        assertThat(node.dispatchedJobs).extracting(ClaimedJob::getEventId).containsExactly("b", "e");
    }

    @Test
    void identifiesObjectByResourceTypeLivemodeAndId() {
        String template = "{\"id\":\"%s\",\"type\":\"%s\",\"livemode\":%s,\"data\":{\"object\":{%s}}}";
        node.storeEvents(createIncomingEvent(template.formatted("first", "payment.created", true, "\"id\":\"x\"")));
        node.storeEvents(
                createIncomingEvent(template.formatted("same object", "payment.new.kind", true, "\"id\":\"x\"")),
                createIncomingEvent(template.formatted("other resource", "refund.pending", true, "\"id\":\"x\"")),
                createIncomingEvent(template.formatted("other livemode", "payment.created", false, "\"id\":\"x\"")),
                createIncomingEvent(template.formatted("no object 1", "payment.created", true, "")),
                createIncomingEvent(template.formatted("no object 2", "payment.created", true, "")));

        assertThat(node.dispatchedJobs)
                .extracting(ClaimedJob::getEventId)
                .containsExactlyInAnyOrder("first", "other resource", "other livemode", "no object 1", "no object 2");
    }

    @Test
    void storesSkippedEventAndNeverClaimsIt() {
        IncomingEvent event = createPaymentEvent("a", "p", 1);

        assertThat(node.storeEvents(toSkipped(event))).containsExactly(NEW);

        assertThat(node.dispatchedJobs).isEmpty();
        assertThat(node.claimJobs(event)).isEmpty();
        assertThat(testDatabase.queryRows("SELECT state FROM cauril_job", row -> row.getString(1)))
                .containsExactly("skipped");
    }

    @Test
    void insertDoesNotBlockOnRunningAttempt() throws SQLException {
        StoreFixture.Attempt runningAttempt = node.beginAttempt(node.storeAndClaim(createPaymentEvent("a", "p", 2)));

        assertThat(node.storeEvents(
                        createPaymentEvent("a", "p", 2),
                        createPaymentEvent("a", "p", 9),
                        createPaymentEvent("b", "p", 1)))
                .containsExactly(DUPLICATE, CONFLICT, NEW);

        runningAttempt.commit();
        assertThat(countJobs()).isEqualTo(1);
    }

    @Test
    void largeBodyIsReadByAttemptInsteadOfClaim() throws SQLException {
        IncomingEvent largeEvent =
                createIncomingEvent("{\"id\":\"a\",\"type\":\"t\",\"pad\":\"%s\"}".formatted("x".repeat(1 << 20)));
        node.hasCapacity = false;
        node.storeEvents(largeEvent);

        ClaimedJob job = node.claimJobs(largeEvent).getFirst();

        assertThat(job.getBody()).isNull();
        assertThat(node.beginAttempt(job).guard.getBody(job)).isEqualTo(largeEvent.getBody());
    }
}
