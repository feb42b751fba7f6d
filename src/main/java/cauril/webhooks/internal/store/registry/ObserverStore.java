package cauril.webhooks.internal.store.registry;

import static java.util.stream.Collectors.joining;

import cauril.webhooks.internal.routing.ObserverHistory.Assignment;
import cauril.webhooks.internal.routing.Registration;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The tables `cauril_observer` and `cauril_registration`.
final class ObserverStore {
    private ObserverStore() {}

    static List<Assignment> readAssignments(SqlSession session) throws SQLException {
        return session.queryRows(
                "SELECT generation, application, name, group_id FROM cauril_observer ORDER BY generation, n",
                row -> new Assignment(row.getInt(1), row.getString(2), row.getString(3), row.getInt(4)));
    }

    /// Inserts the new assignments. The column `n` numbers the rows, which are never deleted.
    static void writeAssignments(SqlSession session, List<Assignment> previous, List<Assignment> next)
            throws SQLException {
        Set<Assignment> stored = Set.copyOf(previous);
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (Assignment assignment : next) {
            if (!stored.contains(assignment)) {
                rows.add(SqlSession.toParameters(
                        assignment.generation(),
                        previous.size() + rows.size(),
                        assignment.application(),
                        assignment.observerName(),
                        assignment.groupId()));
            }
        }
        session.executeBatch(
                "INSERT INTO cauril_observer (generation, n, application, name, group_id) VALUES (?, ?, ?, ?, ?)",
                rows);
    }

    static List<Registration> readRegistrations(SqlSession session) throws SQLException {
        return session.queryRows(
                """
                SELECT node, generation, application, observers, runs_jobs, dead_notices
                FROM cauril_registration ORDER BY generation""",
                row -> new Registration(
                        row.getLong(1),
                        row.getInt(2),
                        row.getString(3),
                        row.getString(4)
                                .lines()
                                .map(ObserverStore::parseObserver)
                                .toList(),
                        row.getBoolean(5),
                        row.getBoolean(6)));
    }

    static void writeRegistrations(SqlSession session, List<Registration> previous, List<Registration> next)
            throws SQLException {
        for (Registration registration : previous) {
            if (!next.contains(registration)) {
                session.executeUpdate("DELETE FROM cauril_registration WHERE node = ?", registration.nodeId());
            }
        }
        for (Registration registration : next) {
            if (!previous.contains(registration)) {
                session.executeUpdate(
                        """
                        INSERT INTO cauril_registration (node, generation, application, observers, runs_jobs, dead_notices)
                        VALUES (?, ?, ?, ?, ?, ?)""",
                        registration.nodeId(),
                        registration.generation(),
                        registration.application(),
                        registration.observers().stream()
                                .map(ObserverStore::formatObserver)
                                .collect(joining("\n")),
                        registration.runsJobs(),
                        registration.observesDeadJobs());
            }
        }
    }

    /// Returns one line of `cauril_registration.observers`: `GROUP_ID TYPE_BITS NAME`.
    private static String formatObserver(Registration.Observer observer) {
        return observer.groupId() + " " + GroupStore.toBits(observer.typeCodes()) + " " + observer.name();
    }

    private static Registration.Observer parseObserver(String line) {
        String[] fields = line.split(" ", 3);
        return new Registration.Observer(
                fields[2], Integer.parseInt(fields[0]), GroupStore.toTypeCodes(Long.parseLong(fields[1])));
    }
}
