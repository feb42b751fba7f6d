package cauril.webhooks.internal.store.report;

import cauril.webhooks.internal.store.command.AdminLock;
import cauril.webhooks.internal.store.jdbc.DatabaseClock;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// The numbers of received events, done events and failed attempts in a time interval. `cauril_traffic` stores them per
/// minute for 8 days.
public record ThroughputCounts(long received, long done, long failed) {
    public static final ThroughputCounts ZERO = new ThroughputCounts(0, 0, 0);

    private static final long MILLIS_PER_MINUTE = Duration.ofMinutes(1).toMillis();
    private static final long RETENTION_MILLIS = Duration.ofDays(8).toMillis();

    public ThroughputCounts minus(ThroughputCounts other) {
        return new ThroughputCounts(received - other.received, done - other.done, failed - other.failed);
    }

    public boolean isZero() {
        return equals(ZERO);
    }

    /// Adds these counts to the row of the current minute. The first call in a minute also deletes the expired rows.
    public void addToCurrentMinute(SqlSession session) throws SQLException {
        long minuteStartMillis = DatabaseClock.getEpochMillis(session) / MILLIS_PER_MINUTE * MILLIS_PER_MINUTE;
        if (addToExistingRow(session, minuteStartMillis)) {
            return;
        }
        AdminLock.runWithLock(session, _ -> {
            session.executeUpdate("DELETE FROM cauril_traffic WHERE started < ?", minuteStartMillis - RETENTION_MILLIS);
            // Another node may have inserted the row before this one acquired the lock.
            if (!addToExistingRow(session, minuteStartMillis)) {
                session.executeUpdate(
                        "INSERT INTO cauril_traffic VALUES (?, ?, ?, ?)", minuteStartMillis, received, done, failed);
            }
        });
    }

    /// Returns the counts of the last `intervalCount` intervals, including the current one, sorted by start time.
    public static Map<Instant, ThroughputCounts> queryRecentIntervals(
            SqlSession session, Duration interval, int intervalCount) throws SQLException {
        long intervalMillis = interval.toMillis();
        long firstStartMillis =
                (DatabaseClock.getEpochMillis(session) / intervalMillis - intervalCount + 1) * intervalMillis;
        Map<Instant, ThroughputCounts> series = new TreeMap<>();
        for (int i = 0; i < intervalCount; i++) {
            series.put(Instant.ofEpochMilli(firstStartMillis + i * intervalMillis), ZERO);
        }
        String query = """
                SELECT interval_start, sum(received), sum(done), sum(failed)
                FROM (SELECT started - mod(started, %s) AS interval_start, received, done, failed
                      FROM cauril_traffic WHERE started >= ?) t
                GROUP BY interval_start""".formatted(intervalMillis);
        List<Map.Entry<Instant, ThroughputCounts>> rows = session.queryRows(
                query,
                row -> Map.entry(
                        Instant.ofEpochMilli(row.getLong(1)),
                        new ThroughputCounts(row.getLong(2), row.getLong(3), row.getLong(4))),
                firstStartMillis);
        rows.forEach(row -> series.put(row.getKey(), row.getValue()));
        return series;
    }

    private boolean addToExistingRow(SqlSession session, long minuteStartMillis) throws SQLException {
        int updatedRowCount = session.executeUpdate(
                "UPDATE cauril_traffic SET received = received + ?, done = done + ?, failed = failed + ? WHERE started = ?",
                received,
                done,
                failed,
                minuteStartMillis);
        return updatedRowCount > 0;
    }
}
