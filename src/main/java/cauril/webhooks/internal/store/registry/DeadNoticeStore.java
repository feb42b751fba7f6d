package cauril.webhooks.internal.store.registry;

import cauril.webhooks.inbox.DeadJobEvent;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/// The table `cauril_dead_notice`: one row for each `DeadJobEvent` that is not delivered yet.
public final class DeadNoticeStore {
    private static final String KEY_CONDITION = "seq = ? AND group_id = ? AND n = ? AND failures = ?";

    /// A leased row.
    ///
    /// @param leaseCount the value of the column `failures`. Each lease increments it, so it is the fencing token.
    public record Notice(long seq, int groupId, int attemptNumber, int leaseCount, DeadJobEvent event) {}

    private DeadNoticeStore() {}

    /// Inserts a notice if the job is dead and its application observes `DeadJobEvent`. Call it in the transaction
    /// that makes the job dead, after the update of `cauril_job`.
    public static void insertNotice(SqlSession session, long seq, int groupId) throws SQLException {
        session.executeUpdate("""
                INSERT INTO cauril_dead_notice (seq, group_id, n, due, failures, cause)
                SELECT j.seq, j.group_id, j.attempts, {now}, 0, j.cause
                FROM cauril_job j JOIN cauril_group g ON g.id = j.group_id
                WHERE j.seq = ? AND j.group_id = ? AND j.state = 'dead' AND g.dead_notices = TRUE AND NOT EXISTS (
                    SELECT 1 FROM cauril_dead_notice d WHERE d.seq = j.seq AND d.group_id = j.group_id AND d.n = j.attempts)
                """, seq, groupId);
    }

    /// Leases the first due notice of the groups `groupIds`, which is then not due for `leaseDuration`.
    public static Optional<Notice> leaseNextNotice(SqlSession session, Set<Integer> groupIds, Duration leaseDuration)
            throws SQLException {
        while (true) {
            Optional<Notice> next = findNextNotice(session, groupIds);
            if (next.isEmpty()) {
                return next;
            }
            Notice notice = next.get();
            int rowCount = session.executeUpdate(
                    "UPDATE cauril_dead_notice SET due = {now} + ?, failures = failures + 1 WHERE " + KEY_CONDITION,
                    leaseDuration.toMillis(),
                    notice.seq(),
                    notice.groupId(),
                    notice.attemptNumber(),
                    notice.leaseCount() - 1);
            if (rowCount == 1) {
                return next;
            }
        }
    }

    /// Makes `notice` due after `delay`, unless it has been leased again.
    public static void postponeNotice(SqlSession session, Notice notice, Duration delay) throws SQLException {
        session.executeUpdate(
                "UPDATE cauril_dead_notice SET due = {now} + ? WHERE " + KEY_CONDITION,
                delay.toMillis(),
                notice.seq(),
                notice.groupId(),
                notice.attemptNumber(),
                notice.leaseCount());
    }

    /// Returns false if `notice` has been leased again.
    public static boolean deleteNotice(SqlSession session, Notice notice) throws SQLException {
        int rowCount = session.executeUpdate(
                "DELETE FROM cauril_dead_notice WHERE " + KEY_CONDITION,
                notice.seq(),
                notice.groupId(),
                notice.attemptNumber(),
                notice.leaseCount());
        return rowCount == 1;
    }

    static void deleteNotices(SqlSession session, int groupId) throws SQLException {
        session.executeUpdate("DELETE FROM cauril_dead_notice WHERE group_id = ?", groupId);
    }

    /// Returns the notice with the `leaseCount` of its next lease.
    private static Optional<Notice> findNextNotice(SqlSession session, Set<Integer> groupIds) throws SQLException {
        return session.queryFirstRow(
                """
                SELECT d.seq, d.group_id, d.n, d.failures, e.id, e.account, e.type, g.name, COALESCE(d.cause, '')
                FROM (SELECT * FROM cauril_dead_notice WHERE group_id IN (?...) AND due <= {now} ORDER BY due, seq LIMIT 1) d
                JOIN cauril_event e ON e.seq = d.seq JOIN cauril_group g ON g.id = d.group_id""",
                row -> new Notice(
                        row.getLong(1),
                        row.getInt(2),
                        row.getInt(3),
                        row.getInt(4) + 1,
                        new DeadJobEvent(
                                TextColumnCodec.decode(row.getString(5)),
                                row.getString(6),
                                TextColumnCodec.decode(row.getString(7)),
                                row.getString(8),
                                TextColumnCodec.decode(row.getString(9)))),
                groupIds.stream().map(Integer::longValue).toList());
    }
}
