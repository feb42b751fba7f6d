package cauril.webhooks.bench.load;

import static cauril.webhooks.bench.host.CommitRecorder.getEpochMicros;

import cauril.webhooks.fixture.Unchecked;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.Selector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/// Sends one [Load] from a single thread, with non-blocking I/O.
final class LoadGenerator {
    private static final long TIMEOUT_MICROS = TimeUnit.MINUTES.toMicros(4);
    private static final long RETRY_DELAY_MICROS = 100_000;

    private final Load load;
    private final Selector selector;
    private final int requestCount;
    private final Deque<HttpConnection> idleConnections = new ArrayDeque<>();
    private final Deque<PendingRetry> pendingRetries = new ArrayDeque<>();
    private final Histogram responseMicros = new Histogram(TIMEOUT_MICROS * 2, 3);

    /// For each request index, the time from which its latency is measured.
    private final long[] requestStartMicros;

    private long startMicros;
    private int nextRequestIndex;
    private int retryCount;

    LoadGenerator(Load load, Selector selector) {
        this.load = load;
        this.selector = selector;
        this.requestCount = load.requests().size();
        this.requestStartMicros = new long[requestCount];
    }

    LoadResult sendLoad(List<Integer> ports) throws IOException {
        for (int i = 0; i < load.connectionCount(); i++) {
            idleConnections.add(new HttpConnection(selector, ports.get(i % ports.size())));
        }
        List<HttpConnection> connections = List.copyOf(idleConnections);
        long startCpuMicros = getThreadCpuMicros();
        startMicros = getEpochMicros();
        Thread timerThread = Thread.ofPlatform().name("load-timer").start(this::wakeSelectorOnSchedule);
        try {
            while (responseMicros.getTotalCount() < requestCount) {
                sendDueRequests();
                selector.select(
                        key -> Unchecked.run(() -> handleReadyConnection((HttpConnection) key.attachment())), 50);
            }
            return new LoadResult(
                    startMicros, getEpochMicros(), responseMicros, retryCount, getThreadCpuMicros() - startCpuMicros);
        } finally {
            timerThread.interrupt();
            for (HttpConnection connection : connections) {
                connection.close();
            }
        }
    }

    private void sendDueRequests() throws IOException {
        long nowMicros = getEpochMicros();
        if (nowMicros - startMicros > TIMEOUT_MICROS) {
            throw new IllegalStateException("Only %d of %d requests received a response before the timeout"
                    .formatted(responseMicros.getTotalCount(), requestCount));
        }
        while (!pendingRetries.isEmpty() && pendingRetries.getFirst().dueMicros() <= nowMicros) {
            sendRequest(pendingRetries.removeFirst().connection());
        }
        while (nextRequestIndex < requestCount && !idleConnections.isEmpty()) {
            requestStartMicros[nextRequestIndex] = load.requestsPerSecond() == 0
                    ? nowMicros
                    : startMicros + load.getScheduledOffsetMicros(nextRequestIndex);
            if (requestStartMicros[nextRequestIndex] > nowMicros) {
                return;
            }
            HttpConnection connection = idleConnections.removeFirst();
            connection.requestIndex = nextRequestIndex++;
            sendRequest(connection);
        }
    }

    private void sendRequest(HttpConnection connection) throws IOException {
        connection.sendRequest(load.requests().get(connection.requestIndex).bytes());
    }

    private void handleReadyConnection(HttpConnection connection) throws IOException {
        if (!connection.hasPendingRequest()) {
            // An idle connection becomes readable when the server closes it.
            connection.close();
            return;
        }
        int status = connection.pollStatus();
        int expectedStatus = load.requests().get(connection.requestIndex).expectedStatus();
        if (status == expectedStatus) {
            responseMicros.recordValue(getEpochMicros() - requestStartMicros[connection.requestIndex]);
            idleConnections.add(connection);
        } else if (status == HttpConnection.DISCONNECTED || status == 503) {
            retryCount++;
            pendingRetries.add(new PendingRetry(connection, getEpochMicros() + RETRY_DELAY_MICROS));
        } else if (status != HttpConnection.INCOMPLETE) {
            throw new IllegalStateException("The response status is %d, expected %d".formatted(status, expectedStatus));
        }
    }

    /// The timeout of `Selector.select` has a resolution of 1 ms, which is too coarse for a constant request rate.
    private void wakeSelectorOnSchedule() {
        if (load.requestsPerSecond() == 0) {
            return;
        }
        for (int i = 0; i < requestCount && !Thread.currentThread().isInterrupted(); i++) {
            LockSupport.parkNanos((startMicros + load.getScheduledOffsetMicros(i) + 1 - getEpochMicros()) * 1000);
            selector.wakeup();
        }
    }

    private static long getThreadCpuMicros() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1000;
    }

    private record PendingRetry(HttpConnection connection, long dueMicros) {}
}
