package cauril.webhooks.internal.worker;

/// Runs consecutive attempts on one worker thread.
public interface AttemptRunner extends AutoCloseable {
    /// Throws no exception, and leaves no transaction open.
    AttemptResult runAttempt(RunningAttempt attempt);

    @Override
    default void close() {}
}
