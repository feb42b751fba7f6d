package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.observer.ObserverInterceptor;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Attributes each observer call in a transaction to one of its jobs. Only the attempt's thread uses it.
///
/// The transactional observers of a batch run after all its events were fired. Each gets a new request context, so that
/// it never sees the beans of another event.
final class AttemptInterceptor implements ObserverInterceptor {
    private record Entry(AttemptJob job, ObserverFailureRecorder recorder) {}

    private final List<Entry> entries = new ArrayList<>();
    private final TransactionSynchronizationRegistry synchronizationRegistry;
    private final JobInvoker invoker;

    /// An event that the application fires is attributed to the job whose observers ran last.
    private @Nullable Entry currentEntry;

    /// The number of observer calls in progress, which is above 1 while an observer fires an event.
    private int callDepth;

    AttemptInterceptor(TransactionSynchronizationRegistry synchronizationRegistry, JobInvoker invoker) {
        this.synchronizationRegistry = synchronizationRegistry;
        this.invoker = invoker;
    }

    /// Call it before the event of `job` is fired.
    void startJob(AttemptJob job) {
        currentEntry = new Entry(job, new ObserverFailureRecorder(synchronizationRegistry, job.getJob()));
        entries.add(currentEntry);
    }

    @Override
    public void interceptCall(String observerName, TransactionPhase phase, Object event, Runnable call) {
        if (phase != TransactionPhase.IN_PROGRESS && callDepth == 0 && entries.size() > 1) {
            currentEntry = entries.stream()
                    .filter(entry -> entry.recorder().isJobEvent(event))
                    .findFirst()
                    .orElse(currentEntry);
            invoker.startScope(Objects.requireNonNull(currentEntry).job().getSpan());
        }
        if (currentEntry == null) {
            call.run();
            return;
        }
        callDepth++;
        try {
            currentEntry.recorder().interceptCall(observerName, phase, event, call);
        } finally {
            callDepth--;
        }
    }

    /// Call it after the commit. Each job whose observer failed without preventing it gets its own result.
    void recordFailuresAfterCommit() {
        for (Entry entry : entries) {
            AttemptFailure failure = entry.recorder().getFailureOfCommittedAttempt();
            if (failure != null) {
                entry.job().setResult(new AttemptResult.Committed(failure));
            }
        }
    }

    /// Returns the failure of the first observer that marked the transaction for rollback, or null.
    @Nullable
    AttemptFailure findRollbackCause() {
        for (Entry entry : entries) {
            if (entry.recorder().getRollbackCause() != null) {
                return entry.recorder().getRollbackCause();
            }
        }
        return null;
    }

    /// Returns the first failure of an observer of the current job that ran after its transaction had ended, or
    /// null.
    @Nullable
    AttemptFailure getDiscardedFailure() {
        return currentEntry == null ? null : currentEntry.recorder().getDiscardedFailure();
    }
}
