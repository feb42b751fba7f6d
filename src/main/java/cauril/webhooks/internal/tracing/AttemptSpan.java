package cauril.webhooks.internal.tracing;

import org.jspecify.annotations.Nullable;

/// The span of one attempt of one job.
public interface AttemptSpan {
    AttemptSpan DISABLED = new AttemptSpan() {};

    /// Makes this the current span of the calling thread until the result is closed. It can be called repeatedly.
    default Scope makeCurrent() {
        return () -> {};
    }

    /// Ends the span. Call it once, when the outcome is known: after the commit or the rollback.
    ///
    /// @param errorType null if the attempt succeeded. Otherwise the class name of the exception, or a constant
    ///     such as `timed_out`; never an exception message, which can contain payer data.
    default void end(@Nullable String errorType) {}

    /// Restores the previous current span when it is closed, which must be on the same thread.
    interface Scope extends AutoCloseable {
        @Override
        void close();
    }
}
