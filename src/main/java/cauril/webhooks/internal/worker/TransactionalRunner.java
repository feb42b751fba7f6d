package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.observer.ObserverInvoker;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.LockResult;
import cauril.webhooks.internal.store.model.NodeIdentity;
import cauril.webhooks.internal.store.queue.AttemptGuard;
import cauril.webhooks.internal.store.queue.JobQueue;
import cauril.webhooks.internal.store.queue.SpareConnectionProbe;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.internal.tracing.AttemptSpan;
import cauril.webhooks.internal.worker.AttemptResult.NotStarted;
import jakarta.transaction.NotSupportedException;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.SystemException;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.UserTransaction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Runs the observers of a batch of jobs and marks the jobs done, in one JTA transaction. Each worker task has its own
/// instance.
public final class TransactionalRunner implements AttemptRunner {
    private static final RateLimitedLogger LOG = new RateLimitedLogger(TransactionalRunner.class);
    private static final int TIMEOUT_MARGIN_SECONDS = 30;
    private static final String CONNECTION_LOST_HINT = "The database connection of the attempt was closed. Unless the"
            + " database was unavailable, check idle_in_transaction_session_timeout (PostgreSQL),"
            + " idle_transaction_timeout and wait_timeout (MariaDB), and proxy timeouts.\n";
    private static final AttemptFailure ROLLBACK_ONLY = AttemptFailure.of(
            "marked for rollback",
            "The observers returned, but the transaction was marked for rollback: by setRollbackOnly, by an exception"
                    + " that an observer caught, or by the server's transaction timeout.");

    private final UserTransaction transaction;
    private final TransactionSynchronizationRegistry synchronizationRegistry;
    private final JobInvoker invoker;
    private final Database database;
    private final JobQueue jobQueue;
    private final NodeIdentity identity;
    private final SpareConnectionProbe connectionProbe;
    private final Function<ClaimedJob, Set<JobType>> successorTypes;

    /// Takes ownership of `invoker`.
    ///
    /// @param successorTypes returns the types of which the transaction of a job may claim its object's next job
    public TransactionalRunner(
            UserTransaction transaction,
            TransactionSynchronizationRegistry synchronizationRegistry,
            JobInvoker invoker,
            Database database,
            JobQueue jobQueue,
            NodeIdentity identity,
            SpareConnectionProbe connectionProbe,
            Function<ClaimedJob, Set<JobType>> successorTypes) {
        this.transaction = transaction;
        this.synchronizationRegistry = synchronizationRegistry;
        this.invoker = invoker;
        this.database = database;
        this.jobQueue = jobQueue;
        this.identity = identity;
        this.connectionProbe = connectionProbe;
        this.successorTypes = successorTypes;
    }

    @Override
    public AttemptResult runAttempt(RunningAttempt attempt) {
        var interceptor = new AttemptInterceptor(synchronizationRegistry, invoker);
        return ObserverInvoker.callWithInterceptor(interceptor, () -> runTransaction(attempt, interceptor));
    }

    @Override
    public void close() {
        invoker.close();
    }

    private AttemptResult runTransaction(RunningAttempt attempt, AttemptInterceptor interceptor) {
        List<ClaimedJob> jobs =
                attempt.getActiveJobs().stream().map(AttemptJob::getJob).toList();
        try (AttemptGuard guard = new AttemptGuard(database, jobs)) {
            AttemptFailure failure;
            try {
                if (!beginAttempt(attempt, guard)) {
                    return NotStarted.DEFERRED;
                }
                invokeObservers(attempt, guard, interceptor);
                Optional<AttemptFailure> commitFailure = commitTransaction(attempt, guard);
                if (commitFailure.isEmpty()) {
                    interceptor.recordFailuresAfterCommit();
                    return AttemptResult.COMMITTED;
                }
                failure = Objects.requireNonNullElse(interceptor.findRollbackCause(), commitFailure.get());
            } catch (Throwable thrown) {
                if (!attempt.isStarted()) {
                    LOG.warn(() ->
                            "Could not start an attempt; it will be retried: " + Database.describeFailure(thrown));
                    return NotStarted.DEFERRED;
                }
                failure = AttemptFailure.of(thrown);
            } finally {
                invoker.rollBackOpenTransaction();
                connectionProbe.onAttemptDisconnected(guard);
                invoker.endScope();
            }
            if (attempt.isTimedOut()) {
                return new AttemptResult.TimedOut(attempt.getTimeout());
            }
            // Evaluated after the rollback, which may be the first statement to detect a lost connection, and which
            // calls the AFTER_FAILURE observers.
            return new AttemptResult.Failed(
                    failure.withExplanation(guard.isConnectionLost() ? CONNECTION_LOST_HINT : "")
                            .withAdditionalFailure(interceptor.getDiscardedFailure()));
        }
    }

    /// Begins the transaction, and excludes the jobs whose object it cannot lock. Returns false if no observer may
    /// be called.
    private boolean beginAttempt(RunningAttempt attempt, AttemptGuard guard)
            throws SQLException, SystemException, NotSupportedException {
        List<AttemptJob> jobs = attempt.getActiveJobs();
        // A job that has crashed is alone in its batch.
        ClaimHandle claimHandle = jobs.getFirst().getJob().getClaimHandle();
        if (claimHandle.crashCount() > 0) {
            database.runWithSession(session -> jobQueue.markAttemptStarted(session, claimHandle));
        }
        beginTransaction(attempt.getTimeout());
        List<LockResult> lockResults = guard.acquireLocks();
        connectionProbe.onAttemptConnected(guard);
        synchronizationRegistry.registerInterposedSynchronization(new GuardSynchronization(guard, connectionProbe));
        for (int i = 0; i < jobs.size(); i++) {
            jobs.get(i).applyLockResult(lockResults.get(i));
        }
        return lockResults.contains(LockResult.ACQUIRED) && attempt.tryStart();
    }

    private void beginTransaction(Duration timeout) throws SystemException, NotSupportedException {
        // WildFly's default transaction timeout may be shorter than `timeout`. Payara has no default, and with
        // a timeout it keeps every finished transaction in a timer queue, and so in memory, until that timeout
        // elapses.
        if (transaction.getClass().getName().startsWith("com.sun.enterprise.")) {
            transaction.begin();
            return;
        }
        transaction.setTransactionTimeout(
                (int) Math.min(Integer.MAX_VALUE, timeout.toSeconds() + TIMEOUT_MARGIN_SECONDS));
        try {
            transaction.begin();
        } finally {
            // The value stays on the thread, which the host application's tasks can share. 0 restores the default.
            transaction.setTransactionTimeout(0);
        }
    }

    private void invokeObservers(RunningAttempt attempt, AttemptGuard guard, AttemptInterceptor interceptor)
            throws SystemException {
        List<AttemptJob> jobs = attempt.getActiveJobs();
        for (int i = 0; i < jobs.size(); i++) {
            // Neither state can be undone, so the commit fails and no job is done without its observers.
            if (i > 0 && (attempt.isFinished() || transaction.getStatus() != Status.STATUS_ACTIVE)) {
                break;
            }
            AttemptJob job = jobs.get(i);
            interceptor.startJob(job);
            invoker.invokeObservers(
                    attempt, job, guard.getBody(job.getJob()), envelope -> guard.isStale(job.getJob(), envelope));
        }
        if (jobs.size() > 1) {
            // The JPA flush may call entity listeners, which must not see the beans of the last event.
            invoker.startScope(AttemptSpan.DISABLED);
        }
    }

    /// Returns the failure if the transaction did not commit.
    private Optional<AttemptFailure> commitTransaction(RunningAttempt attempt, AttemptGuard guard)
            throws SystemException {
        if (transaction.getStatus() != Status.STATUS_ACTIVE) {
            return Optional.of(ROLLBACK_ONLY);
        }
        CommitSynchronization synchronization = new CommitSynchronization(attempt, guard);
        synchronizationRegistry.registerInterposedSynchronization(synchronization);
        try {
            transaction.commit();
            return Optional.empty();
        } catch (Exception e) {
            return Optional.of(AttemptFailure.of(Objects.requireNonNullElse(synchronization.failure, e)));
        }
    }

    /// Closes `guard` when the transaction ends, with any status. The connection then returns to the pool, although
    /// transactional observers and `@PreDestroy` methods still run. If one of them hangs, it must not block the
    /// object, and its timeout must not terminate a session that the host uses by then.
    private record GuardSynchronization(AttemptGuard guard, SpareConnectionProbe connectionProbe)
            implements Synchronization {
        @Override
        public void beforeCompletion() {}

        @Override
        public void afterCompletion(int status) {
            connectionProbe.onAttemptDisconnected(guard);
            guard.close();
        }
    }

    /// Interposed and registered last. So `beforeCompletion` runs after the JPA flush and the `BEFORE_COMPLETION`
    /// observers, and `afterCompletion` runs before the `AFTER_SUCCESS` observers.
    private final class CommitSynchronization implements Synchronization {
        private final RunningAttempt attempt;
        private final AttemptGuard guard;
        private @Nullable Exception failure;

        CommitSynchronization(RunningAttempt attempt, AttemptGuard guard) {
            this.attempt = attempt;
            this.guard = guard;
        }

        @Override
        public void beforeCompletion() {
            if (synchronizationRegistry.getRollbackOnly()) {
                return;
            }
            try {
                if (attempt.isFinished() || attempt.isTimedOut()) {
                    throw new IllegalStateException("The attempt was cancelled or exceeded cauril.webhook.timeout ("
                            + attempt.getTimeout() + ").");
                }
                claimSuccessor();
                guard.verifyBeforeCommit();
            } catch (SQLException | RuntimeException e) {
                failure = e;
                synchronizationRegistry.setRollbackOnly();
            }
        }

        @Override
        public void afterCompletion(int status) {
            if (status == Status.STATUS_COMMITTED) {
                attempt.markCommitted();
            }
        }

        private void claimSuccessor() throws SQLException {
            List<AttemptJob> jobs = attempt.getActiveJobs();
            Set<JobType> jobTypes =
                    jobs.size() == 1 ? successorTypes.apply(jobs.getFirst().getJob()) : Set.of();
            if (!jobTypes.isEmpty()) {
                guard.claimNextJob(identity, jobTypes).ifPresent(jobs.getFirst()::setSuccessor);
            }
        }
    }
}
