package cauril.webhooks.internal.store.queue;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.model.IncomingEvent;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/// Gives each test a node on a new database of the type that `-Ddb` selects. A statement that blocks on an
/// attempt's lock fails the test by exceeding the timeout.
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class QueueStoreTestBase {
    final TestDatabase testDatabase = DatabaseType.getSelected().createDatabase();
    final StoreFixture node = new StoreFixture(testDatabase);

    long countJobs() {
        return testDatabase.queryLong("SELECT count(*) FROM cauril_job");
    }

    /// Returns one text for each job: its event's id, its group, its state, and `due` if it is scheduled.
    List<String> describeJobs() {
        return testDatabase.queryRows(
                "SELECT e.id, w.group_id, w.state, w.due FROM cauril_job w JOIN cauril_event e ON e.seq = w.seq ORDER BY 1, 2",
                row -> row.getString(1) + " " + row.getInt(2) + " " + row.getString(3)
                        + (row.getObject(4) == null ? "" : " due"));
    }

    /// Creates or replaces a group that observes `types`, and increments the generation.
    void setGroup(int groupId, int afterId, String... types) {
        long typeCodes =
                Stream.of(types).mapToLong(type -> 1L << TypeCodes.toCode(type)).sum();
        testDatabase.executeStatements(
                "DELETE FROM cauril_group WHERE id = " + groupId,
                """
                INSERT INTO cauril_group (id, name, application, after_id, transactional, batch_size, type_codes, deleted)
                VALUES (%1$s, 'group-%1$s', 'default', %2$s, TRUE, 1, %3$s, FALSE)""".formatted(groupId, afterId, typeCodes),
                "UPDATE cauril_registry SET generation = generation + 1");
    }

    static IncomingEvent toSkipped(IncomingEvent event) {
        return new IncomingEvent(event.getEnvelope(), event.getBody(), true, Account.DEFAULT_NAME, null);
    }

    @AfterEach
    void closeDatabase() throws SQLException {
        node.close();
        testDatabase.closeFiles();
    }
}
