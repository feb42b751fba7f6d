package cauril.webhooks.internal.observer;

import cauril.webhooks.internal.routing.Registration;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.registry.DeadNoticeStore;
import cauril.webhooks.internal.store.registry.DeadNoticeStore.Notice;
import cauril.webhooks.internal.store.registry.GroupRegistry;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.internal.telemetry.StackTraces;
import cauril.webhooks.internal.time.Timing;
import jakarta.transaction.Status;
import jakarta.transaction.UserTransaction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Delivers each row of `cauril_dead_notice` as a `DeadJobEvent`, one at a time. A polling thread leases the row, and
/// renews the lease while a second thread runs the observers. So another node takes over after a crash, and a hung
/// observer holds one thread and no worker.
public final class DeadJobNotifier {
    private static final Duration FIRST_RETRY_DELAY = Timing.scale(Duration.ofSeconds(1));

    /// The retry delay doubles this many times, to about 17 minutes.
    private static final int MAX_DELAY_DOUBLINGS = 10;

    private final RateLimitedLogger log = new RateLimitedLogger(DeadJobNotifier.class);
    private final Database database;
    private final GroupRegistry registry;
    private final UserTransaction transaction;
    private final Supplier<ObserverInvoker> invokerFactory;
    private final ThreadFactory threadFactory;
    private final Duration timeout;
    private @Nullable Thread pollingThread;
    private volatile boolean stopped;

    /// Starts no thread.
    ///
    /// @param timeout the time after which a delivery is interrupted and retried
    public DeadJobNotifier(
            Database database,
            GroupRegistry registry,
            UserTransaction transaction,
            Supplier<ObserverInvoker> invokerFactory,
            ThreadFactory threadFactory,
            Duration timeout) {
        this.database = database;
        this.registry = registry;
        this.transaction = transaction;
        this.invokerFactory = invokerFactory;
        this.threadFactory = threadFactory;
        this.timeout = timeout;
    }

    /// Call it after the node has registered. It starts no thread if the node has no workers, or no observer of
    /// `DeadJobEvent`.
    public synchronized void start() {
        Registration registration = registry.getRouting().getRegistration();
        if (!stopped && registration.runsJobs() && registration.observesDeadJobs()) {
            pollingThread = startThread("cauril-dead-job-poller", this::pollNotices);
        }
    }

    /// Interrupts a running delivery, which is repeated when its lease expires. It does not wait.
    public synchronized void stop() {
        stopped = true;
        if (pollingThread != null) {
            pollingThread.interrupt();
        }
    }

    private void pollNotices() {
        try {
            while (!stopped) {
                if (!deliverNextNotice()) {
                    Thread.sleep(Timing.POLL_INTERVAL);
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /// Returns false if no notice is due, or if the database is unavailable.
    private boolean deliverNextNotice() throws InterruptedException {
        try {
            Set<Integer> groupIds = registry.getRouting().getLocalGroupIds();
            Optional<Notice> notice = database.callWithSession(
                    session -> DeadNoticeStore.leaseNextNotice(session, groupIds, Timing.HEARTBEAT_TIMEOUT));
            if (notice.isPresent()) {
                superviseDelivery(notice.get());
            }
            return notice.isPresent();
        } catch (SQLException | RuntimeException e) {
            log.warn(() -> "DeadJobEvent is delayed until the database is available: " + Database.describeFailure(e));
            return false;
        }
    }

    /// Returns when the delivery's thread has ended, even if it ignores the interrupt at its timeout.
    private void superviseDelivery(Notice notice) throws SQLException, InterruptedException {
        FutureTask<Boolean> delivery = new FutureTask<>(createDelivery(notice));
        Thread thread = startThread("cauril-dead-job-observer", delivery);
        try {
            awaitDelivery(delivery, notice);
        } catch (ExecutionException | TimeoutException e) {
            delivery.cancel(true);
            Duration delay =
                    FIRST_RETRY_DELAY.multipliedBy(1L << Math.min(notice.leaseCount() - 1, MAX_DELAY_DOUBLINGS));
            log.warn(() -> "An observer of DeadJobEvent failed, and is retried in " + delay.toSeconds() + " s: "
                    + StackTraces.formatWithoutMessages(Objects.requireNonNullElse(e.getCause(), e)));
            database.runWithSession(session -> DeadNoticeStore.postponeNotice(session, notice, delay));
        } finally {
            delivery.cancel(true);
            if (!stopped) {
                thread.join();
            }
        }
    }

    private void awaitDelivery(FutureTask<Boolean> delivery, Notice notice)
            throws SQLException, InterruptedException, ExecutionException, TimeoutException {
        Duration remaining = timeout;
        while (remaining.compareTo(Timing.HEARTBEAT_INTERVAL) > 0) {
            try {
                delivery.get(Timing.HEARTBEAT_INTERVAL.toNanos(), TimeUnit.NANOSECONDS);
                return;
            } catch (TimeoutException _) {
                remaining = remaining.minus(Timing.HEARTBEAT_INTERVAL);
                database.runWithSession(
                        session -> DeadNoticeStore.postponeNotice(session, notice, Timing.HEARTBEAT_TIMEOUT));
            }
        }
        delivery.get(remaining.toNanos(), TimeUnit.NANOSECONDS);
    }

    /// The observers' writes commit together with the deletion of the notice. The task returns false if another node
    /// has leased the notice meanwhile.
    private Callable<Boolean> createDelivery(Notice notice) {
        return () -> {
            try (ObserverInvoker invoker = invokerFactory.get()) {
                invoker.activateRequestContext();
                try {
                    transaction.begin();
                    invoker.invokeDeadJobObservers(notice.event());
                    boolean deleted =
                            database.callInJtaTransaction(session -> DeadNoticeStore.deleteNotice(session, notice));
                    if (deleted) {
                        transaction.commit();
                    }
                    return deleted;
                } finally {
                    // An interrupt that was meant for the observers must not abort the rollback.
                    Thread.interrupted();
                    if (transaction.getStatus() != Status.STATUS_NO_TRANSACTION) {
                        transaction.rollback();
                    }
                    invoker.deactivateRequestContext();
                }
            }
        };
    }

    private Thread startThread(String name, Runnable task) {
        Thread thread = threadFactory.newThread(task);
        thread.setName(name);
        thread.start();
        return thread;
    }
}
