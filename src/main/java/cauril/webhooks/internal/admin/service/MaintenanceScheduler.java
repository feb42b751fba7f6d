package cauril.webhooks.internal.admin.service;

import cauril.webhooks.internal.store.command.GroupDeletion;
import cauril.webhooks.internal.store.command.MigratedJobCleanup;
import cauril.webhooks.internal.store.command.RelatedIdIndexer;
import cauril.webhooks.internal.store.command.RetentionPass;
import cauril.webhooks.internal.store.command.SegmentWriter;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.report.ThroughputCounts;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Runs a node's background tasks on one thread. Each run of a task is short and borrows its own connection.
public final class MaintenanceScheduler {
    private static final Duration THROUGHPUT_FLUSH_INTERVAL = Duration.ofSeconds(5);
    private static final Duration SEGMENT_INTERVAL = Duration.ofSeconds(10);
    private static final Duration RELATED_ID_INTERVAL = Duration.ofSeconds(10);
    private static final Duration DELETED_GROUP_INTERVAL = Duration.ofSeconds(60);
    private static final Duration MIN_RETENTION_INTERVAL = Duration.ofSeconds(2);
    private static final Duration MAX_RETENTION_INTERVAL = Duration.ofMinutes(5);
    private static final Duration UNREACHABLE_RETRY_DELAY = Duration.ofSeconds(1);
    private static final Duration FAILURE_RETRY_DELAY = Duration.ofSeconds(30);

    /// The delay between two batches of a task, as a multiple of the duration of the first.
    private static final int BATCH_DELAY_FACTOR = 3;

    /// Replaces [#BATCH_DELAY_FACTOR] for the index of related ids while the node is under high load.
    private static final int HIGH_LOAD_DELAY_FACTOR = 50;

    /// The number of events received or done since the previous batch, per second, from which the load is high.
    private static final long HIGH_LOAD_EVENTS_PER_SECOND = 400;

    private interface Task {
        /// Returns the delay until the next run, or zero if the task has another batch to process.
        Duration run() throws SQLException;
    }

    private final RateLimitedLogger logger = new RateLimitedLogger(MaintenanceScheduler.class);
    private final ScheduledThreadPoolExecutor executor;
    private final NodeServices services;
    private final Supplier<ThroughputCounts> throughputSinceStart;
    private final @Nullable Duration keepBodies;

    // Only the executor's thread accesses these fields.
    private final MigratedJobCleanup migratedJobCleanup = new MigratedJobCleanup();
    private ThroughputCounts flushedThroughput = ThroughputCounts.ZERO;
    private ThroughputCounts throughputAtLastIndexing = ThroughputCounts.ZERO;
    private long lastIndexingNanos = System.nanoTime();
    private @Nullable RetentionPass unfinishedRetentionPass;

    /// @param keepBodies the retention period of event bodies, or null to keep them indefinitely
    public MaintenanceScheduler(
            NodeServices services,
            Supplier<ThroughputCounts> throughputSinceStart,
            @Nullable Duration keepBodies,
            ThreadFactory threadFactory) {
        this.services = services;
        this.throughputSinceStart = throughputSinceStart;
        this.keepBodies = keepBodies;
        ThreadFactory namingThreadFactory = worker -> {
            Thread thread = threadFactory.newThread(worker);
            thread.setName("cauril-maintenance");
            return thread;
        };
        // DiscardPolicy drops a task that reschedules itself after stop().
        this.executor = new ScheduledThreadPoolExecutor(1, namingThreadFactory, new ThreadPoolExecutor.DiscardPolicy());
        executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    public void start() {
        scheduleTask(this::flushThroughput, Duration.ZERO);
        scheduleTask(this::countSegments, Duration.ZERO);
        scheduleTask(this::indexRelatedIds, Duration.ZERO);
        scheduleTask(this::deleteObsoleteJobs, Duration.ZERO);
        Duration retentionPeriod = keepBodies;
        if (retentionPeriod != null) {
            scheduleTask(() -> pruneBodies(retentionPeriod), Duration.ZERO);
        }
    }

    /// Cancels future runs, and flushes the throughput counts after the current run. It does not block.
    public void stop() {
        executor.execute(() -> runTask(this::flushThroughput));
        executor.shutdown();
    }

    /// Waits for the thread to end after [#stop()], and interrupts it after `timeout`.
    public void awaitTermination(Duration timeout) {
        try {
            executor.awaitTermination(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            executor.shutdownNow();
        }
    }

    private void scheduleTask(Task task, Duration delay) {
        // runTask logs failures, so the future has no result to check.
        var _ = executor.schedule(() -> scheduleTask(task, runTask(task)), delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    /// Returns the delay until the next run of `task`.
    private Duration runTask(Task task) {
        if (!services.databaseReachable().getAsBoolean()) {
            return UNREACHABLE_RETRY_DELAY;
        }
        long startNanos = System.nanoTime();
        try {
            Duration delay = task.run();
            return delay.isZero() ? Duration.ofNanos((System.nanoTime() - startNanos) * BATCH_DELAY_FACTOR) : delay;
        } catch (SQLException | RuntimeException e) {
            logger.warn(() -> "A maintenance task failed, and will be retried in " + FAILURE_RETRY_DELAY.toSeconds()
                    + " s: " + Database.describeFailure(e));
            return FAILURE_RETRY_DELAY;
        }
    }

    private Duration flushThroughput() throws SQLException {
        ThroughputCounts current = throughputSinceStart.get();
        ThroughputCounts delta = current.minus(flushedThroughput);
        if (!delta.isZero()) {
            services.database().runWithSession(delta::addToCurrentMinute);
            flushedThroughput = current;
        }
        return THROUGHPUT_FLUSH_INTERVAL;
    }

    private Duration countSegments() throws SQLException {
        return services.database().callWithSession(SegmentWriter::countNextSegments) ? Duration.ZERO : SEGMENT_INTERVAL;
    }

    /// Under high load it takes 2% of the time of one thread. A search reads the bodies that are not indexed yet.
    private Duration indexRelatedIds() throws SQLException {
        long startNanos = System.nanoTime();
        ThroughputCounts current = throughputSinceStart.get();
        ThroughputCounts delta = current.minus(throughputAtLastIndexing);
        double elapsedSeconds = (startNanos - lastIndexingNanos) / (double) TimeUnit.SECONDS.toNanos(1);
        boolean highLoad = delta.received() + delta.done() > HIGH_LOAD_EVENTS_PER_SECOND * elapsedSeconds;
        throughputAtLastIndexing = current;
        lastIndexingNanos = startNanos;
        if (!services.database().callWithSession(RelatedIdIndexer::indexBatch)) {
            return RELATED_ID_INTERVAL;
        }
        return highLoad ? Duration.ofNanos((System.nanoTime() - startNanos) * HIGH_LOAD_DELAY_FACTOR) : Duration.ZERO;
    }

    private Duration deleteObsoleteJobs() throws SQLException {
        if (services.database().callWithSession(migratedJobCleanup::processBatch)) {
            return Duration.ZERO;
        }
        services.database().runWithSession(GroupDeletion::deleteRemainingJobs);
        return DELETED_GROUP_INTERVAL;
    }

    private Duration pruneBodies(Duration retentionPeriod) throws SQLException {
        RetentionPass pass =
                Objects.requireNonNullElseGet(unfinishedRetentionPass, () -> new RetentionPass(retentionPeriod));
        // If the batch throws, the next run starts a new pass.
        unfinishedRetentionPass = null;
        if (services.database().callWithSession(pass::processBatch)) {
            unfinishedRetentionPass = pass;
            return Duration.ZERO;
        }
        return Duration.ofMillis(Math.clamp(
                retentionPeriod.dividedBy(10).toMillis(),
                MIN_RETENTION_INTERVAL.toMillis(),
                MAX_RETENTION_INTERVAL.toMillis()));
    }
}
