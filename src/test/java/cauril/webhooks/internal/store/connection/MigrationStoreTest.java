package cauril.webhooks.internal.store.connection;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.internal.config.SchemaPolicy;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.connection.MigrationScript.Statement;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.queue.Inbox.InsertResult;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

@DisabledIfSystemProperty(named = "db", matches = "mysql", disabledReason = "MySQL has no schema version 1")
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MigrationStoreTest extends MigrationTestBase {
    private static final String ROWS_PATH = "cauril/webhooks/internal/store/connection/version-1-rows.sql";
    private static final Pattern BODY_LITERAL = Pattern.compile("'(\\{.*\\})'");
    private static final long RUNNING_SEQ = 9;

    /// The columns that the migration must not change. `%s` is the table of the jobs.
    private static final List<String> UNCHANGED_DATA_QUERIES = List.of(
            "SELECT seq, id, type, object_id, object_key, created, received, digest, livemode, octet_length(body)"
                    + " FROM cauril_event",
            "SELECT seq, object_key, place, due, attempts, failures, crashes, state, cause FROM %s",
            "SELECT seq, n, started, millis, outcome, node, cause, error FROM cauril_attempt",
            "SELECT n, taken, seq, events, verified, who, kind, target FROM cauril_action",
            "SELECT * FROM cauril_conflict",
            "SELECT * FROM cauril_traffic");

    @Test
    void keepsEventsInEveryStateAndReleasesClaims() throws SQLException {
        insertVersion1Rows();
        List<String> expectedData = queryUnchangedData("cauril_work");
        IncomingEvent doneEvent = readEvent("evt_done");
        IncomingEvent runningEvent = readEvent("evt_running");

        migrateSchema();

        assertThat(queryUnchangedData("cauril_job")).isEqualTo(expectedData);
        assertThat(queryAsText("""
                SELECT e.id, e.account, e.routed, j.state, j.group_id, j.node, j.token
                FROM cauril_event e LEFT JOIN cauril_job j ON j.seq = e.seq ORDER BY e.seq"""))
                .containsExactly(
                        "evt_done default ,1@0, null null null null",
                        "evt_skipped default ,1@1, skipped 1 0 0",
                        "evt_dead default ,1@1, dead 1 0 0",
                        "evt_dismissed default ,1@1, dismissed 1 0 0",
                        "evt_erased default ,1@0, null null null null",
                        "evt_failing default ,1@1, pending 1 0 0",
                        "evt_paused default ,1@1, pending 1 0 0",
                        "evt_running default ,1@1, pending 1 0 0",
                        "evt_queued default ,1@1, pending 1 0 0");
        assertThat(queryAsText("SELECT DISTINCT group_id FROM cauril_attempt")).containsExactly("1");
        assertThat(queryAsText("SELECT type, group_id FROM cauril_pause")).containsExactly("subscription.created 0");
        assertThat(queryAsText("SELECT id FROM cauril_node")).isEmpty();

        // The due times of the recorded rows must not depend on the current date.
        testDatabase.executeStatements("UPDATE cauril_job SET due = 1 WHERE seq >= " + RUNNING_SEQ);
        try (StoreFixture node = new StoreFixture(testDatabase)) {
            assertThat(node.storeEvents(doneEvent, StoreFixture.createPaymentEvent("evt_new", "obj_new", 1)))
                    .containsExactly(InsertResult.DUPLICATE, InsertResult.NEW);
            for (long expectedSeq : List.of(RUNNING_SEQ, RUNNING_SEQ + 1)) {
                ClaimedJob job = node.claimJobs(runningEvent).getFirst();
                assertThat(job.getClaimHandle().seq()).isEqualTo(expectedSeq);
                node.completeJob(job);
            }
        }
    }

    /// Each run starts at the first statement, and is interrupted one statement later than the previous run.
    @Test
    void continuesAfterInterruptionAtEachStatementWhileOldNodeRuns() throws SQLException {
        List<String> expectedJobs = new ArrayList<>();
        for (int typeCode = 0; typeCode < TypeCodes.COUNT; typeCode++) {
            oldNode.storeEvent("type_" + typeCode, TypeCodes.findType(typeCode).orElse("payout.paid"));
            expectedJobs.add("type_" + typeCode + " ,1@1, 0 " + typeCode);
        }
        List<Statement> statements = readMigrationStatements();
        boolean isTableRenamed = false;

        for (int statementCount = 1; statementCount < statements.size(); statementCount++) {
            executeStatements(statements.subList(0, statementCount));
            isTableRenamed |= statements.get(statementCount - 1).sql().contains("TO cauril_job");
            String id = "after_" + statementCount;
            if (isTableRenamed) {
                assertThatThrownBy(() -> oldNode.storeEvent(id, "payment.created"))
                        .isInstanceOf(SQLException.class);
            } else {
                oldNode.storeEvent(id, "payment.created");
                expectedJobs.add(id + " ,1@1, 0 1");
            }
        }
        migrateSchema();

        assertThat(queryAsText("""
                SELECT e.id, e.routed, j.node, j.type_code
                FROM cauril_event e LEFT JOIN cauril_job j ON j.seq = e.seq ORDER BY e.seq""")).isEqualTo(expectedJobs);
        assertThatThrownBy(() -> oldNode.storeEvent("late", "payment.created")).isInstanceOf(SQLException.class);
        insertEventForAccount("type_1", "mx");
        assertThatThrownBy(() -> insertEventForAccount("type_2", "default"))
                .hasMessageFindingMatch("(?i)cauril_event_id");
        assertThatThrownBy(() -> {
                    oldNode.beginAttempt(1);
                    oldNode.commitAttempt(1);
                })
                .isInstanceOf(SQLException.class);
    }

    @Test
    void repeatingCompletedFileChangesNoRow() throws SQLException {
        oldNode.storeEvent("evt", "payment.created");
        migrateSchema();
        testDatabase.executeStatements(
                "UPDATE cauril_job SET node = 5, token = 6",
                "UPDATE cauril_event SET routed = ',1@4,'",
                "INSERT INTO cauril_node (id, heartbeat, name) VALUES (5, 0, 'new')");

        executeStatements(readMigrationStatements());

        assertThat(queryAsText("""
                SELECT e.routed, j.token, n.name
                FROM cauril_event e JOIN cauril_job j ON j.seq = e.seq JOIN cauril_node n ON n.id = j.node""")).containsExactly(",1@4, 6 new");
    }

    @Test
    void waitsForRunningAttemptWithoutBlockingInserts() throws SQLException {
        assumeTrue(testDatabase.type() != DatabaseType.HSQLDB, "HSQLDB supports only one node");
        oldNode.storeEvent("running", "payment.created");
        try (Version1Node worker = new Version1Node(testDatabase)) {
            worker.beginAttempt(1);
            CompletableFuture<Void> migration = startMigration();
            awaitTableLockWait();

            oldNode.storeEvent("concurrent", "payment.created");

            assertThat(migration).isNotDone();
            worker.commitAttempt(1);
            migration.join();
        }

        assertThat(queryAsText(
                        "SELECT e.id, e.routed, j.state FROM cauril_event e LEFT JOIN cauril_job j ON j.seq = e.seq"))
                .containsExactlyInAnyOrder("running ,1@0, null", "concurrent ,1@1, pending");
    }

    @Test
    void restrictedUserGetsItsPrivilegesOnNewTablesAfterSuperuserRunsFile() throws SQLException {
        assumeTrue(testDatabase.type() == DatabaseType.POSTGRESQL, "Only PostgreSQL's file copies privileges");
        String user = testDatabase.user() + "_app";
        testDatabase
                .asSuperuser()
                .executeStatements(
                        "CREATE USER " + user + " PASSWORD '" + testDatabase.password() + "'",
                        "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO " + user);
        TestDatabase restrictedDatabase = testDatabase.asUser(user, testDatabase.password());

        testDatabase.asSuperuser().executeSchemaFile("002.sql");

        new Database(restrictedDatabase.createDataSource()).initialize(SchemaPolicy.VALIDATE);
        String query = """
                SELECT DISTINCT has_table_privilege(tablename, 'DELETE'), has_table_privilege(tablename, 'TRUNCATE')
                FROM pg_tables WHERE schemaname = 'public'""";
        assertThat(restrictedDatabase.queryRows(query, row -> row.getBoolean(1) && !row.getBoolean(2)))
                .containsExactly(true);
        assertThat(queryAsText(query)).as("privileges of the owner").containsExactly("true true");
    }

    /// The file is repeated after each lock timeout. A rebuild gives a table or an index a new id.
    @Test
    void clientRunsFileAndSecondRunRebuildsNoIndex() throws SQLException {
        assumeTrue(testDatabase.type() == DatabaseType.MARIADB, "Only MariaDB's file repeats its key changes");
        String query = """
                SELECT i.index_id FROM information_schema.innodb_sys_indexes i
                JOIN information_schema.innodb_sys_tables t ON t.table_id = i.table_id
                WHERE t.name LIKE concat(database(), '/%') ORDER BY 1""";
        testDatabase.executeSchemaFile("002.sql");
        new Database(testDatabase.createDataSource()).initialize(SchemaPolicy.VALIDATE);
        List<Long> indexIds = testDatabase.asSuperuser().queryRows(query, row -> row.getLong(1));

        testDatabase.executeSchemaFile("002.sql");

        assertThat(testDatabase.asSuperuser().queryRows(query, row -> row.getLong(1)))
                .isNotEmpty()
                .isEqualTo(indexIds);
    }

    private void insertVersion1Rows() throws SQLException {
        for (Statement statement : new MigrationScript(ROWS_PATH, 1).readStatements()) {
            oldNode.session.executeStatement(
                    testDatabase.type() == DatabaseType.HSQLDB ? convertBodiesToHex(statement.sql()) : statement.sql());
        }
        if (testDatabase.type() == DatabaseType.POSTGRESQL) {
            oldNode.session.executeStatement("SELECT setval('cauril_event_seq_seq', max(seq)) FROM cauril_event");
        }
    }

    private static String convertBodiesToHex(String sql) {
        return BODY_LITERAL
                .matcher(sql)
                .replaceAll(
                        body -> "X'" + HexFormat.of().formatHex(body.group(1).getBytes(UTF_8)) + "'");
    }

    private IncomingEvent readEvent(String id) {
        return StoreFixture.createIncomingEvent(testDatabase
                .queryRows("SELECT body FROM cauril_event WHERE id = ?", row -> new String(row.getBytes(1), UTF_8), id)
                .getFirst());
    }

    private List<String> queryUnchangedData(String jobTable) {
        return UNCHANGED_DATA_QUERIES.stream()
                .flatMap(query -> queryAsText(query.formatted(jobTable) + " ORDER BY 1").stream())
                .toList();
    }

    private List<Statement> readMigrationStatements() {
        return MigrationScript.of(testDatabase.type().toLowerCaseName(), 2).readStatements();
    }

    private void executeStatements(List<Statement> statements) throws SQLException {
        for (Statement statement : statements) {
            statement.execute(oldNode.session);
        }
    }

    private void insertEventForAccount(String id, String account) throws SQLException {
        oldNode.session.executeStatement("""
                    INSERT INTO cauril_event (id, account, type, object_key, livemode, digest, received)
                    VALUES ('%s', '%s', 'payment.created', 0, TRUE, 0, 0)""".formatted(id, account));
    }

    private void awaitTableLockWait() {
        String query = testDatabase.type() == DatabaseType.POSTGRESQL
                ? "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'cauril_work'::regclass"
                : "SELECT count(*) FROM information_schema.processlist WHERE state = 'Waiting for table metadata lock'";
        awaitWithTimeout("a table lock wait")
                .pollInterval(Duration.ofMillis(10))
                .until(() -> oldNode.session.queryLong(query) > 0);
    }
}
