package cauril.webhooks.internal.dispatch;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.connection.DatabaseUnavailableException;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.store.queue.JobQueue;
import cauril.webhooks.internal.telemetry.MetricsListener;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.time.Timing;
import cauril.webhooks.internal.worker.AttemptFailure;
import cauril.webhooks.internal.worker.AttemptResult;
import cauril.webhooks.internal.worker.JobSource;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Writes the results of attempts in batches. Each entry stays queued until the database has accepted it.
///
/// Entries may be added from any thread. Only the scheduler thread calls the other methods.
public final class AttemptResultWriter {
    private static final int BATCH_SIZE = 500;
    private static final Duration DONE_WRITE_INTERVAL = Duration.ofMillis(100);

    /// Log keys must be bounded, so causes are hashed. Most causes still get their own key.
    private static final int CAUSE_BUCKET_COUNT = 16;

    private final RateLimitedLogger log = new RateLimitedLogger(AttemptResultWriter.class);
    private final Queue<AttemptRecord> doneAttempts = new LinkedBlockingQueue<>();
    private final Queue<PendingRelease> pendingReleases = new ConcurrentLinkedQueue<>();

    /// The releases that found their row locked by another transaction.
    private final List<PendingRelease> lockedReleases = new ArrayList<>();

    private final SchedulerStore store;
    private final LocalGroups localGroups;
    private final OutageDetector outageDetector;
    private final ClaimTracker claimTracker;
    private final BiConsumer<JobType, Duration> retryListener;
    private final MetricsListener metricsListener;
    private final TimeSource timeSource;
    private long lastDoneWriteNanos;
    private long lastLockConflictNanos;

    /// Creates a writer with no entries.
    ///
    /// @param retryListener receives the job type and the delay of each retry that was written
    public AttemptResultWriter(
            SchedulerStore store,
            LocalGroups localGroups,
            OutageDetector outageDetector,
            ClaimTracker claimTracker,
            BiConsumer<JobType, Duration> retryListener,
            MetricsListener metricsListener,
            TimeSource timeSource) {
        this.store = store;
        this.localGroups = localGroups;
        this.outageDetector = outageDetector;
        this.claimTracker = claimTracker;
        this.retryListener = retryListener;
        this.metricsListener = metricsListener;
        this.timeSource = timeSource;
        this.lastDoneWriteNanos = timeSource.getNanos();
    }

    /// The job is already done. Only the record of its `attempt` remains to be written.
    void addDoneAttempt(AttemptRecord attempt) {
        doneAttempts.add(attempt);
    }

    void addRelease(PendingRelease pending) {
        pendingReleases.add(pending);
    }

    /// Returns whether [#writeDueResults()] has a release to write immediately.
    boolean hasPendingReleases() {
        return !pendingReleases.isEmpty();
    }

    /// Returns the claims whose release is not written yet, including those whose row is locked.
    Set<ClaimHandle> getUnreleasedClaims() {
        return Stream.concat(pendingReleases.stream(), lockedReleases.stream())
                .map(PendingRelease::claimHandle)
                .collect(Collectors.toSet());
    }

    /// Writes one batch of releases, and the other entries whose delay has elapsed.
    void writeDueResults() throws SQLException {
        if (timeSource.hasElapsed(Timing.LOCKED_RELEASE_DELAY, lastLockConflictNanos)) {
            requeueLockedReleases();
        }
        writeReleaseBatch();
        if (timeSource.hasElapsed(DONE_WRITE_INTERVAL, lastDoneWriteNanos)) {
            writeDoneAttempts();
        }
    }

    /// Tries to write every entry without delay. Releases whose row is locked remain queued.
    void writeAllResults() throws SQLException {
        requeueLockedReleases();
        while (hasPendingReleases()) {
            writeReleaseBatch();
        }
        writeDoneAttempts();
    }

    /// Another node that releases the same claim locks its row only briefly. After the delay, the lock is an
    /// attempt's.
    private void requeueLockedReleases() throws DatabaseUnavailableException {
        for (PendingRelease pending : lockedReleases) {
            terminateSession(pending.claimHandle());
        }
        pendingReleases.addAll(lockedReleases);
        lockedReleases.clear();
    }

    private void writeDoneAttempts() throws DatabaseUnavailableException {
        lastDoneWriteNanos = timeSource.getNanos();
        for (int remainingCount = doneAttempts.size(); remainingCount > 0; remainingCount -= BATCH_SIZE) {
            List<AttemptRecord> batch = doneAttempts.stream().limit(BATCH_SIZE).toList();
            try {
                store.recordDoneAttempts(batch);
            } catch (SQLException e) {
                logUnlessUnavailable(e, "Could not record the attempts of some done events");
            }
            batch.forEach(_ -> doneAttempts.remove());
        }
    }

    private void writeReleaseBatch() throws SQLException {
        List<PendingRelease> batch = pendingReleases.stream().limit(BATCH_SIZE).toList();
        if (batch.isEmpty()) {
            return;
        }
        for (PendingRelease pending : batch) {
            if (pending.isCancelled()) {
                terminateSession(pending.claimHandle());
            }
        }
        List<ClaimRelease> releases = batch.stream().map(this::decideRelease).toList();
        JobQueue.ReleaseResult releaseResult = store.releaseClaims(releases);
        for (ClaimRelease release : releases) {
            PendingRelease pending = pendingReleases.remove();
            if (releaseResult.locked().contains(pending.claimHandle())) {
                lockedReleases.add(pending);
                lastLockConflictNanos = timeSource.getNanos();
                continue;
            }
            claimTracker.removeClaim(
                    pending.claimHandle(),
                    pending.result() == AttemptResult.NotStarted.DEFERRED ? null : JobSource.INCOMING);
            if (releaseResult.released().contains(pending.claimHandle())) {
                reportAttempt(pending, release);
            }
        }
    }

    private ClaimRelease decideRelease(PendingRelease pending) {
        // The scan that follows a resume may already be over, and nothing else would schedule the job again.
        if (pending.result() == AttemptResult.NotStarted.PAUSED
                && !localGroups.isPaused(pending.claimHandle().getJobType(), pending.eventLabel())) {
            return ClaimRelease.ofUnattempted(pending.claimHandle());
        }
        RetryPolicy retryPolicy =
                localGroups.getRetryPolicy(pending.claimHandle().groupId());
        return retryPolicy.decideRelease(
                outageDetector.wasUnavailableSince(pending.startNanos())
                        ? pending.withCondition(PendingRelease.Condition.DATABASE_UNAVAILABLE)
                        : pending,
                ThreadLocalRandom.current().nextDouble());
    }

    private void reportAttempt(PendingRelease pending, ClaimRelease release) {
        AttemptRecord attempt = release.attempt();
        if (attempt == null || !(pending.result() instanceof AttemptResult.Unsuccessful result)) {
            return;
        }
        String groupName = localGroups.getGroupName(pending.claimHandle().groupId());
        metricsListener.onAttempt(groupName, pending.account(), attempt.outcome(), attempt.durationNanos());
        Duration delay = release.delay();
        if (delay != null) {
            retryListener.accept(pending.claimHandle().getJobType(), delay);
        }
        AttemptFailure failure = result.failure();
        log.warn(
                List.of(release.state(), failure.cause().hashCode() % CAUSE_BUCKET_COUNT),
                () -> "Attempt " + attempt.getNumber() + " of " + pending.eventLabel() + " did not commit in the group "
                        + groupName + "; "
                        + (release.state() == EventState.DEAD
                                ? "the event is dead until it is replayed"
                                : "the next attempt is in " + delay)
                        + ". " + failure.logDetail());
    }

    private void terminateSession(ClaimHandle claimHandle) throws DatabaseUnavailableException {
        try {
            store.terminateSession(claimHandle);
        } catch (SQLException e) {
            logUnlessUnavailable(
                    e,
                    "Could not end the database session of an attempt that timed out or whose node was lost, so its"
                            + " object is blocked until that session ends. Use the same database user on all nodes, or"
                            + " grant this user the privilege to terminate sessions");
        }
    }

    /// For a best-effort operation: the database may reject it permanently, and jobs proceed without it.
    private void logUnlessUnavailable(SQLException failure, String message) throws DatabaseUnavailableException {
        if (failure instanceof DatabaseUnavailableException unavailable) {
            throw unavailable;
        }
        log.warn(message, () -> message + ": " + Database.describeFailure(failure));
    }
}
