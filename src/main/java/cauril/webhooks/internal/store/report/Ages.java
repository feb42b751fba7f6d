package cauril.webhooks.internal.store.report;

import cauril.webhooks.internal.store.jdbc.DatabaseClock;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.stream.LongStream;

/// Computes durations until one instant of the database's clock. Zero stands for SQL `NULL` in the arguments, and
/// for no value in the results.
record Ages(SqlSession session, long nowMillis) {
    static Ages read(SqlSession session) throws SQLException {
        return new Ages(session, DatabaseClock.getEpochMillis(session));
    }

    /// Returns the time since the first of the events `seqs` was received.
    Duration getOldestEventAge(LongStream seqs) throws SQLException {
        long oldestSeq = seqs.filter(seq -> seq > 0).min().orElse(0);
        return oldestSeq == 0
                ? Duration.ZERO
                : getMaxDelay(
                        LongStream.of(session.queryLong("SELECT received FROM cauril_event WHERE seq = ?", oldestSeq)));
    }

    /// Returns the time since the earliest of `epochMillis`, or zero if it is in the future.
    Duration getMaxDelay(LongStream epochMillis) {
        return Duration.ofMillis(Math.max(
                0, nowMillis - epochMillis.filter(millis -> millis > 0).min().orElse(nowMillis)));
    }
}
