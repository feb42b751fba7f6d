package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.json.Envelope;
import java.sql.SQLException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// Queries on first use whether an event is stale. The result cannot change during the attempt, because no other job
/// of its object and group runs.
final class LazyStaleCheck implements BooleanSupplier {
    @FunctionalInterface
    interface StaleQuery {
        boolean isStale(Envelope envelope) throws SQLException;
    }

    private final StaleQuery query;
    private final Envelope envelope;
    private volatile @Nullable Boolean cachedResult;

    LazyStaleCheck(StaleQuery query, Envelope envelope) {
        this.query = query;
        this.envelope = envelope;
    }

    @Override
    public boolean getAsBoolean() {
        Boolean stale = cachedResult;
        if (stale == null) {
            try {
                stale = envelope.objectId() != null && envelope.createdAt() != null && query.isStale(envelope);
            } catch (SQLException e) {
                throw new IllegalStateException("Could not query whether the event is stale.", e);
            }
            cachedResult = stale;
        }
        return stale;
    }
}
