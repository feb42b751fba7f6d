package cauril.webhooks.internal.store.dialect;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.internal.store.StoreFixture.createIncomingEvent;
import static cauril.webhooks.internal.store.StoreFixture.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.model.LockResult;
import cauril.webhooks.internal.store.queue.Inbox;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// On MariaDB, sessions have `innodb_snapshot_isolation` enabled, which is the default since MariaDB 11.6.2.
@EnabledIfSystemProperty(named = "db", matches = "mariadb|mysql")
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MySqlFamilyDialectStoreTest {
    private final TestDatabase testDatabase = DatabaseType.getSelected() == DatabaseType.MYSQL
            ? DatabaseType.MYSQL.createDatabase()
            : DatabaseType.MARIADB.createDatabase().withUrlParameter("sessionVariables=innodb_snapshot_isolation=ON");
    private final StoreFixture node = new StoreFixture(testDatabase);

    @AfterEach
    void closeNode() throws SQLException {
        node.close();
    }

    /// With the larger `paddingLength`, the attempt reads the body from the database.
    @ParameterizedTest
    @ValueSource(ints = {0, 100_000})
    void observerCanLockRowThatChangedAfterAttemptBegan(int paddingLength) throws SQLException {
        testDatabase.executeStatements(
                "CREATE TABLE orders (id INT PRIMARY KEY, paid INT)", "INSERT INTO orders VALUES (1, 0), (2, 0)");
        node.completeJob(node.storeAndClaim(createPaymentEvent("later", "p", 2)));
        IncomingEvent event = createIncomingEvent("""
                {"id":"a","type":"payment.created","created_at":1,"data":{"object":{"id":"p","pad":"%s"}}}""".formatted("x".repeat(paddingLength)));
        node.hasCapacity = false;
        node.storeEvents(event);
        ClaimedJob job = node.claimJobs(event).getFirst();
        StoreFixture.Attempt attempt = node.beginAttempt(job);
        assertThat(attempt.isStale(event)).isTrue();
        assertThat(attempt.guard.getBody(job)).isEqualTo(event.getBody());

        testDatabase.executeStatements("UPDATE orders SET paid = 10");

        assertThat(queryLong(attempt, "SELECT paid FROM orders WHERE id = 1 FOR UPDATE"))
                .isEqualTo(10);
        assertThat(queryLong(attempt, "SELECT paid FROM orders WHERE id = 2")).isEqualTo(10);
        assertThat(node.storeEvents(event, createPaymentEvent("b", "p", 1)))
                .containsExactly(Inbox.InsertResult.DUPLICATE, Inbox.InsertResult.NEW);
        attempt.commit();
    }

    @Test
    void findsDoneEventAfterManyLaterUnfinishedEvents() throws SQLException {
        node.completeJob(node.storeAndClaim(createPaymentEvent("done", "p", 1000)));
        IncomingEvent event = createPaymentEvent("a", "p", 1);
        ClaimedJob job = node.storeAndClaim(event);
        node.storeEvents(IntStream.range(2, 100)
                .mapToObj(i -> createPaymentEvent("later" + i, "p", i))
                .toArray(IncomingEvent[]::new));

        assertThat(node.beginAttempt(job).isStale(event)).isTrue();
    }

    @Test
    void lockReadsFewRowsIfObjectHasLargeBacklog() throws SQLException {
        ClaimedJob job = node.storeAndClaim(createPaymentEvent("a", "p", 1001));
        node.hasCapacity = false;
        node.storeEvents(IntStream.range(0, 2000)
                .mapToObj(i -> createPaymentEvent("other" + i, "p", i))
                .toArray(IncomingEvent[]::new));
        // The earlier events are done.
        testDatabase.executeStatements("DELETE FROM cauril_job WHERE place < 1001000000000");

        StoreFixture.Attempt attempt = node.beginAttempt(job);

        assertThat(attempt.lockResult).isEqualTo(LockResult.ACQUIRED);
        List<Long> indexReadCounts = attempt.callInTransaction(session -> session.queryRows(
                "SHOW SESSION STATUS WHERE variable_name IN ('Handler_read_key', 'Handler_read_next')",
                row -> Long.parseLong(row.getString(2))));
        assertThat(indexReadCounts)
                .hasSize(2)
                .allSatisfy(count -> assertThat(count).isBetween(1L, 100L));
    }

    @Test
    void attemptCommitsInXaTransaction() throws SQLException {
        ClaimedJob job = node.storeAndClaim(createPaymentEvent("a", "p", 1));

        try (Connection connection = testDatabase.createDataSource().getConnection()) {
            Dialect dialect = Dialect.detectDialect(connection);
            SqlSession session = new SqlSession(connection, dialect);
            session.executeStatement("XA START 'attempt'");
            assertThat(dialect.acquireLocks(session, List.of(job)).getFirst().result())
                    .isEqualTo(LockResult.ACQUIRED);
            dialect.verifyBeforeCommit(action -> action.accept(session), null, List.of(job.getClaimHandle()));
            session.executeStatement("XA END 'attempt'");
            session.executeStatement("XA PREPARE 'attempt'");
            assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_job"))
                    .isEqualTo(1);
            session.executeStatement("XA COMMIT 'attempt'");
        }

        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_job")).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void doesNotTerminateConnectionThatHostReusesAfterAttempt(boolean committed) throws SQLException {
        ClaimedJob job = node.storeAndClaim(createPaymentEvent("a", "p", 1));
        StoreFixture.Attempt attempt = node.beginAttempt(job);
        if (committed) {
            verifyBeforeCommit(attempt);
            attempt.connection.commit();
        } else {
            attempt.connection.rollback();
        }
        queryLong(attempt, "SELECT count(*) FROM cauril_event");

        try (Connection otherNodeConnection = testDatabase.createDataSource().getConnection();
                Statement statement = otherNodeConnection.createStatement()) {
            // Another node locks the job's row while it releases the claim.
            otherNodeConnection.setAutoCommit(false);
            statement.execute("UPDATE cauril_job SET node = 0, token = 0");

            node.terminateSession(job);
        }

        assertThat(queryLong(attempt, "SELECT count(*) FROM cauril_event")).isEqualTo(1);
    }

    @Test
    void terminatesAttemptThatHangsBetweenVerificationAndCommit() throws SQLException {
        ClaimedJob job = node.storeAndClaim(createPaymentEvent("a", "p", 1));
        StoreFixture.Attempt attempt = node.beginAttempt(job);
        verifyBeforeCommit(attempt);

        node.terminateSession(job);

        awaitWithTimeout().until(() -> !attempt.connection.isValid(0));
        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_job")).isEqualTo(1);
    }

    @Test
    void staleFlagIsReadUnderLockIfLaterJobIsClaimed() throws SQLException {
        node.storeAndClaim(createPaymentEvent("later", "p", 2));
        IncomingEvent event = createPaymentEvent("a", "p", 1);
        node.storeEvents(event);
        StoreFixture.Attempt attempt = node.beginAttempt(node.claimJobs(event).getFirst());

        // Equivalent to a commit of the later job between the script's reads and its lock.
        testDatabase.executeStatements("DELETE FROM cauril_job WHERE seq = 1");

        assertThat(attempt.isStale(event)).isTrue();
    }

    @Test
    void storesBatchOfLargestAllowedBodiesAndRejectsLargerLimit() throws SQLException {
        int packetBytes = Math.toIntExact(testDatabase.queryLong("SELECT @@max_allowed_packet"));
        int maxBodyBytes = packetBytes / 2 - 4096;
        assertThatThrownBy(() -> node.runWithSession(session -> Inbox.verifyBodyLimit(session, maxBodyBytes + 1)))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(
                        "max_allowed_packet is " + packetBytes, "cauril.webhook.max-body-bytes to " + maxBodyBytes);
        node.runWithSession(session -> Inbox.verifyBodyLimit(session, maxBodyBytes));
        // The driver escapes every NUL byte.
        IncomingEvent largestEvent = new IncomingEvent(
                createPaymentEvent("a", "p", 1).getEnvelope(),
                new byte[maxBodyBytes],
                false,
                Account.DEFAULT_NAME,
                null);
        IncomingEvent secondEvent = new IncomingEvent(
                createPaymentEvent("b", "q", 1).getEnvelope(), new byte[100_000], false, Account.DEFAULT_NAME, null);

        assertThat(node.storeEvents(largestEvent, secondEvent)).containsOnly(Inbox.InsertResult.NEW);
    }

    @Test
    void attemptRestoresLockTimeoutsForObservers() throws SQLException {
        StoreFixture.Attempt attempt = node.beginAttempt(node.storeAndClaim(createPaymentEvent("a", "p", 1)));

        assertThat(queryLong(attempt, """
                SELECT @@innodb_lock_wait_timeout = @@global.innodb_lock_wait_timeout
                       AND @@lock_wait_timeout = @@global.lock_wait_timeout""")).isOne();
    }

    @Test
    void busyObjectIsDetectedWithoutLockWait() throws SQLException {
        node.beginAttempt(node.storeAndClaim(createPaymentEvent("later", "p", 2)));
        IncomingEvent event = createPaymentEvent("a", "p", 1);
        node.storeEvents(event);
        ClaimedJob job = node.claimJobs(event).getFirst();
        ClaimedJob otherJob = node.storeAndClaim(createPaymentEvent("b", "q", 1));

        try (Connection connection = testDatabase.createDataSource().getConnection()) {
            Dialect dialect = Dialect.detectDialect(connection);
            connection.setAutoCommit(false);

            // A lock wait timeout would make both jobs busy.
            assertThat(dialect.acquireLocks(new SqlSession(connection, dialect), List.of(job, otherJob)))
                    .extracting(QueueDialect.AttemptLock::result)
                    .containsExactly(LockResult.OBJECT_BUSY, LockResult.ACQUIRED);
        }
    }

    /// The failure leaves the session in the state of a node that is suspended between two statements.
    @Test
    void terminatesBatchThatStopsAfterItsObjectLocks() throws SQLException {
        List<ClaimedJob> jobs = List.of(
                node.storeAndClaim(createPaymentEvent("a", "p", 1)),
                node.storeAndClaim(createPaymentEvent("b", "q", 1)));

        try (Connection connection = testDatabase.createDataSource().getConnection()) {
            connection.setAutoCommit(false);
            Connection failingConnection = (Connection) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Connection.class}, (_, method, arguments) -> {
                        if (method.getName().equals("prepareStatement")
                                && arguments[0].toString().contains("cauril_lock")) {
                            throw new SQLException("Suspended before the lock rows are deleted");
                        }
                        return method.invoke(connection, arguments);
                    });
            Dialect dialect = Dialect.detectDialect(connection);
            assertThatThrownBy(() -> dialect.acquireLocks(new SqlSession(failingConnection, dialect), jobs))
                    .hasMessageStartingWith("Suspended");

            node.terminateSession(jobs.getLast());

            awaitWithTimeout().until(() -> !connection.isValid(0));
        }
    }

    @Test
    void nextAttemptReleasesNamedLockOfItsSession() throws SQLException {
        ClaimedJob firstJob = node.storeAndClaim(createPaymentEvent("a", "p", 1));
        ClaimedJob secondJob = node.storeAndClaim(createPaymentEvent("b", "q", 1));

        try (Connection connection = testDatabase.createDataSource().getConnection()) {
            Dialect dialect = Dialect.detectDialect(connection);
            SqlSession session = new SqlSession(connection, dialect);
            session.runAndRollBack(_ -> dialect.acquireLocks(session, List.of(firstJob)));
            session.runAndRollBack(_ -> dialect.acquireLocks(session, List.of(secondJob)));

            assertThat(session.queryLong("SELECT RELEASE_ALL_LOCKS()")).isOne();
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "db", matches = "mysql")
    void idleTimeoutAppliesOnlyInsideLocalTransaction() {
        node.runWithSession(session -> {
            assertThat(session.<Long>callInTransaction(_ -> session.queryLong("SELECT @@wait_timeout")))
                    .isEqualTo(10);
            assertThat(session.queryLong("SELECT @@wait_timeout = @@global.wait_timeout"))
                    .isOne();
        });
    }

    @Test
    void eventThatAnotherNodeCommitsDuringInsertIsNotNew() throws SQLException {
        try (Connection otherNodeConnection = testDatabase.createDataSource().getConnection();
                Statement statement = otherNodeConnection.createStatement()) {
            IncomingEvent event = createPaymentEvent("b", "p", 1);
            otherNodeConnection.setAutoCommit(false);
            statement.execute("INSERT INTO cauril_event (id, type, object_key, livemode, received, digest)"
                    + " VALUES ('b', 'payment.created', 0, FALSE, 0, " + event.getBodyDigest() + ")");
            // The test, and not the timeout, must end the lock wait.
            node.runWithSession(session -> session.executeStatement("SET innodb_lock_wait_timeout = 60"));
            var results = CompletableFuture.supplyAsync(
                    () -> node.storeEvents(createPaymentEvent("a", "q", 1), event), Thread::startVirtualThread);
            awaitWithTimeout("the insert")
                    .until(() -> testDatabase.queryLong(
                                    "SELECT count(*) FROM information_schema.processlist WHERE info LIKE 'INSERT %cauril_event%'")
                            > 0);

            otherNodeConnection.commit();

            assertThat(results.join()).containsExactly(Inbox.InsertResult.NEW, Inbox.InsertResult.DUPLICATE);
        }
        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_job")).isOne();
    }

    private static void verifyBeforeCommit(StoreFixture.Attempt attempt) throws SQLException {
        SqlConsumer verification = _ -> attempt.guard.verifyBeforeCommit();
        attempt.callInTransaction(verification.toFunction());
    }

    private static long queryLong(StoreFixture.Attempt attempt, String query) throws SQLException {
        return attempt.callInTransaction(session -> session.queryLong(query));
    }
}
