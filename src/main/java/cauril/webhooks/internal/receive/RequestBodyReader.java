package cauril.webhooks.internal.receive;

import cauril.webhooks.internal.receive.ReadTimeoutMonitor.MonitoredRead;
import cauril.webhooks.internal.telemetry.RejectionCause;
import cauril.webhooks.internal.telemetry.RequestOutcome;
import cauril.webhooks.internal.time.Timing;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/// Reads one request body within three limits: its size, the read timeout, and a memory budget that all large bodies
/// share. Closing the reader returns its reservation to that budget.
final class RequestBodyReader implements AutoCloseable {
    /// A body up to this size needs no reservation, so large invalid requests cannot block normal events.
    private static final int MAX_UNRESERVED_BYTES = 64 << 10;

    private static final int INITIAL_BUFFER_BYTES = 4 << 10;
    private static final WebhookResponse READ_TIMEOUT = new WebhookResponse(
            RequestOutcome.BODY_TIMEOUT, RejectionCause.BODY_TIMEOUT, "timed out reading the request body");
    private static final WebhookResponse MEMORY_EXHAUSTED = WebhookResponse.ofUnavailable(
            RejectionCause.OVERLOADED, "too many large bodies are being read concurrently");

    private final int maxBodyBytes;
    private final Semaphore memoryBudget;
    private int reservedBytes;

    RequestBodyReader(int maxBodyBytes, Semaphore memoryBudget) {
        this.maxBodyBytes = maxBodyBytes;
        this.memoryBudget = memoryBudget;
    }

    /// One permit is one byte. The budget is only 1/16 of the heap, because parsing and storing a body need several
    /// times its size.
    static Semaphore createMemoryBudget(int maxBodyBytes) {
        long budgetBytes = Math.min(Runtime.getRuntime().maxMemory() / 16, 1 << 30);
        return new Semaphore((int) Math.max(budgetBytes, maxBodyBytes + 1L), true);
    }

    void verifyLength(long length) throws RequestRejectedException {
        if (length > maxBodyBytes) {
            throw new RequestRejectedException(new WebhookResponse(
                    RequestOutcome.TOO_LARGE,
                    RejectionCause.BODY_TOO_LARGE,
                    "the body exceeds " + maxBodyBytes + " bytes (cauril.webhook.max-body-bytes)"));
        }
    }

    /// @param contentLength at most `maxBodyBytes`, or negative if the length is unknown
    byte[] readBody(InputStream input, long contentLength, ReadTimeoutMonitor monitor)
            throws IOException, RequestRejectedException {
        MonitoredRead monitoredRead = monitor.startMonitoring();
        try (monitoredRead) {
            return readBytes(input, contentLength, monitoredRead);
        } catch (IOException e) {
            if (monitoredRead.isTimedOut()) {
                throw new RequestRejectedException(READ_TIMEOUT);
            }
            throw e;
        } catch (InterruptedException _) {
            throw new RequestRejectedException(MEMORY_EXHAUSTED);
        }
    }

    @Override
    public void close() {
        if (reservedBytes > 0) {
            memoryBudget.release(reservedBytes);
            reservedBytes = 0;
        }
    }

    private byte[] readBytes(InputStream input, long contentLength, MonitoredRead monitoredRead)
            throws IOException, InterruptedException, RequestRejectedException {
        int maxLength = contentLength < 0 ? maxBodyBytes + 1 : (int) contentLength;
        byte[] buffer = new byte[Math.min(maxLength, contentLength < 0 ? INITIAL_BUFFER_BYTES : MAX_UNRESERVED_BYTES)];
        int length = 0;
        while (length < maxLength) {
            if (length == buffer.length) {
                buffer = growBuffer(buffer, maxLength);
            }
            int readCount = input.read(buffer, length, buffer.length - length);
            if (readCount < 0) {
                break;
            }
            length += readCount;
            if (monitoredRead.isTimedOut()) {
                throw new RequestRejectedException(READ_TIMEOUT);
            }
        }
        verifyLength(length);
        return length == buffer.length ? buffer : Arrays.copyOf(buffer, length);
    }

    // It reserves all of `maxLength` in one step: readers with partial reservations could deadlock.
    private byte[] growBuffer(byte[] buffer, int maxLength) throws InterruptedException, RequestRejectedException {
        if (buffer.length >= MAX_UNRESERVED_BYTES && reservedBytes == 0) {
            if (!memoryBudget.tryAcquire(maxLength, Timing.BODY_MEMORY_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new RequestRejectedException(MEMORY_EXHAUSTED);
            }
            reservedBytes = maxLength;
        }
        return Arrays.copyOf(buffer, (int) Math.min(maxLength, buffer.length * 4L));
    }
}
