package cauril.webhooks.internal.store.command;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.Page;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.store.model.Operator;
import cauril.webhooks.internal.store.search.SqlCondition;
import cauril.webhooks.internal.text.ExternalName;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The audit log: the table `cauril_action`, and `cauril_bulk_event` for the events that a bulk command changed.
///
/// An entry commits with the change that it records. A caller that adds one must hold the [AdminLock].
public final class ActionLog {
    private static final int MAX_TARGET_LENGTH = 2000;

    private static final String SELECT_TEMPLATE = """
            SELECT a.n, a.taken, a.who, a.verified, a.kind, a.target,
                   (SELECT e.account FROM cauril_event e WHERE e.seq = a.seq),
                   (SELECT g.name FROM cauril_group g WHERE g.id = a.group_id), a.events, a.expected, a.finished
            FROM cauril_action a WHERE %s""";

    /// The values of a new entry.
    ///
    /// @param groupId [Group#NO_ID] if the command is not restricted to a group
    record Entry(Operator operator, Action.Kind kind, String target, int groupId) {}

    private ActionLog() {}

    /// Returns at most `limit` entries whose number is lower than `cursor`, newest first. Numbers have no gaps.
    public static Page<Action> findPage(SqlSession session, long cursor, int limit) throws SQLException {
        List<Action> actions = queryActions(session, SqlCondition.of("a.n < ?", cursor), limit);
        long lastNumber = actions.isEmpty() ? 0 : actions.getLast().number();
        return new Page<>(actions, lastNumber > 1 ? lastNumber : null);
    }

    /// Returns the latest `limit` commands that changed the event `seq`, oldest first.
    public static List<Action> findEventActions(SqlSession session, long seq, int limit) throws SQLException {
        List<Long> numbers = session.queryWithSessionSettings(
                "SELECT n FROM cauril_action WHERE seq = ? UNION ALL SELECT n FROM cauril_bulk_event WHERE seq = ?"
                        + " ORDER BY 1 DESC LIMIT " + limit,
                SqlSession.LONG_COLUMN,
                seq,
                seq);
        return numbers.isEmpty()
                ? List.of()
                : queryActions(session, SqlCondition.of("a.n IN (?...)", numbers), limit)
                        .reversed();
    }

    /// Returns the number of the newest entry, or 0 if there is none.
    static long getLastNumber(SqlSession session) throws SQLException {
        return session.queryLong("SELECT max(n) FROM cauril_action");
    }

    /// Records a finished command.
    ///
    /// @param seq the sequence number of the event, or null if the command is not for an event
    static void addEntry(SqlSession session, Entry entry, @Nullable Long seq) throws SQLException {
        long eventCount = seq == null ? 0 : 1;
        insertEntry(session, entry, seq, eventCount, eventCount, true);
    }

    /// Records the start of a command that works in batches, and returns the entry's number.
    static long startEntry(SqlSession session, Entry entry, long expectedCount) throws SQLException {
        return insertEntry(session, entry, null, 0, expectedCount, false);
    }

    /// Adds the events `seqs` to the entry `number`, and that entry to their history.
    static void addEvents(SqlSession session, long number, List<Long> seqs) throws SQLException {
        RowInserter.insertRows(
                session,
                "cauril_bulk_event (seq, n)",
                seqs.stream().map(seq -> SqlSession.toParameters(seq, number)).toList());
        incrementEventCount(session, number, seqs.size());
    }

    static void incrementEventCount(SqlSession session, long number, long increment) throws SQLException {
        session.executeUpdate("UPDATE cauril_action SET events = events + ? WHERE n = ?", increment, number);
    }

    static void finishEntry(SqlSession session, long number) throws SQLException {
        session.executeUpdate("UPDATE cauril_action SET finished = TRUE WHERE n = ? AND finished = FALSE", number);
    }

    /// Returns each event among `seqs` once for each of its forced replays that may have included the group
    /// `groupId`.
    static List<Long> findForcedReplays(SqlSession session, List<Long> seqs, int groupId) throws SQLException {
        return session.queryRows(
                "SELECT seq FROM cauril_action WHERE seq IN (?...) AND kind = ? AND group_id IN (0, ?)",
                SqlSession.LONG_COLUMN,
                seqs,
                Action.Kind.FORCE_REPLAY,
                groupId);
    }

    private static long insertEntry(
            SqlSession session, Entry entry, @Nullable Long seq, long eventCount, long expectedCount, boolean finished)
            throws SQLException {
        long number = getLastNumber(session) + 1;
        String target = entry.target();
        session.executeUpdate(
                "INSERT INTO cauril_action (n, taken, seq, events, expected, finished, verified, who, kind, target, group_id)"
                        + " VALUES (?, {now}, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                number,
                seq,
                eventCount,
                expectedCount,
                finished,
                entry.operator().verified(),
                TextColumnCodec.encodeTruncated(entry.operator().name()),
                entry.kind(),
                TextColumnCodec.encode(target.substring(0, Math.min(target.length(), MAX_TARGET_LENGTH))),
                entry.groupId());
        return number;
    }

    private static List<Action> queryActions(SqlSession session, SqlCondition condition, int limit)
            throws SQLException {
        return condition.queryRows(
                session,
                SELECT_TEMPLATE + " ORDER BY a.n DESC LIMIT " + limit,
                row -> new Action(
                        row.getLong(1),
                        Instant.ofEpochMilli(row.getLong(2)),
                        TextColumnCodec.decode(row.getString(3)),
                        row.getBoolean(4),
                        ExternalName.parse(Action.Kind.class, row.getString(5)),
                        TextColumnCodec.decode(row.getString(6)),
                        row.getString(7),
                        row.getString(8),
                        row.getLong(9),
                        row.getLong(10),
                        row.getBoolean(11)));
    }
}
