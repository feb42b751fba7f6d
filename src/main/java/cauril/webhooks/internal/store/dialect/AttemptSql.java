package cauril.webhooks.internal.store.dialect;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.store.model.AttemptRecord;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The SQL for `cauril_attempt` that all databases share.
public final class AttemptSql {
    /// All columns except `cause` and `error`, which are null for a successful attempt.
    static final String DONE_COLUMNS = "seq, group_id, n, started, millis, outcome, node";

    private static final String INSERT_IF_ABSENT = """
            INSERT INTO cauril_attempt (%s, cause, error)
            SELECT e.seq, ?, ?, {now} - ?, ?, ?, ?, ?, ? FROM cauril_event e
            WHERE e.seq = ?
              AND NOT EXISTS (SELECT 1 FROM cauril_attempt a WHERE a.seq = e.seq AND a.group_id = ? AND a.n = ?)""".formatted(DONE_COLUMNS);

    private AttemptSql() {}

    /// Inserts the `attempts` that are not yet recorded, in the caller's transaction.
    public static void insertAttempts(SqlSession session, List<AttemptRecord> attempts) throws SQLException {
        List<@Nullable Object[]> parameterRows = new ArrayList<>();
        for (AttemptRecord attempt : attempts) {
            parameterRows.add(SqlSession.toParameters(
                    attempt.claimHandle().groupId(),
                    attempt.getNumber(),
                    attempt.getAgeMillis(),
                    attempt.getDurationMillis(),
                    attempt.outcome(),
                    TextColumnCodec.encodeTruncated(attempt.nodeName()),
                    attempt.cause() == null ? null : TextColumnCodec.encodeTruncated(attempt.cause()),
                    attempt.error() == null ? null : TextColumnCodec.encode(attempt.error()),
                    attempt.claimHandle().seq(),
                    attempt.claimHandle().groupId(),
                    attempt.getNumber()));
        }
        session.executeBatch(INSERT_IF_ABSENT, parameterRows);
    }
}
