package cauril.webhooks.internal.worker;

import static jakarta.enterprise.event.TransactionPhase.BEFORE_COMPLETION;
import static jakarta.enterprise.event.TransactionPhase.IN_PROGRESS;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.internal.observer.ObserverInterceptor;
import cauril.webhooks.internal.store.model.ClaimedJob;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import org.jspecify.annotations.Nullable;

/// Records the observer failures of one job that CDI does not propagate. Only the attempt's thread uses it.
final class ObserverFailureRecorder implements ObserverInterceptor {
    private final TransactionSynchronizationRegistry synchronizationRegistry;
    private final ClaimedJob job;
    private @Nullable AttemptFailure rollbackCause;
    private @Nullable AttemptFailure discardedFailure;

    ObserverFailureRecorder(TransactionSynchronizationRegistry synchronizationRegistry, ClaimedJob job) {
        this.synchronizationRegistry = synchronizationRegistry;
        this.job = job;
    }

    @Override
    public void interceptCall(String observerName, TransactionPhase phase, Object event, Runnable call) {
        boolean runsInAttemptTransaction = (phase == IN_PROGRESS || phase == BEFORE_COMPLETION) && isJobEvent(event);
        // The status after the previous observer is known. Only a JPA flush can have changed it since then.
        if (runsInAttemptTransaction && (rollbackCause != null || phase == BEFORE_COMPLETION) && isRollbackOnly()) {
            // The observer could only fail, and its exception would hide the real cause.
            return;
        }
        if (phase == IN_PROGRESS) {
            call.run();
        } else if (!runTransactionalObserver(observerName, phase, call)) {
            return;
        }
        if (runsInAttemptTransaction && isRollbackOnly()) {
            rollbackCause = AttemptFailure.of(
                    "marked for rollback in " + observerName,
                    observerName + " returned, but the transaction was marked for rollback during its call: by"
                            + " setRollbackOnly, or by an exception of an EJB, a @Transactional method or JPA that it"
                            + " caught. Let that exception propagate, or run that work in REQUIRES_NEW.");
        }
    }

    boolean isJobEvent(Object event) {
        return event instanceof CaurilEvent caurilEvent
                && caurilEvent.id().equals(job.getEventId())
                && caurilEvent.account().equals(job.getAccount());
    }

    /// Returns false if the observer threw.
    private boolean runTransactionalObserver(String observerName, TransactionPhase phase, Runnable call) {
        try {
            call.run();
            return true;
        } catch (Throwable thrown) {
            AttemptFailure failure = AttemptFailure.of(thrown)
                    .withExplanation("The " + phase + " observer " + observerName + " threw an exception.\n");
            // The current transaction is the attempt's, or one that an observer began with REQUIRES_NEW.
            if (phase == BEFORE_COMPLETION && synchronizationRegistry.getTransactionKey() != null) {
                synchronizationRegistry.setRollbackOnly();
                rollbackCause = failure;
            } else if (discardedFailure == null) {
                discardedFailure = failure;
            }
            return false;
        }
    }

    /// Returns the failure of the observer that marked the transaction for rollback, or null.
    @Nullable
    AttemptFailure getRollbackCause() {
        return rollbackCause;
    }

    /// Returns the first failure of an observer that ran after its transaction had ended, or null.
    @Nullable
    AttemptFailure getDiscardedFailure() {
        return discardedFailure;
    }

    /// Returns the failure to report although the attempt committed, or null. In such an attempt, a rollback cause
    /// belongs to another transaction.
    @Nullable
    AttemptFailure getFailureOfCommittedAttempt() {
        return rollbackCause == null ? discardedFailure : rollbackCause.withAdditionalFailure(discardedFailure);
    }

    private boolean isRollbackOnly() {
        return synchronizationRegistry.getTransactionStatus() == Status.STATUS_MARKED_ROLLBACK;
    }
}
