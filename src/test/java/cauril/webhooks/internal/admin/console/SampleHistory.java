package cauril.webhooks.internal.admin.console;

import cauril.webhooks.fixture.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/// Inserts one day of done events into PostgreSQL, with the matching throughput rows, so that the overview's chart and
/// its counts agree.
final class SampleHistory {
    private static final Duration INTERVAL = Duration.ofMinutes(15);

    /// The chart has 96 intervals. The current one is for the test's own events, and the oldest may expire during the
    /// test.
    private static final int INTERVAL_COUNT = 94;

    /// In these intervals, half of the events fail once. Their retries succeed in the following interval.
    private static final int FIRST_FAILURE_INDEX = 70;

    private static final int LAST_FAILURE_INDEX = 72;

    private SampleHistory() {}

    /// Returns the number of inserted events. `database` must have the schema and no events.
    static long insertEvents(TestDatabase database) {
        Random random = new Random(1);
        Instant now = Instant.now().truncatedTo(ChronoUnit.MINUTES);
        List<String> statements = new ArrayList<>();
        long eventCount = 0;
        long retryCount = 0;
        for (int index = 0; index < INTERVAL_COUNT; index++) {
            long startMillis =
                    now.minus(INTERVAL.multipliedBy(INTERVAL_COUNT - index)).toEpochMilli();
            long receivedCount = Math.round(22 - 20 * Math.cos(index / 22.0)) + random.nextInt(7);
            long failedCount = index >= FIRST_FAILURE_INDEX && index <= LAST_FAILURE_INDEX ? receivedCount / 2 : 0;
            retryCount += failedCount;
            long doneCount = receivedCount - failedCount + (index == LAST_FAILURE_INDEX + 1 ? retryCount : 0);
            statements.add("INSERT INTO cauril_traffic VALUES (%d, %d, %d, %d)"
                    .formatted(startMillis, receivedCount, doneCount, failedCount));
            statements.add("""
                    INSERT INTO cauril_event (object_key, received, digest, livemode, id, type)
                    SELECT n, %d, 0, TRUE, 'evt_sample_' || n, 'payment.succeeded' FROM generate_series(%d, %d) n
                    """.formatted(startMillis, eventCount + 1, eventCount + receivedCount));
            eventCount += receivedCount;
        }
        database.executeStatements(statements.toArray(String[]::new));
        return eventCount;
    }
}
