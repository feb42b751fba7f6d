package cauril.webhooks.internal.store.command;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlFunction;
import java.sql.SQLException;

/// A cluster-wide mutex for admin commands and retention, implemented as the lock of one row in `cauril_bookmark`.
///
/// Without it, a replay and an erasure could both pass their checks and leave a pending event without a body.
public final class AdminLock {
    private AdminLock() {}

    /// Runs `action` in a transaction that holds the lock.
    public static <T> T callWithLock(SqlSession session, SqlFunction<T> action) throws SQLException {
        return session.callInTransaction(_ -> {
            session.executeUpdate("UPDATE cauril_bookmark SET total = total + 1 WHERE name = 'turn'");
            return action.apply(session);
        });
    }

    /// Like [#callWithLock], for an `action` without a result.
    public static void runWithLock(SqlSession session, SqlConsumer action) throws SQLException {
        callWithLock(session, action.toFunction());
    }
}
