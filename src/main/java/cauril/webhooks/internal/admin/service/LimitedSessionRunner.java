package cauril.webhooks.internal.admin.service;

import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlFunction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/// Runs the calls of the admin endpoints with limited concurrency, so that they cannot exhaust the connection pool
/// that the workers use.
public final class LimitedSessionRunner implements SessionRunner {
    private static final int MAX_CONCURRENT_CALLS = 2;
    private static final int MAX_WAITING_CALLS = 8;
    private static final Duration ACQUIRE_TIMEOUT = Duration.ofSeconds(10);

    private final Semaphore permits = new Semaphore(MAX_CONCURRENT_CALLS, true);

    @Override
    public <T> T callWithSession(NodeServices node, SqlFunction<T> action) throws SQLException, InterruptedException {
        if (permits.getQueueLength() >= MAX_WAITING_CALLS
                || !permits.tryAcquire(ACQUIRE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new InboxException(InboxException.Reason.BUSY);
        }
        try {
            return node.database().callWithSession(action);
        } finally {
            permits.release();
        }
    }
}
