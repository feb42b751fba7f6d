package cauril.webhooks.internal.store.report;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.Attempt;
import cauril.webhooks.inbox.Conflict;
import cauril.webhooks.inbox.EventDetails;
import cauril.webhooks.internal.store.command.ActionLog;
import cauril.webhooks.internal.store.command.Versions;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.store.search.ClusterState;
import cauril.webhooks.internal.store.search.EventLoader;
import cauril.webhooks.internal.store.search.EventRow;
import cauril.webhooks.internal.store.search.EventSummaries;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.stream.Collectors;

/// Reads one event with its attempts, conflicts and actions.
public final class EventDetailsQuery {
    /// Limits memory use: an error text may be long, and outages can add any number of attempts.
    private static final int MAX_ROWS = 200;

    private EventDetailsQuery() {}

    /// Returns the event `seq`, which must exist.
    public static EventDetails getDetails(SqlSession session, long seq) throws SQLException {
        // The actions are read first. If a command commits during this call, the version is outdated, not the state.
        List<Action> actions = ActionLog.findEventActions(session, seq, MAX_ROWS);
        EventRow event = EventLoader.loadEvent(session, seq);
        ClusterState cluster = ClusterState.read(session);
        return new EventDetails(
                EventSummaries.createSummaries(session, cluster, List.of(event)).getFirst(),
                queryAttempts(session, cluster, seq),
                queryConflicts(session, seq),
                actions,
                Versions.computeEventVersion(event, actions));
    }

    /// Orders each job's attempts by number, because their start times are only approximate.
    private static List<Attempt> queryAttempts(SqlSession session, ClusterState cluster, long seq) throws SQLException {
        List<Attempt> attempts = session.queryWithSessionSettings(
                "SELECT group_id, n, outcome, started, millis, node, cause, error FROM cauril_attempt WHERE seq = ?"
                        + " ORDER BY started DESC, n DESC LIMIT " + MAX_ROWS,
                row -> new Attempt(
                        cluster.getGroupName(row.getInt(1)),
                        row.getInt(2),
                        row.getString(3),
                        Instant.ofEpochMilli(row.getLong(4)),
                        Duration.ofMillis(row.getLong(5)),
                        TextColumnCodec.decode(row.getString(6)),
                        TextColumnCodec.decodeNullable(row.getString(7)),
                        TextColumnCodec.decodeNullable(row.getString(8))),
                seq);
        Map<String, PriorityQueue<Attempt>> attemptsByGroup = attempts.stream()
                .collect(Collectors.groupingBy(
                        Attempt::group,
                        Collectors.toCollection(() -> new PriorityQueue<>(Comparator.comparingInt(Attempt::number)))));
        return attempts.reversed().stream()
                .map(attempt -> Objects.requireNonNull(attemptsByGroup.get(attempt.group()))
                        .remove())
                .toList();
    }

    private static List<Conflict> queryConflicts(SqlSession session, long seq) throws SQLException {
        return session.queryRows(
                        "SELECT digest, copies, last_seen FROM cauril_conflict WHERE seq = ? ORDER BY last_seen DESC LIMIT "
                                + MAX_ROWS,
                        row -> new Conflict(
                                HexFormat.of().toHexDigits(row.getLong(1)),
                                row.getLong(2),
                                Instant.ofEpochMilli(row.getLong(3))),
                        seq)
                .reversed();
    }
}
