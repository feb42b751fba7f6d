package cauril.webhooks.internal.store.dialect;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.internal.store.StoreFixture.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.PgBouncerServer;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.TestClaims;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.IncomingEvent;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The database's default isolation level is `serializable` in all tests.
@EnabledIfSystemProperty(named = "db", matches = "postgresql")
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PostgresDialectStoreTest {
    private static final String ISOLATION_QUERY = "SELECT current_setting('transaction_isolation')";

    private final TestDatabase directDatabase = DatabaseType.POSTGRESQL.createDatabase();

    @BeforeEach
    void setDefaultIsolation() {
        directDatabase.executeStatements(
                "ALTER DATABASE " + directDatabase.name() + " SET default_transaction_isolation = 'serializable'");
    }

    @Test
    void leavesNoSessionStateOnServerConnectionsOfPgBouncer() throws SQLException {
        try (PgBouncerServer pgBouncer = PgBouncerServer.startFor(directDatabase.server());
                StoreFixture node = new StoreFixture(pgBouncer.toPooledDatabase(directDatabase))) {
            // Each open attempt occupies another server connection, so these attempts use all that exist.
            List<ClaimedJob> jobs = TestClaims.createIncomingEvents(8).stream()
                    .map(node::storeAndClaim)
                    .toList();
            assertOwnStatementsAreReadCommitted(node);
            List<StoreFixture.Attempt> attempts = new ArrayList<>();
            for (ClaimedJob job : jobs) {
                attempts.add(node.beginAttempt(job));
            }

            for (StoreFixture.Attempt attempt : attempts) {
                assertThat(queryStrings(attempt, ISOLATION_QUERY)).containsExactly("serializable");
                // The driver sets application_name. Each transaction initializes transaction_isolation from the
                // default.
                assertThat(queryStrings(
                                attempt,
                                "SELECT name FROM pg_settings WHERE setting <> reset_val AND source = 'session'"))
                        .isSubsetOf(
                                "application_name",
                                "transaction_isolation",
                                "DateStyle",
                                "TimeZone",
                                "client_encoding");
                attempt.commit();
            }
            assertThat(directDatabase.queryLong("SELECT count(*) FROM cauril_job"))
                    .isZero();
            assertThat(directDatabase.queryLong("""
                    SELECT count(*) FROM pg_locks l JOIN pg_database d ON d.oid = l.database
                    WHERE locktype = 'advisory' AND datname = current_database()""")).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "autosave=never",
                "autosave=conservative",
                "autosave=always",
                "autosave=always&cleanupSavepoints=true"
            })
    void terminatesOnlySessionOfGivenClaim(String urlParameters) throws SQLException {
        try (StoreFixture node = new StoreFixture(directDatabase.withUrlParameter(urlParameters))) {
            assertOwnStatementsAreReadCommitted(node);
            // Both claims have the same token.
            node.storeEvents(createPaymentEvent("a", "p", 2), createPaymentEvent("b", "q", 2));
            ClaimedJob hungJob = node.dispatchedJobs.getFirst();
            StoreFixture.Attempt hungAttempt = node.beginAttempt(hungJob);
            StoreFixture.Attempt unrelatedAttempt = node.beginAttempt(node.dispatchedJobs.getLast());
            IncomingEvent olderEvent = createPaymentEvent("c", "q", 1);
            node.storeEvents(olderEvent);
            ClaimedJob waitingJob = node.claimJobs(olderEvent).getFirst();

            node.terminateSession(waitingJob);
            node.terminateSession(hungJob);

            awaitWithTimeout().until(() -> !hungAttempt.connection.isValid(0));
            unrelatedAttempt.commit();
            assertThat(directDatabase.queryLong("SELECT count(*) FROM cauril_job"))
                    .isEqualTo(2);
        }
    }

    /// Repeats each form until the driver has switched to a server-side prepared statement.
    private static void assertOwnStatementsAreReadCommitted(StoreFixture node) {
        node.runWithSession(session -> {
            session.executeStatement("CREATE TABLE isolation_levels (name TEXT)");
            SqlConsumer assertion = _ -> {
                assertThat(session.queryRows(ISOLATION_QUERY + " WHERE ? = 1", SqlSession.STRING_COLUMN, 1))
                        .containsExactly("read committed");
                assertThat(session.queryWithSessionSettings(ISOLATION_QUERY, SqlSession.STRING_COLUMN))
                        .containsExactly("read committed");
                assertThat(session.executeUpdate(
                                "INSERT INTO isolation_levels " + ISOLATION_QUERY + " WHERE ?::TEXT IS NULL",
                                (Object) null))
                        .isEqualTo(1);
            };
            for (int i = 0; i < 8; i++) {
                assertion.accept(session);
                session.runInTransaction(assertion);
            }
            assertThat(session.queryRows("SELECT name FROM isolation_levels", SqlSession.STRING_COLUMN))
                    .containsOnly("read committed");
        });
    }

    private static List<String> queryStrings(StoreFixture.Attempt attempt, String query) throws SQLException {
        return attempt.callInTransaction(session -> session.queryRows(query, SqlSession.STRING_COLUMN));
    }
}
