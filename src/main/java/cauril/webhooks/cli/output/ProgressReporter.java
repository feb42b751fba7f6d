package cauril.webhooks.cli.output;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.PrintWriter;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/// Prints a progress line every 2 seconds until it is closed.
public final class ProgressReporter implements AutoCloseable {
    private static final int INTERVAL_SECONDS = 2;

    private final ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor();

    private ProgressReporter() {}

    @SuppressWarnings("FutureReturnValueIgnored") // close() cancels the task.
    public static ProgressReporter start(PrintWriter err, Supplier<String> progressLine) {
        ProgressReporter reporter = new ProgressReporter();
        reporter.executor.scheduleWithFixedDelay(
                () -> err.println("... " + progressLine.get()), INTERVAL_SECONDS, INTERVAL_SECONDS, SECONDS);
        return reporter;
    }

    @Override
    public void close() {
        executor.shutdownNow();
    }
}
