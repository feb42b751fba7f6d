package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.json.Envelope;
import cauril.webhooks.internal.json.EventBody;
import cauril.webhooks.internal.json.EventContext;
import cauril.webhooks.internal.observer.ObserverInvoker;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.internal.tracing.AttemptSpan;
import cauril.webhooks.internal.tracing.Tracing;
import jakarta.transaction.Status;
import jakarta.transaction.SystemException;
import jakarta.transaction.UserTransaction;
import org.jspecify.annotations.Nullable;

/// Calls the observers of one job at a time, in that job's own request context and span. Each worker task has its own
/// instance.
public final class JobInvoker implements AutoCloseable {
    private static final RateLimitedLogger LOG = new RateLimitedLogger(JobInvoker.class);

    private final ObserverInvoker invoker;
    private final UserTransaction transaction;
    private final Tracing tracing;
    private AttemptSpan.@Nullable Scope spanScope;
    private boolean requestContextActive;

    /// Takes ownership of `invoker`.
    public JobInvoker(ObserverInvoker invoker, UserTransaction transaction, Tracing tracing) {
        this.invoker = invoker;
        this.transaction = transaction;
        this.tracing = tracing;
    }

    /// Propagates what the observers throw. The request context and the span stay current until the next call of
    /// any method, because the transactional observers need them too.
    void invokeObservers(RunningAttempt attempt, AttemptJob job, byte[] bytes, LazyStaleCheck.StaleQuery staleQuery) {
        // Otherwise the previous job's span would be the parent of this one.
        endScope();
        ClaimedJob claimedJob = job.getJob();
        EventBody body = new EventBody(bytes);
        Envelope envelope = claimedJob.getEnvelope() == null ? body.parseEnvelope() : claimedJob.getEnvelope();
        EventContext context = new EventContext(
                claimedJob.getAccount(),
                envelope,
                body,
                claimedJob.getClaimHandle().attemptCount() + 1,
                new LazyStaleCheck(staleQuery, envelope));
        AttemptSpan span = tracing.startAttemptSpan(context, attempt.getPolicy().name(), claimedJob.getTraceParent());
        job.setSpan(span);
        startScope(span);
        invoker.invokeObservers(context, job.getSelection());
    }

    /// Replaces the request context with a new one, and makes `span` current.
    void startScope(AttemptSpan span) {
        endScope();
        invoker.activateRequestContext();
        requestContextActive = true;
        spanScope = span.makeCurrent();
    }

    /// Returns whether the thread had a transaction, which is now rolled back. Throws no exception.
    boolean rollBackOpenTransaction() {
        // An interrupt that was meant for the observers must not abort the rollback.
        Thread.interrupted();
        try {
            if (transaction.getStatus() == Status.STATUS_NO_TRANSACTION) {
                return false;
            }
            transaction.rollback();
        } catch (SystemException | RuntimeException e) {
            LOG.warn(() ->
                    "Could not roll back an attempt; the database will roll it back: " + Database.describeFailure(e));
        }
        return true;
    }

    /// Ends the request context, and restores the thread's span. Throws no exception.
    void endScope() {
        try {
            if (requestContextActive) {
                requestContextActive = false;
                invoker.deactivateRequestContext();
            }
        } catch (RuntimeException e) {
            LOG.warn(() -> "Could not deactivate the request context of an attempt: " + Database.describeFailure(e));
        }
        if (spanScope != null) {
            spanScope.close();
            spanScope = null;
        }
    }

    @Override
    public void close() {
        invoker.close();
    }
}
