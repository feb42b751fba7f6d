package cauril.webhooks.internal.admin.service;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Caches one query result. Its time to live is proportional to the query's duration, so that polling the counts of a
/// large backlog does not slow down its processing.
final class ExpiringCache<T> {
    private static final int TTL_PER_LOAD_DURATION = 20;
    private static final long MAX_TTL_NANOS = Duration.ofSeconds(4).toNanos();

    private record Entry<T>(T value, long expiresAtNanos, long generation) {}

    private final AtomicLong generation = new AtomicLong();
    private volatile @Nullable Entry<T> cachedEntry;

    T getValue(Supplier<T> loader) {
        long startNanos = System.nanoTime();
        long currentGeneration = generation.get();
        Entry<T> entry = cachedEntry;
        if (entry == null || entry.generation() != currentGeneration || startNanos - entry.expiresAtNanos() >= 0) {
            T value = loader.get();
            long ttlNanos = Math.min(MAX_TTL_NANOS, (System.nanoTime() - startNanos) * TTL_PER_LOAD_DURATION);
            entry = new Entry<>(value, startNanos + ttlNanos, currentGeneration);
            cachedEntry = entry;
        }
        return entry.value();
    }

    /// Invalidates the cached value, and the result of any load that is in progress.
    void invalidate() {
        generation.incrementAndGet();
    }
}
