package cauril.webhooks.internal.admin.service;

import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlFunction;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/// The database access of an [InboxService]. Every database failure becomes an [InboxException].
public final class InboxDatabase {
    private final RateLimitedLogger logger = new RateLimitedLogger(InboxDatabase.class);
    private final Supplier<Optional<NodeServices>> nodeServices;
    private final SessionRunner runner;

    /// Creates an instance that fails with `NO_DATABASE` while `nodeServices` returns empty.
    public InboxDatabase(Supplier<Optional<NodeServices>> nodeServices, SessionRunner runner) {
        this.nodeServices = nodeServices;
        this.runner = runner;
    }

    NodeServices getNode() {
        return nodeServices
                .get()
                .filter(node -> node.schemaReady().getAsBoolean())
                .orElseThrow(() -> new InboxException(InboxException.Reason.NO_DATABASE));
    }

    <T> T runQuery(SqlFunction<T> query) {
        try {
            return runner.callWithSession(getNode(), query);
        } catch (SQLException e) {
            logger.warn(() -> "A query or command of the inbox failed: " + Database.describeFailure(e));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        throw new InboxException(InboxException.Reason.NO_DATABASE);
    }

    <T> T runCachedQuery(Function<ReportCaches, ExpiringCache<T>> cacheSelector, SqlFunction<T> query) {
        return cacheSelector.apply(getNode().caches()).getValue(() -> runQuery(query));
    }

    /// Invalidates the caches, so that the next query shows the effect of `command`.
    <T> T runCommand(SqlFunction<T> command) {
        ReportCaches caches = getNode().caches();
        try {
            return runQuery(command);
        } finally {
            caches.invalidate();
        }
    }

    /// Repeats `batch` while it returns true. No connection is held between two batches.
    void runBatches(SqlFunction<Boolean> batch) {
        boolean hasMore = true;
        while (hasMore) {
            hasMore = runCommand(batch);
        }
    }

    /// Like [#runBatches], on a new thread. It ends early if a batch fails, or if the node stops or is unhealthy.
    void startBatches(SqlFunction<Boolean> batch) {
        // The thread holds no other connection, so it can wait for the pool.
        InboxDatabase unlimited = new InboxDatabase(nodeServices, InboxDatabase::callOnPool);
        BooleanSupplier healthy = getNode().healthy();
        Thread.ofVirtual().name("cauril-backfill").start(() -> {
            try {
                unlimited.runBatches(session -> healthy.getAsBoolean() && batch.apply(session));
            } catch (InboxException e) {
                logger.warn("backfill", () -> "A backfill stopped early, and can be repeated: " + e.getMessage());
            }
        });
    }

    private static <T> T callOnPool(NodeServices node, SqlFunction<T> action) throws SQLException {
        return node.database().callWithSession(action);
    }
}
