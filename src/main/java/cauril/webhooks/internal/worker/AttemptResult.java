package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.text.LogSanitizer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/// What happened to a claimed job. A result only reports facts: the retry policy derives the job's next state from
/// it.
///
/// The `cause` strings of the failures are stored, and operators filter by them.
public sealed interface AttemptResult {
    AttemptResult COMMITTED = new Committed(null);

    /// The transaction committed, so the job is done. In a group that is not transactional, the observers returned,
    /// and the completion remains to be written.
    ///
    /// @param observerFailure the failure of an observer that could not prevent the commit, such as an
    ///     `AFTER_SUCCESS` observer; null if there was none
    record Committed(@Nullable AttemptFailure observerFailure) implements AttemptResult {}

    /// The job is not done, so its claim must be released.
    sealed interface Uncommitted extends AttemptResult {}

    /// No observer was called, so no attempt is recorded.
    enum NotStarted implements Uncommitted {
        /// A job of the same object can be claimed immediately.
        REQUEUED,
        /// Claiming the job again immediately would not help, so it waits for the next poll of any node.
        DEFERRED,
        /// The event's `livemode` does not match `cauril.webhook.mode`.
        SKIPPED,
        /// The event's type is paused.
        PAUSED
    }

    /// The transaction of several jobs did not commit. No attempt is recorded, and each job then runs alone.
    record BatchRolledBack(Unsuccessful cause) implements Uncommitted {}

    /// The observers were called, or may have been, and the transaction did not commit.
    sealed interface Unsuccessful extends Uncommitted {
        AttemptFailure failure();
    }

    /// The worker was interrupted, and may still be running with its transaction open.
    sealed interface Cancelled extends Unsuccessful {
        String stackTrace();

        /// Returns the result for an attempt that had already committed, so that the cancellation interrupted an
        /// `AFTER_SUCCESS` or `AFTER_COMPLETION` observer.
        default Committed toCommitted() {
            String reason = switch (this) {
                case CancelledOnTimeout result -> "exceeded cauril.webhook.timeout (" + result.timeout() + ")";
                case CancelledOnShutdown _ -> "was still running when the node stopped";
            };
            return new Committed(AttemptFailure.of(
                    failure().cause() + " after the commit",
                    "The transaction committed, but a later observer " + reason + " and was interrupted. Stack trace:"
                            + stackTrace()));
        }
    }

    /// An observer threw an exception, or the transaction rolled back.
    record Failed(AttemptFailure failure) implements Unsuccessful {}

    /// The worker rolled the transaction back after `timeout` had elapsed.
    record TimedOut(Duration timeout) implements Unsuccessful {
        @Override
        public AttemptFailure failure() {
            return createTimeoutFailure(timeout, "");
        }
    }

    /// The scheduler cancelled the attempt, which was still running at `stackTrace` after `timeout`.
    record CancelledOnTimeout(Duration timeout, String stackTrace) implements Cancelled {
        @Override
        public AttemptFailure failure() {
            return createTimeoutFailure(timeout, " Stack trace:" + stackTrace);
        }
    }

    /// The scheduler cancelled the attempt, which was still running at `stackTrace` after the shutdown timeout.
    record CancelledOnShutdown(String stackTrace) implements Cancelled {
        @Override
        public AttemptFailure failure() {
            return AttemptFailure.of(
                    "node stopped", "The node stopped before the attempt ended. Stack trace:" + stackTrace);
        }
    }

    /// The node that held the claim stopped sending heartbeats.
    record NodeLost(String nodeName) implements Unsuccessful {
        @Override
        public AttemptFailure failure() {
            return AttemptFailure.of(
                    "node lost",
                    "Node " + LogSanitizer.sanitize(nodeName) + " stopped sending heartbeats while it held the claim:"
                            + " it crashed, was suspended or could not reach the database.");
        }
    }

    private static AttemptFailure createTimeoutFailure(Duration timeout, String detailSuffix) {
        return AttemptFailure.of(
                "timed out",
                "The attempt exceeded cauril.webhook.timeout (" + timeout + " in its group) and was cancelled."
                        + detailSuffix);
    }
}
