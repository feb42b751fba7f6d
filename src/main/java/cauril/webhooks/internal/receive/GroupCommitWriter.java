package cauril.webhooks.internal.receive;

import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.connection.DatabaseUnavailableException;
import cauril.webhooks.internal.store.connection.DedicatedConnection;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.queue.Inbox;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.internal.telemetry.RejectionCause;
import cauril.webhooks.internal.telemetry.RequestOutcome;
import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.time.Timing;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/// Stores incoming events with group commit: one thread with a dedicated connection commits together all events
/// that were received during its previous commit.
public final class GroupCommitWriter implements Runnable {
    static final int MAX_PENDING_WRITES = 4096;
    static final WebhookResponse NOT_INITIALIZED = WebhookResponse.ofUnavailable("the database is not initialized yet");

    private static final WebhookResponse STOPPING = WebhookResponse.ofUnavailable("this node is stopping");
    private static final WebhookResponse COMMIT_TIMED_OUT =
            WebhookResponse.ofUnavailable("the database commit timed out");
    private static final WebhookResponse QUEUE_FULL =
            WebhookResponse.ofUnavailable(RejectionCause.OVERLOADED, "too many events are waiting for the database");
    private static final WebhookResponse COMMIT_FAILED =
            WebhookResponse.ofUnavailable("the database did not confirm the commit");

    private static final Duration PROBE_INTERVAL = Timing.scale(Duration.ofSeconds(1));
    private static final int MAX_BATCH_SIZE = 256;
    private static final int MAX_BATCH_BYTES = 2 << 20;
    private static final long IDLE_WAIT_MILLIS = 200;
    private static final double LINGER_UTILIZATION_THRESHOLD = 0.1;
    private static final long MAX_LINGER_NANOS = Duration.ofMillis(15).toNanos();

    private record PendingWrite(IncomingEvent event, long startNanos, CompletableFuture<WebhookResponse> response) {}

    private final RateLimitedLogger log = new RateLimitedLogger(GroupCommitWriter.class);
    private final BlockingQueue<PendingWrite> pendingWrites = new ArrayBlockingQueue<>(MAX_PENDING_WRITES);
    private final Inbox inbox;
    private final DedicatedConnection connection;
    private final DoubleSupplier queueUtilization;
    private final TimeSource timeSource;
    private volatile @Nullable PendingWrite oldestInFlight;
    private volatile boolean databaseInitialized;
    private volatile boolean stopping;
    private volatile boolean insertsFailing;

    /// Whether an insert has failed since the last successful probe.
    private boolean probeRequired;

    private long lastProbeNanos;

    /// Creates a writer that rejects events until [#startAccepting()] is called.
    ///
    /// @param queueUtilization supplies the utilization of the workers' queue, from 0 to 1
    public GroupCommitWriter(Inbox inbox, Database database, DoubleSupplier queueUtilization, TimeSource timeSource) {
        this.inbox = inbox;
        this.connection = new DedicatedConnection(database);
        this.queueUtilization = queueUtilization;
        this.timeSource = timeSource;
        this.lastProbeNanos = timeSource.getNanos() - PROBE_INTERVAL.toNanos();
    }

    /// Returns the writer's connection, for a short operation while the pool has no free connection.
    public DedicatedConnection getConnection() {
        return connection;
    }

    /// Call it once the database is initialized.
    public void startAccepting() {
        databaseInitialized = true;
    }

    /// Rejects new events. [#run()] returns when the pending events are stored.
    public void stop() {
        stopping = true;
    }

    /// Returns false while the node is starting or stopping, a commit has exceeded its timeout, or all inserts
    /// fail.
    public boolean isAccepting() {
        return findRejection() == null && !insertsFailing;
    }

    /// Blocks until `event` is committed, or until [Timing#COMMIT_TIMEOUT] after `startNanos`.
    WebhookResponse commitEvent(IncomingEvent event, long startNanos) {
        WebhookResponse rejection = findRejection();
        if (rejection != null) {
            return rejection;
        }
        PendingWrite write = new PendingWrite(event, startNanos, new CompletableFuture<>());
        if (!pendingWrites.offer(write)) {
            return QUEUE_FULL;
        }
        if (stopping && pendingWrites.remove(write)) {
            return STOPPING;
        }
        try {
            long remainingNanos = startNanos + Timing.COMMIT_TIMEOUT.toNanos() - timeSource.getNanos();
            return write.response().get(remainingNanos, TimeUnit.NANOSECONDS);
        } catch (TimeoutException | ExecutionException _) {
            pendingWrites.remove(write);
            return COMMIT_TIMED_OUT;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return STOPPING;
        }
    }

    @Override
    public void run() {
        try (connection) {
            while (!stopping || !pendingWrites.isEmpty()) {
                List<PendingWrite> batch = takeBatch();
                if (batch.isEmpty()) {
                    connection.releaseIfPoolExhausted();
                } else {
                    oldestInFlight = batch.getFirst();
                    storeBatch(batch, true);
                    oldestInFlight = null;
                    lingerIfSaturated();
                }
                probeInsertsIfDue();
            }
        }
    }

    private @Nullable WebhookResponse findRejection() {
        if (stopping) {
            return STOPPING;
        }
        if (!databaseInitialized) {
            return NOT_INITIALIZED;
        }
        PendingWrite oldest = oldestInFlight;
        return oldest != null && isTimedOut(oldest) ? COMMIT_TIMED_OUT : null;
    }

    private boolean isTimedOut(PendingWrite write) {
        return timeSource.hasElapsed(Timing.COMMIT_TIMEOUT, write.startNanos());
    }

    /// After a failed insert, runs a test insert until it succeeds. That distinguishes one invalid event from a
    /// database that stores nothing, and detects the recovery even if a load balancer sends no more requests.
    private void probeInsertsIfDue() {
        if (!probeRequired || stopping || !timeSource.hasElapsed(PROBE_INTERVAL, lastProbeNanos)) {
            return;
        }
        try {
            connection.runWithSession(inbox::probeInsert);
            probeRequired = false;
        } catch (SQLException | RuntimeException | Error e) {
            log.warn(
                    "probe",
                    () -> "This node is unhealthy, because a test insert failed: " + Database.describeFailure(e));
        }
        insertsFailing = probeRequired;
        lastProbeNanos = timeSource.getNanos();
    }

    /// Delays the next batch on a saturated node. Fewer and larger commits leave more CPU time for the workers.
    private void lingerIfSaturated() {
        double utilization = queueUtilization.getAsDouble();
        if (utilization > LINGER_UTILIZATION_THRESHOLD && pendingWrites.size() < MAX_BATCH_SIZE) {
            LockSupport.parkNanos((long) (utilization * MAX_LINGER_NANOS));
        }
    }

    private List<PendingWrite> takeBatch() {
        List<PendingWrite> batch = new ArrayList<>();
        try {
            long batchBytes = 0;
            for (PendingWrite write = pendingWrites.poll(IDLE_WAIT_MILLIS, TimeUnit.MILLISECONDS);
                    write != null;
                    write = pendingWrites.poll()) {
                batch.add(write);
                batchBytes += write.event().getBody().length;
                if (batch.size() == MAX_BATCH_SIZE || batchBytes >= MAX_BATCH_BYTES) {
                    break;
                }
            }
        } catch (InterruptedException _) {
            // Only the server interrupts this thread, when it undeploys the application.
            stop();
        }
        return batch;
    }

    private void storeBatch(List<PendingWrite> batch, boolean mayRetry) {
        List<IncomingEvent> events = batch.stream().map(PendingWrite::event).toList();
        try {
            List<Inbox.InsertResult> results =
                    connection.callWithSession(session -> inbox.storeEvents(session, events));
            probeRequired |= results.contains(Inbox.InsertResult.UNCONFIRMED);
            for (int i = 0; i < batch.size(); i++) {
                batch.get(i).response().complete(createResponse(results.get(i), events.get(i)));
            }
        } catch (SQLException | RuntimeException | Error e) {
            if (mayRetry && !(e instanceof DatabaseUnavailableException)) {
                bisectBatch(batch);
            } else {
                log.warn(() -> "Could not store an event, so Cauril will retry it: " + Database.describeFailure(e));
                // The scheduler detects an outage, and a probe would only add connection attempts.
                probeRequired |= !(e instanceof DatabaseUnavailableException);
                batch.forEach(write -> write.response().complete(COMMIT_FAILED));
            }
        }
    }

    /// Stores each half of `failedBatch` separately, so that an invalid event fails alone. A single event is also
    /// retried once, because it may only have lost a race with another node.
    private void bisectBatch(List<PendingWrite> failedBatch) {
        List<PendingWrite> writes =
                failedBatch.stream().filter(write -> !isTimedOut(write)).toList();
        int middleIndex = writes.size() / 2;
        if (middleIndex > 0) {
            storeBatch(writes.subList(0, middleIndex), true);
        }
        if (!writes.isEmpty()) {
            storeBatch(writes.subList(middleIndex, writes.size()), middleIndex > 0);
        }
    }

    private static WebhookResponse createResponse(Inbox.InsertResult result, IncomingEvent event) {
        return switch (result) {
            case NEW ->
                new WebhookResponse(event.isSkipped() ? RequestOutcome.SKIPPED : RequestOutcome.ACCEPTED, "accepted");
            case DUPLICATE -> new WebhookResponse(RequestOutcome.DUPLICATE, "duplicate");
            case CONFLICT -> new WebhookResponse(RequestOutcome.CONFLICT, "duplicate");
            case UNCONFIRMED -> COMMIT_FAILED;
        };
    }
}
