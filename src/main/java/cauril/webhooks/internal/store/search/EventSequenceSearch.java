package cauril.webhooks.internal.store.search;

import cauril.webhooks.internal.store.jdbc.DatabaseClock;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// Converts a receipt time to a sequence number. `seq` is almost ordered by receipt time, so a binary search on the
/// primary key replaces an index on `received`.
public final class EventSequenceSearch {
    /// The maximum time from the receipt of an event to its commit. The database ends such a transaction much
    /// earlier.
    public static final Duration MAX_COMMIT_LAG = Duration.ofSeconds(30);

    private static final long MAX_EPOCH_SECONDS = 1L << 40;

    private record EventPosition(long seq, long receivedMillis) {}

    private EventSequenceSearch() {}

    /// Returns the highest `seq`, or 0 if no event is stored.
    public static long getLastSeq(SqlSession session) throws SQLException {
        return session.queryLong("SELECT max(seq) FROM cauril_event");
    }

    /// Returns a range that contains all events received from `since` to `until`. Null means unbounded.
    public static SeqRange findRange(SqlSession session, @Nullable Instant since, @Nullable Instant until)
            throws SQLException {
        long marginMillis = MAX_COMMIT_LAG.toMillis();
        long afterSeq = since == null ? 0 : findLastSeqBefore(session, toEpochMillis(since) - marginMillis, 0);
        SeqRange range = SeqRange.ALL.keepAfter(afterSeq);
        return until == null
                ? range
                : range.keepBefore(findLastSeqBefore(session, toEpochMillis(until) + marginMillis, afterSeq) + 1);
    }

    /// Converts a bound of a query. It is clamped, so that `Instant.MIN` and `Instant.MAX` do not overflow.
    static long toEpochMillis(Instant instant) {
        long seconds = Math.clamp(instant.getEpochSecond(), -MAX_EPOCH_SECONDS, MAX_EPOCH_SECONDS);
        return Instant.ofEpochSecond(seconds, instant.getNano()).toEpochMilli();
    }

    /// Returns the receipt time before which every event has either committed or rolled back.
    public static long getCommitHorizonMillis(SqlSession session) throws SQLException {
        return DatabaseClock.getEpochMillis(session) - MAX_COMMIT_LAG.toMillis();
    }

    /// Returns the `seq` of the last event received before `epochMillis`, or `minSeq` if that is higher.
    public static long findLastSeqBefore(SqlSession session, long epochMillis, long minSeq) throws SQLException {
        long low = minSeq;
        long high = getLastSeq(session);
        // The first probe is the last event, which ends the search in the common case that no event is recent.
        for (long probe = high; low < high; probe = high - (high - low) / 2) {
            EventPosition position = session.queryRows(
                            "SELECT seq, received FROM cauril_event WHERE seq >= ? ORDER BY seq LIMIT 1",
                            row -> new EventPosition(row.getLong(1), row.getLong(2)),
                            probe)
                    .getFirst();
            if (position.receivedMillis() < epochMillis) {
                low = position.seq();
            } else {
                high = probe - 1;
            }
        }
        return low;
    }
}
