package cauril.webhooks.internal.receive;

import cauril.webhooks.internal.time.Timing;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// Interrupts request body reads that are slow or stalled. Each one occupies a request thread of the server, and on
/// WildFly a read that receives no byte never returns. Ages are counted in checks, so a JVM pause causes no timeout.
///
/// It needs its own thread: a thread that it caused the server's scheduled executor to create would keep the
/// application in memory after undeployment.
public final class ReadTimeoutMonitor implements Runnable {
    /// The timeout as a number of [Timing#READ_CHECK_INTERVAL]s: 20 s.
    private static final int TIMEOUT_CHECK_COUNT = 40;

    /// The timeout, 2 s, while at least [#OVERLOAD_READ_COUNT] reads are this old.
    private static final int OVERLOAD_TIMEOUT_CHECK_COUNT = 4;

    private static final int OVERLOAD_READ_COUNT = 8;

    private final Set<MonitoredRead> reads = ConcurrentHashMap.newKeySet();

    /// Returns when its thread is interrupted.
    @Override
    public void run() {
        try {
            while (true) {
                Thread.sleep(Timing.READ_CHECK_INTERVAL);
                checkReads();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /// Monitors the calling thread until the result is closed.
    MonitoredRead startMonitoring() {
        MonitoredRead read = new MonitoredRead();
        reads.add(read);
        return read;
    }

    private void checkReads() {
        reads.forEach(read -> read.checkCount++);
        long slowReadCount = reads.stream()
                .filter(read -> read.checkCount >= OVERLOAD_TIMEOUT_CHECK_COUNT)
                .count();
        int maxCheckCount = slowReadCount >= OVERLOAD_READ_COUNT ? OVERLOAD_TIMEOUT_CHECK_COUNT : TIMEOUT_CHECK_COUNT;
        reads.stream().filter(read -> read.checkCount >= maxCheckCount).forEach(MonitoredRead::interruptThread);
    }

    /// The read of one request body by one thread.
    final class MonitoredRead implements AutoCloseable {
        private final Thread thread = Thread.currentThread();
        private volatile boolean timedOut;
        private int checkCount;
        private boolean closed;

        /// Test it after each read call, because the interrupt may arrive between two calls.
        boolean isTimedOut() {
            return timedOut;
        }

        @Override
        public synchronized void close() {
            closed = true;
            reads.remove(this);
            if (timedOut) {
                Thread.interrupted();
            }
        }

        private synchronized void interruptThread() {
            if (!closed) {
                timedOut = true;
                thread.interrupt();
            }
        }
    }
}
