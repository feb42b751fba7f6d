package cauril.webhooks.internal.admin.service;

import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlFunction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;

/// Runs the calls of the application, each on a new virtual thread, which is outside the caller's transaction.
///
/// A caller in a transaction holds one connection and needs a second. If such callers hold the whole pool, none is
/// ever returned. So a call that gets no connection within [#POOL_TIMEOUT] uses
/// [NodeServices#fallbackConnection()]. While that is closed, the call fails with `BUSY` after [#BUSY_TIMEOUT], so
/// that its caller returns its connection.
public final class DetachedSessionRunner implements SessionRunner {
    private static final Duration POOL_TIMEOUT = Duration.ofMillis(500);
    private static final Duration BUSY_TIMEOUT = Duration.ofSeconds(10);

    /// The threads that have waited for the pool for longer than [#POOL_TIMEOUT], and are still waiting.
    private final Set<Thread> overdueThreads = ConcurrentHashMap.newKeySet();

    private final Duration busyTimeout;

    public DetachedSessionRunner() {
        this(BUSY_TIMEOUT);
    }

    DetachedSessionRunner(Duration busyTimeout) {
        this.busyTimeout = busyTimeout;
    }

    /// Runs `action` on a new virtual thread, and returns its result.
    public static <T> T callDetached(Callable<T> action) throws SQLException, InterruptedException {
        FutureTask<T> task = new FutureTask<>(action);
        startThread(task);
        return awaitResult(task);
    }

    @Override
    public <T> T callWithSession(NodeServices node, SqlFunction<T> action) throws SQLException, InterruptedException {
        Callable<T> fallbackCall = () -> node.fallbackConnection().callWithLowPriority(action);
        overdueThreads.removeIf(thread -> !thread.isAlive());
        if (!overdueThreads.isEmpty() && isFallbackAvailable(node)) {
            return callDetached(fallbackCall);
        }
        // The first of the two threads to set `claimed` decides whether `action` runs on the pool's connection.
        AtomicBoolean claimed = new AtomicBoolean();
        FutureTask<T> poolTask = new FutureTask<>(() -> node.database().callWithSession(session -> {
            if (claimed.getAndSet(true)) {
                throw new CancellationException();
            }
            return action.apply(session);
        }));
        long startNanos = System.nanoTime();
        Thread poolThread = startThread(poolTask);
        try {
            while (!poolThread.join(POOL_TIMEOUT)) {
                if (isFallbackAvailable(node) && !claimed.getAndSet(true)) {
                    overdueThreads.add(poolThread);
                    return callDetached(fallbackCall);
                }
                if (System.nanoTime() - startNanos > busyTimeout.toNanos()
                        && node.healthy().getAsBoolean()
                        && !claimed.getAndSet(true)) {
                    throw new InboxException(InboxException.Reason.BUSY);
                }
            }
            return awaitResult(poolTask);
        } finally {
            // After an interrupt, an action that has not started must not start later.
            claimed.set(true);
        }
    }

    /// Opening the fallback connection would wait for the pool too, and incoming events would wait behind it.
    private static boolean isFallbackAvailable(NodeServices node) {
        return node.healthy().getAsBoolean() && node.fallbackConnection().isOpen();
    }

    private static Thread startThread(Runnable task) {
        return Thread.ofVirtual().name("cauril-inbox").start(task);
    }

    private static <T> T awaitResult(FutureTask<T> task) throws SQLException, InterruptedException {
        try {
            return task.get();
        } catch (ExecutionException e) {
            switch (e.getCause()) {
                case SQLException cause -> throw cause;
                // A new instance has the caller's stack trace.
                case InboxException cause ->
                    throw new InboxException(
                            cause.getReason(), cause.getArguments().toArray(String[]::new));
                case ConfigurationException cause -> throw cause;
                case null, default ->
                    throw new IllegalStateException("A database call failed unexpectedly", e.getCause());
            }
        }
    }
}
