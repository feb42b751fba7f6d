package cauril.webhooks.cli.simulate;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Supplies the sender threads with requests in order of due time. The queue contains the retries and only the next
/// planned request, so its size does not depend on the number of events. Thread-safe.
final class RequestScheduler {
    /// After a stall, the schedule may lag by at most this time, which limits the burst that follows.
    private static final long MAX_LAG_NANOS = Duration.ofMillis(100).toNanos();

    /// @param attempt the one-based position in [CaurilRetrySchedule]
    /// @param dueNanos a value of [System#nanoTime()]
    record Request(int eventIndex, int urlIndex, int attempt, long dueNanos) implements Delayed {
        @Override
        public long getDelay(TimeUnit unit) {
            return unit.convert(dueNanos - System.nanoTime(), NANOSECONDS);
        }

        @Override
        public int compareTo(Delayed other) {
            return Long.signum(dueNanos - ((Request) other).dueNanos);
        }
    }

    private final DelayQueue<Request> queue = new DelayQueue<>();
    private final Request endMarker = new Request(-1, -1, -1, System.nanoTime());
    private final SimulationConfig config;
    private final SplittableRandom random;
    private final int[] eventIndexes;
    private final int firstAttempt;
    private final int copiesPerEvent;
    private final long intervalNanos;
    private int plannedCount;
    private int nextPlannedIndex;
    private long nextPlannedNanos = System.nanoTime();

    /// The number of requests that are queued or in flight.
    private int incompleteCount;

    /// Schedules `eventIndexes` in the given order, each starting at `firstAttempt` of the retry schedule.
    RequestScheduler(SimulationConfig config, int[] eventIndexes, int firstAttempt, SplittableRandom random) {
        this.config = config;
        this.eventIndexes = eventIndexes;
        this.firstAttempt = firstAttempt;
        this.random = random;
        copiesPerEvent = config.everyUrl ? config.urls.size() : 1;
        plannedCount = eventIndexes.length * copiesPerEvent;
        double requestsPerEvent = Math.max(1, (double) eventIndexes.length / config.eventCount) * copiesPerEvent;
        intervalNanos = config.eventsPerSecond == 0
                ? 0
                : (long) (SECONDS.toNanos(1) / (config.eventsPerSecond * requestsPerEvent));
        enqueueNextPlannedRequest();
        enqueueEndMarkerIfComplete();
    }

    /// Blocks until a request is due. The caller must pass it to [#completeRequest]. Returns null when all requests
    /// are complete.
    @Nullable
    Request takeRequest() throws InterruptedException {
        Request request = queue.take();
        if (request.equals(endMarker)) {
            queue.add(endMarker); // For the next sender thread.
            return null;
        }
        if (request.attempt() == firstAttempt) {
            enqueueNextPlannedRequest();
        }
        return request;
    }

    /// Schedules a retry of `request`, unless it was acknowledged or was the last attempt.
    synchronized void completeRequest(Request request, boolean acknowledged) {
        incompleteCount--;
        if (!acknowledged && request.attempt() < CaurilRetrySchedule.MAX_ATTEMPTS) {
            int urlIndex = config.everyUrl ? request.urlIndex() : (request.urlIndex() + 1) % config.urls.size();
            Duration delay = CaurilRetrySchedule.computeDelay(request.attempt(), config.speedFactor, random);
            enqueueRequest(new Request(
                    request.eventIndex(), urlIndex, request.attempt() + 1, System.nanoTime() + delay.toNanos()));
        }
        enqueueEndMarkerIfComplete();
    }

    /// Cancels the planned requests that have not started. Retries remain scheduled.
    synchronized void cancelPlannedRequests() {
        plannedCount = nextPlannedIndex;
        for (Request request : queue) {
            if (request.attempt() == firstAttempt && queue.remove(request)) {
                incompleteCount--;
            }
        }
        enqueueEndMarkerIfComplete();
    }

    private synchronized void enqueueNextPlannedRequest() {
        if (nextPlannedIndex < plannedCount) {
            int index = nextPlannedIndex++;
            long now = System.nanoTime();
            long delayNanos = Math.max(nextPlannedNanos - now, -MAX_LAG_NANOS);
            nextPlannedNanos = now + delayNanos + intervalNanos;
            // The due time is not in the past, so that the retries that are already due are sent first.
            enqueueRequest(new Request(
                    eventIndexes[index / copiesPerEvent],
                    index % config.urls.size(),
                    firstAttempt,
                    now + Math.max(delayNanos, 0)));
        }
    }

    private void enqueueRequest(Request request) {
        incompleteCount++;
        queue.add(request);
    }

    private void enqueueEndMarkerIfComplete() {
        if (incompleteCount == 0) {
            queue.add(endMarker);
        }
    }
}
