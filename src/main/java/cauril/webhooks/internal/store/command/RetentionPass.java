package cauril.webhooks.internal.store.command;

import cauril.webhooks.internal.store.jdbc.DatabaseClock;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.search.BodyStore;
import cauril.webhooks.internal.store.search.EventLoader;
import cauril.webhooks.internal.store.search.EventSequenceSearch;
import cauril.webhooks.internal.store.search.ProgressCursor;
import cauril.webhooks.internal.store.search.SeqRange;
import cauril.webhooks.internal.store.search.SqlCondition;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/// One pass that erases the bodies, related ids and error texts of finished events older than the retention
/// period. Their rows remain.
///
/// The pass first scans the events after [ProgressCursor#PRUNED], and *defers* the pending and dead ones to
/// `cauril_spared`. It then erases the deferred events that have finished.
public final class RetentionPass {
    /// The number of pending and dead jobs of the event `e`.
    private static final String UNFINISHED_JOB_COUNT =
            "(SELECT count(*) FROM cauril_job w WHERE w.seq = e.seq AND w.state IN ('pending', 'dead'))";

    private record Candidate(long seq, long receivedMillis, boolean unfinished) {}

    private final Duration retentionPeriod;
    private long lastScannedSeq;
    private long lastDeferredSeq;
    private boolean scanComplete;

    public RetentionPass(Duration retentionPeriod) {
        this.retentionPeriod = retentionPeriod;
    }

    /// Processes one batch in a short transaction. Returns false if the pass is complete.
    public boolean processBatch(SqlSession session) throws SQLException {
        if (!scanComplete) {
            scanComplete = !AdminLock.callWithLock(session, this::scanBatch);
            if (!scanComplete) {
                return true;
            }
        }
        return processDeferredBatch(session);
    }

    static void eraseEventData(SqlSession session, List<Long> seqs) throws SQLException {
        if (!seqs.isEmpty()) {
            RelatedIdIndexer.deleteEntries(session, seqs);
            session.executeUpdate("UPDATE cauril_event SET body = NULL WHERE seq IN (?...) AND body IS NOT NULL", seqs);
            session.executeUpdate(
                    "UPDATE cauril_attempt SET error = NULL WHERE seq IN (?...) AND error IS NOT NULL", seqs);
        }
    }

    /// Returns false if the next event is not older than the retention period.
    private boolean scanBatch(SqlSession session) throws SQLException {
        long nowMillis = DatabaseClock.getEpochMillis(session);
        long cursorSeq = ProgressCursor.PRUNED.getSeq(session);
        boolean startsAtCursor = lastScannedSeq <= cursorSeq;
        List<Candidate> expiredEvents =
                findCandidates(session, "e.seq > ?", Math.max(lastScannedSeq, cursorSeq)).stream()
                        .takeWhile(event -> event.receivedMillis() < nowMillis - retentionPeriod.toMillis())
                        .toList();
        if (expiredEvents.isEmpty()) {
            return false;
        }
        eraseEventData(session, selectFinishedSeqs(expiredEvents));
        lastScannedSeq = expiredEvents.getLast().seq();

        // Within MAX_COMMIT_LAG an event with a lower seq may still commit, so the cursor advances only over older
        // events.
        long commitHorizonMillis = nowMillis - EventSequenceSearch.MAX_COMMIT_LAG.toMillis();
        List<Candidate> eventsBeforeHorizon = expiredEvents.stream()
                .takeWhile(event -> startsAtCursor && event.receivedMillis() < commitHorizonMillis)
                .toList();
        if (!eventsBeforeHorizon.isEmpty()) {
            session.executeBatch(
                    "INSERT INTO cauril_spared (seq) VALUES (?)",
                    eventsBeforeHorizon.stream()
                            .filter(Candidate::unfinished)
                            .map(event -> SqlSession.toParameters(event.seq()))
                            .toList());
            ProgressCursor.PRUNED.compareAndAdvance(
                    session, cursorSeq, eventsBeforeHorizon.getLast().seq(), eventsBeforeHorizon.size());
        }
        return true;
    }

    /// Returns false if no further deferred event has finished.
    private boolean processDeferredBatch(SqlSession session) throws SQLException {
        List<Long> finishedSeqs = session.queryWithSessionSettings(
                "SELECT seq FROM cauril_spared e WHERE seq > ? AND " + UNFINISHED_JOB_COUNT + " = 0 ORDER BY seq LIMIT "
                        + EventLoader.BATCH_SIZE,
                SqlSession.LONG_COLUMN,
                lastDeferredSeq);
        if (finishedSeqs.isEmpty()) {
            return false;
        }
        lastDeferredSeq = AdminLock.callWithLock(session, _ -> {
            long cutoffMillis = DatabaseClock.getEpochMillis(session) - retentionPeriod.toMillis();
            List<Candidate> candidates = findCandidates(session, "e.seq IN (?...)", finishedSeqs);
            List<Long> erasableSeqs = selectFinishedSeqs(candidates.stream()
                    .filter(event -> event.receivedMillis() < cutoffMillis)
                    .toList());
            if (!erasableSeqs.isEmpty()) {
                eraseEventData(session, erasableSeqs);
                session.executeUpdate("DELETE FROM cauril_spared WHERE seq IN (?...)", erasableSeqs);
            }
            return candidates.getLast().seq();
        });
        return true;
    }

    /// Returns the first batch of events that match `condition`.
    private static List<Candidate> findCandidates(SqlSession session, String condition, Object parameter)
            throws SQLException {
        List<BodyStore.BodyInfo> events =
                BodyStore.findBatch(session, SqlCondition.of(condition, parameter), SeqRange.Order.OLDEST_FIRST);
        Set<Long> unfinishedSeqs = events.isEmpty()
                ? Set.of()
                : Set.copyOf(session.queryRows(
                        "SELECT e.seq FROM cauril_event e WHERE e.seq IN (?...) AND " + UNFINISHED_JOB_COUNT + " > 0",
                        SqlSession.LONG_COLUMN,
                        BodyStore.getSeqs(events)));
        return events.stream()
                .map(event -> new Candidate(event.seq(), event.receivedMillis(), unfinishedSeqs.contains(event.seq())))
                .toList();
    }

    private static List<Long> selectFinishedSeqs(List<Candidate> events) {
        return events.stream()
                .filter(event -> !event.unfinished())
                .map(Candidate::seq)
                .toList();
    }
}
