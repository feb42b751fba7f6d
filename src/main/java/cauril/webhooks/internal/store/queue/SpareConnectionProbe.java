package cauril.webhooks.internal.store.queue;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Stream;
import javax.sql.DataSource;

/// Tests how many connections the pool has for attempts, by borrowing those that the attempts do not hold. Jakarta EE
/// has no API for the size of a pool.
public final class SpareConnectionProbe {
    /// Also the longest time for which the probe can make another borrower wait.
    private static final Duration TIMEOUT = Duration.ofMillis(500);

    private static final Duration CHECK_INTERVAL = Duration.ofMillis(2);

    /// The attempts that hold a connection.
    private final Set<AttemptGuard> connectedGuards = ConcurrentHashMap.newKeySet();

    private final DataSource dataSource;
    private final Executor executor;

    public SpareConnectionProbe(DataSource dataSource, ThreadFactory threadFactory) {
        this.dataSource = dataSource;
        this.executor = task -> threadFactory.newThread(task).start();
    }

    /// Tests whether the attempts and the probe together can hold `connectionCount` connections at one instant. It
    /// does not block. The result is complete when every borrowed connection is back in the pool.
    public CompletableFuture<Boolean> probeConnections(int connectionCount) {
        Probe probe = new Probe(connectionCount);
        List<CompletableFuture<Void>> borrowers = Stream.generate(
                        () -> CompletableFuture.runAsync(probe::holdConnection, executor))
                .limit(Math.max(1, connectionCount - connectedGuards.size()))
                .toList();
        return CompletableFuture.allOf(borrowers.toArray(CompletableFuture<?>[]::new))
                .thenApply(_ -> probe.updateHeldCount(0));
    }

    public void onAttemptConnected(AttemptGuard guard) {
        connectedGuards.add(guard);
    }

    /// Idempotent.
    public void onAttemptDisconnected(AttemptGuard guard) {
        connectedGuards.remove(guard);
    }

    private final class Probe {
        private final long startNanos = System.nanoTime();
        private final int requiredCount;
        private int heldCount;
        private boolean succeeded;

        Probe(int requiredCount) {
            this.requiredCount = requiredCount;
        }

        void holdConnection() {
            try (Connection _ = dataSource.getConnection()) {
                try {
                    for (int delta = 1;
                            !updateHeldCount(delta) && System.nanoTime() - startNanos < TIMEOUT.toNanos();
                            delta = 0) {
                        Thread.sleep(CHECK_INTERVAL);
                    }
                } finally {
                    updateHeldCount(-1);
                }
            } catch (SQLException _) {
                // The pool has no further connection, so the probe fails.
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }

        /// Returns whether the probe has succeeded. It counts the attempts each time, because it may have borrowed
        /// the connection of one that has ended.
        synchronized boolean updateHeldCount(int delta) {
            heldCount += delta;
            succeeded |= heldCount + connectedGuards.size() >= requiredCount;
            return succeeded;
        }
    }
}
