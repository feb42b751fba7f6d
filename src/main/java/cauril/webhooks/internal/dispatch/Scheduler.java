package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.connection.DatabaseUnavailableException;
import cauril.webhooks.internal.store.queue.NodeRegistry;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.time.Timing;
import cauril.webhooks.internal.worker.ReadyQueue;
import cauril.webhooks.internal.worker.ReadyQueues;
import cauril.webhooks.internal.worker.WorkerPool;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/// The thread that does all database work of dispatch except the attempts themselves.
public final class Scheduler implements Runnable {
    /// The maximum wait between iterations, which is the precision of attempt timeouts and retry delays.
    private static final Duration IDLE_WAIT = Duration.ofMillis(50);

    private static final Duration DRAIN_CHECK_INTERVAL = Duration.ofMillis(1);
    private static final Duration SESSION_TERMINATION_WAIT = Duration.ofMillis(500);

    private final RateLimitedLogger log = new RateLimitedLogger(Scheduler.class);
    private final SchedulerStore store;
    private final ReadyQueues queues;
    private final List<WorkerPool> workerPools;
    private final Dispatcher dispatcher;
    private final ClusterPoller poller;
    private final ScheduleUpdater scheduleUpdater;
    private final JobStartWriter startWriter;
    private final DoneJobWriter doneJobWriter;
    private final AttemptResultWriter resultWriter;
    private final ClaimRecovery recovery;
    private final OutageDetector outageDetector;
    private final WakeupSignal wakeupSignal;
    private final TimeSource timeSource;
    private volatile long lastPollNanos;
    private volatile boolean lastIterationFailed;
    private volatile boolean stopping;
    private volatile long stopRequestNanos;
    private long lastHeartbeatNanos;

    /// Takes ownership of `store`.
    public Scheduler(
            SchedulerStore store,
            ReadyQueues queues,
            List<WorkerPool> workerPools,
            Dispatcher dispatcher,
            ClusterPoller poller,
            ScheduleUpdater scheduleUpdater,
            JobStartWriter startWriter,
            DoneJobWriter doneJobWriter,
            AttemptResultWriter resultWriter,
            ClaimRecovery recovery,
            OutageDetector outageDetector,
            WakeupSignal wakeupSignal,
            TimeSource timeSource) {
        this.store = store;
        this.queues = queues;
        this.workerPools = workerPools;
        this.dispatcher = dispatcher;
        this.poller = poller;
        this.scheduleUpdater = scheduleUpdater;
        this.startWriter = startWriter;
        this.doneJobWriter = doneJobWriter;
        this.resultWriter = resultWriter;
        this.recovery = recovery;
        this.outageDetector = outageDetector;
        this.wakeupSignal = wakeupSignal;
        this.timeSource = timeSource;
        this.lastPollNanos = timeSource.getNanos() - Timing.REACHABILITY_TIMEOUT.toNanos();
    }

    /// Returns whether the last iteration succeeded, and a poll did within [Timing#REACHABILITY_TIMEOUT].
    public boolean isDatabaseReachable() {
        return !lastIterationFailed && !timeSource.hasElapsed(Timing.REACHABILITY_TIMEOUT, lastPollNanos);
    }

    /// Starts no more attempts. [#run()] waits up to [Timing#SHUTDOWN_TIMEOUT] for the running ones, releases all
    /// claims, and returns.
    public void stop() {
        if (!stopping) {
            stopRequestNanos = timeSource.getNanos();
            stopping = true;
            queues.close();
        }
    }

    @Override
    public void run() {
        try (store) {
            while (!isReadyToShutDown()) {
                try {
                    if (runIteration()) {
                        wakeupSignal.await(IDLE_WAIT);
                    }
                } catch (InterruptedException _) {
                    // Only the server interrupts this thread, when it undeploys the application.
                    stop();
                }
            }
            shutDown();
        }
    }

    boolean isReadyToShutDown() {
        return stopping
                && (queues.getRunningCount() == 0 || timeSource.hasElapsed(Timing.SHUTDOWN_TIMEOUT, stopRequestNanos));
    }

    /// Does one bounded step of each task. Returns true if the scheduler is idle, and false if the next iteration
    /// should follow immediately. After an error it sleeps for [Timing#ERROR_BACKOFF].
    boolean runIteration() throws InterruptedException {
        try {
            workerPools.forEach(WorkerPool::cancelTimedOutAttempts);
            if (timeSource.hasElapsed(Timing.POLL_INTERVAL, lastPollNanos)) {
                pollDatabase();
            }
            startWriter.writeRequestedStarts();
            doneJobWriter.writeCompletions();
            resultWriter.writeDueResults();
            scheduleUpdater.writeNextBatch();
            dispatcher.dispatchBacklog();
            queues.updateOverflowPermits();
            workerPools.forEach(WorkerPool::replaceFinishedTasks);
            lastIterationFailed = false;
            if (dispatcher.canDispatchBacklog()
                    || resultWriter.hasPendingReleases()
                    || startWriter.hasRequests()
                    || scheduleUpdater.hasNextBatch()) {
                return false;
            }
            store.releaseConnectionIfPoolExhausted();
            return true;
        } catch (SQLException | RuntimeException | Error e) {
            lastIterationFailed = true;
            if (e instanceof DatabaseUnavailableException outage && outage.isNetworkTimeout()) {
                // Otherwise attempts whose connections are silent too would block their threads indefinitely.
                store.abortAttemptConnections();
            }
            recovery.onCommitOutcomeUnknown();
            scheduleUpdater.restartGracePeriods();
            log.warn(() ->
                    "Event processing is suspended until the database is available: " + Database.describeFailure(e));
            try {
                timeSource.sleep(Timing.ERROR_BACKOFF);
            } finally {
                // The outage includes the backoff: a database that stops closes its sessions one by one, so an
                // attempt can still start after this thread has lost its connection.
                if (e instanceof DatabaseUnavailableException) {
                    outageDetector.recordOutage();
                }
            }
            return false;
        }
    }

    private void pollDatabase() throws SQLException, InterruptedException {
        if (!isDatabaseReachable() || timeSource.hasElapsed(Timing.HEARTBEAT_INTERVAL, lastHeartbeatNanos)) {
            lastHeartbeatNanos = timeSource.getNanos();
            store.sendHeartbeat();
        }
        List<NodeRegistry.Member> expiredNodes = poller.pollCluster();
        lastPollNanos = timeSource.getNanos();
        recovery.recoverClaims(outageDetector.confirmLostNodes(expiredNodes));
        if (store.isCheckpointDue()) {
            tryCheckpoint();
        }
    }

    /// A checkpoint requires that no transactional attempt is running. If all are short, their queue is suspended
    /// until they end.
    private void tryCheckpoint() throws SQLException, InterruptedException {
        if (workerPools.stream().anyMatch(pool -> pool.hasTransactionOlderThan(Timing.POLL_INTERVAL))) {
            return;
        }
        ReadyQueue queue = queues.getTransactionalQueue();
        queue.setSuspended(true);
        try {
            long startNanos = timeSource.getNanos();
            while (queue.getRunningCount() > 0) {
                if (timeSource.hasElapsed(Timing.POLL_INTERVAL, startNanos)) {
                    return;
                }
                timeSource.sleep(DRAIN_CHECK_INTERVAL);
            }
            store.runCheckpoint();
        } finally {
            queue.setSuspended(false);
        }
    }

    private void shutDown() {
        workerPools.forEach(WorkerPool::cancelAllAttempts);
        try {
            try {
                releaseClaimsAndRemoveNode();
            } finally {
                store.restoreSettings();
            }
        } catch (SQLException | RuntimeException e) {
            log.warn(() -> "Could not release this node's claims at shutdown. Another node releases them after "
                    + Timing.HEARTBEAT_TIMEOUT.toSeconds() + " s: " + Database.describeFailure(e));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void releaseClaimsAndRemoveNode() throws SQLException, InterruptedException {
        doneJobWriter.writeCompletions();
        recovery.releaseLocalClaims();
        resultWriter.writeAllResults();
        if (!resultWriter.getUnreleasedClaims().isEmpty()) {
            // A terminated session releases its row locks asynchronously.
            timeSource.sleep(SESSION_TERMINATION_WAIT);
            resultWriter.writeAllResults();
        }
        if (resultWriter.getUnreleasedClaims().isEmpty()) {
            store.removeNode(store.getLocalNode());
        }
    }
}
