package cauril.webhooks.internal.store.connection;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cauril.webhooks.fixture.DatabaseType;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/// The tables are too large for PostgreSQL's blocking index build. The system properties `migration.events` and
/// `migration.jobs` set the number of stored events, and how many of them are not done.
@EnabledIfSystemProperty(named = "db", matches = "postgresql|pgbouncer|mariadb")
class OnlineMigrationStoreTest extends MigrationTestBase {
    private static final Logger LOGGER = Logger.getLogger(OnlineMigrationStoreTest.class.getName());
    private static final int EVENT_COUNT = Integer.getInteger("migration.events", 3000);
    private static final int JOB_COUNT = Integer.getInteger("migration.jobs", 100);
    private static final int NEW_NODE_COUNT = 3;

    @BeforeEach
    void insertEvents() throws SQLException {
        boolean isPostgres = testDatabase.type() == DatabaseType.POSTGRESQL;
        oldNode.session.executeStatement("""
                INSERT INTO cauril_event (id, type, object_id, object_key, livemode, created, digest, received, body)
                SELECT concat('evt_', md5(concat(seq))), 'payment.succeeded', concat('pay_', seq), seq, TRUE, seq, 0, seq, '%s'
                FROM %s""".formatted(
                "x".repeat(400), (isPostgres ? "generate_series(1, %d) seq" : "seq_1_to_%d").formatted(EVENT_COUNT)));
        oldNode.session.executeStatement("""
                INSERT INTO cauril_attempt (seq, started, millis, n, outcome, node)
                SELECT seq, received, 1, 1, 'done', 'node' FROM cauril_event""");
        oldNode.session.executeStatement("""
                INSERT INTO cauril_work (seq, object_key, place, state, due)
                SELECT seq, object_key, created, 'pending', received FROM cauril_event ORDER BY seq DESC LIMIT\s""" + JOB_COUNT);
    }

    @Test
    void everyEventThatOldNodeAcknowledgesDuringMigrationHasJob() throws InterruptedException {
        long startNanos = System.nanoTime();
        CompletableFuture<Void> newNodes = CompletableFuture.allOf(
                Stream.generate(this::startMigration).limit(NEW_NODE_COUNT).toArray(CompletableFuture<?>[]::new));
        int acknowledgedCount = 0;
        long longestInsertNanos = 0;
        long lastAcknowledgementNanos = startNanos;
        long migratedNanos = 0;
        while (!newNodes.isDone()) {
            long insertStartNanos = System.nanoTime();
            if (tryStoreEvent("concurrent_" + acknowledgedCount)) {
                acknowledgedCount++;
                lastAcknowledgementNanos = System.nanoTime();
            } else if (migratedNanos == 0 && isMigrated()) {
                migratedNanos = System.nanoTime();
            }
            longestInsertNanos = Math.max(longestInsertNanos, System.nanoTime() - insertStartNanos);
            Thread.sleep(5);
        }
        newNodes.join();
        long endNanos = migratedNanos == 0 ? System.nanoTime() : migratedNanos;

        LOGGER.info(
                "Migrated %d events and %d jobs in %s. Concurrent inserts: %d, longest: %s. No node stored events for %s."
                        .formatted(
                                EVENT_COUNT,
                                JOB_COUNT,
                                Duration.ofNanos(endNanos - startNanos),
                                acknowledgedCount,
                                Duration.ofNanos(longestInsertNanos),
                                Duration.ofNanos(endNanos - lastAcknowledgementNanos)));
        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_event"))
                .isEqualTo(EVENT_COUNT + acknowledgedCount);
        assertThat(testDatabase.queryLong("""
                SELECT count(*) FROM cauril_job j JOIN cauril_event e ON e.seq = j.seq
                WHERE e.routed = ',1@1,' AND j.type_code = 4 AND j.node = 0""")).isEqualTo(JOB_COUNT + acknowledgedCount);
    }

    @Test
    void replacesInvalidIndexesOfFailedBuilds() throws SQLException {
        assumeTrue(testDatabase.type() == DatabaseType.POSTGRESQL, "Only PostgreSQL keeps the index of a failed build");
        for (String index :
                new String[] {"cauril_event_id ON cauril_event (type)", "cauril_attempt_key ON cauril_attempt (n)"}) {
            assertThatThrownBy(() -> oldNode.session.executeStatement("CREATE UNIQUE INDEX CONCURRENTLY " + index))
                    .hasMessageContaining("could not create unique index");
        }

        startMigration().join();

        assertThat(queryAsText("""
                SELECT pg_get_constraintdef(oid) FROM pg_constraint
                WHERE conrelid IN ('cauril_event'::regclass, 'cauril_attempt'::regclass) AND contype IN ('p', 'u')"""))
                .containsExactlyInAnyOrder(
                        "PRIMARY KEY (seq)", "UNIQUE (id, account)", "PRIMARY KEY (seq, group_id, n)");
    }

    @Test
    void indexBuildOutlastsStatementTimeout() throws SQLException {
        assumeTrue(testDatabase.type() == DatabaseType.POSTGRESQL, "An open snapshot delays only PostgreSQL's build");
        oldNode.session.getConnection().setAutoCommit(false);
        oldNode.session.executeStatement("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1");
        // The open transaction has PgBouncer's only server connection, so all others get the new setting.
        testDatabase
                .asSuperuser()
                .executeStatements("ALTER USER " + testDatabase.user() + " SET statement_timeout = 500");

        CompletableFuture<Void> migration = startMigration();
        awaitWithTimeout("a build that has exceeded statement_timeout")
                .until(() -> testDatabase.asSuperuser().queryLong("""
                        SELECT count(*) FROM pg_stat_activity
                        WHERE datname = current_database() AND wait_event = 'virtualxid'
                          AND query_start < now() - INTERVAL '700 ms'""") > 0);
        oldNode.session.getConnection().commit();
        migration.join();

        assertThat(isMigrated()).isTrue();
    }

    private boolean tryStoreEvent(String id) {
        try {
            oldNode.storeEvent(id, "payment.succeeded");
            return true;
        } catch (SQLException e) {
            assertThat(e.getMessage()).containsPattern("cauril_work.* exist");
            return false;
        }
    }

    private boolean isMigrated() {
        return testDatabase.asSuperuser().queryLong("SELECT max(version) FROM cauril_schema") == SchemaMigrator.VERSION;
    }
}
