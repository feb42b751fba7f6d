package cauril.webhooks.internal.admin.service;

import cauril.webhooks.internal.telemetry.Diagnosis;
import cauril.webhooks.internal.telemetry.RejectionCause;
import cauril.webhooks.internal.telemetry.RequestOutcome;
import java.time.Clock;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/// The webhook requests that this node has rejected since it started, by account and cause. It is kept in memory,
/// so that a rejected request causes no database access. Accounts and causes are finite, so nothing is evicted.
public final class RejectedRequestLog {
    /// The rejections with one account and cause.
    ///
    /// @param account null if the path belongs to no account
    /// @param diagnosis that of a recent request
    public record Entry(
            @Nullable String account,
            RequestOutcome outcome,
            RejectionCause cause,
            long count,
            Diagnosis diagnosis,
            Instant lastRejectedAt) {}

    private record Key(@Nullable String account, RejectionCause cause) {}

    private final SequencedMap<Key, Entry> entries = new LinkedHashMap<>();
    private final Clock clock;

    public RejectedRequestLog(Clock clock) {
        this.clock = clock;
    }

    /// Counts a rejection. If `diagnosis` is null, the entry keeps its previous one.
    public synchronized void addRejection(
            @Nullable String account, RequestOutcome outcome, RejectionCause cause, @Nullable Diagnosis diagnosis) {
        Key key = new Key(account, cause);
        Entry previous = entries.get(key);
        if (diagnosis == null) {
            diagnosis = previous == null ? new Diagnosis(cause.toExternalName()) : previous.diagnosis();
        }
        long count = previous == null ? 1 : previous.count() + 1;
        entries.putFirst(key, new Entry(account, outcome, cause, count, diagnosis, clock.instant()));
    }

    /// Returns the entries, most recently rejected first.
    public synchronized List<Entry> getEntries() {
        return List.copyOf(entries.values());
    }
}
