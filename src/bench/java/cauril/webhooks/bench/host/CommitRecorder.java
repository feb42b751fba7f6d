package cauril.webhooks.bench.host;

import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import java.time.Instant;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/// Records the number and times of commits in the server's memory, so that monitoring a run does not query the
/// database.
public record CommitRecorder(String eventId) implements Synchronization {
    private static final AtomicLong COMMIT_COUNT = new AtomicLong();
    private static final AtomicLong LAST_COMMIT_MICROS = new AtomicLong();

    /// One line per commit, with the event id and the time. Null while not recording.
    private static volatile Queue<String> recordedLines;

    /// Returns the wall-clock time, which is comparable between the server process and the load generator process.
    public static long getEpochMicros() {
        Instant now = Instant.now();
        return now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
    }

    @Override
    public void beforeCompletion() {}

    @Override
    public void afterCompletion(int status) {
        if (status == Status.STATUS_COMMITTED) {
            long nowMicros = getEpochMicros();
            Queue<String> lines = recordedLines;
            if (lines != null) {
                lines.add(eventId + " " + nowMicros);
            }
            LAST_COMMIT_MICROS.accumulateAndGet(nowMicros, Math::max);
            COMMIT_COUNT.incrementAndGet();
        }
    }

    static String formatCountAndLastTime() {
        return COMMIT_COUNT.get() + " " + LAST_COMMIT_MICROS.get();
    }

    static void resetCount() {
        COMMIT_COUNT.set(0);
    }

    static void startRecording() {
        recordedLines = new ConcurrentLinkedQueue<>();
    }

    static String stopRecording() {
        String recording = String.join("\n", recordedLines);
        recordedLines = null;
        return recording;
    }
}
