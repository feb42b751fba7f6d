package cauril.webhooks.internal.boot;

import cauril.webhooks.internal.config.ConfigurationException;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.routing.ApplicationDeclaration;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import cauril.webhooks.internal.store.model.NodeIdentity;
import cauril.webhooks.internal.store.queue.Inbox;
import cauril.webhooks.internal.store.queue.NodeRegistry;
import cauril.webhooks.internal.store.registry.GroupRegistry;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.internal.time.Timing;
import jakarta.transaction.NotSupportedException;
import jakarta.transaction.SystemException;
import jakarta.transaction.UserTransaction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/// Validates and migrates the database, and registers the node. A configuration error in the first attempt fails the
/// deployment. If the database is unavailable, the deployment proceeds and initialization is retried.
final class DatabaseInitializer {
    private static final Duration DEPLOYMENT_TIMEOUT = Duration.ofSeconds(30);

    private final RateLimitedLogger log = new RateLimitedLogger(DatabaseInitializer.class);
    private final CompletableFuture<Boolean> firstAttempt = new CompletableFuture<>();
    private final CountDownLatch cancellation = new CountDownLatch(1);
    private final Settings settings;
    private final Database database;
    private final UserTransaction transaction;

    private final SqlConsumer registration;

    /// @param registration registers the node's groups, after all other checks and before the node accepts requests
    DatabaseInitializer(Settings settings, Database database, UserTransaction transaction, SqlConsumer registration) {
        this.registration = registration;
        this.settings = settings;
        this.database = database;
        this.transaction = transaction;
    }

    /// Migrates the schema and registers the groups of `declaration`, for code that runs before the node starts. To
    /// the registry, it is a node that has started and stopped. The thread must have no JTA transaction.
    static void registerBeforeStart(Settings settings, Database database, ApplicationDeclaration declaration)
            throws SQLException {
        database.initialize(settings.schema());
        GroupRegistry registry = new GroupRegistry(new NodeIdentity("startup"), declaration);
        database.runWithSession(session -> registry.registerNode(session, _ -> {}));
    }

    /// Retries until the database is initialized, then runs `onInitialized`. Returns false if it was cancelled
    /// first.
    boolean initializeWithRetries(Runnable onInitialized) {
        try {
            do {
                try {
                    database.initialize(settings.schema());
                    database.runWithSession(session ->
                            Inbox.verifyBodyLimit(session, settings.endpoint().maxBodyBytes()));
                    verifyJtaEnlistment();
                    database.runWithSession(registration);
                    database.runWithSession(database::applySettings);
                    onInitialized.run();
                    firstAttempt.complete(true);
                    return true;
                } catch (ConfigurationException e) {
                    if (!firstAttempt.completeExceptionally(e)) {
                        log.warn(() -> "Webhooks get 503 until this configuration error is fixed: " + e.getMessage());
                    }
                } catch (SQLException | SystemException | NotSupportedException | RuntimeException e) {
                    log.warn(() -> "Webhooks get 503 until " + settings.datasource() + " is available: "
                            + Database.describeFailure(e));
                    firstAttempt.complete(false);
                }
            } while (!cancellation.await(Timing.INITIALIZATION_RETRY_DELAY.toMillis(), TimeUnit.MILLISECONDS));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return false;
    }

    /// Waits at most [#DEPLOYMENT_TIMEOUT] for the first attempt.
    ///
    /// @throws ConfigurationException if the first attempt threw it
    void awaitFirstAttempt() {
        try {
            firstAttempt.get(DEPLOYMENT_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw (ConfigurationException) e.getCause();
        } catch (TimeoutException _) {
            firstAttempt.complete(false);
            log.warn(() -> "Webhooks get 503 until " + settings.datasource() + " responds.");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    void cancel() {
        cancellation.countDown();
    }

    /// If a JTA rollback does not undo a write on the datasource, the writes of observers could commit twice.
    private void verifyJtaEnlistment() throws SQLException, SystemException, NotSupportedException {
        NodeRegistry probeRegistry = new NodeRegistry(new NodeIdentity("probe"));
        transaction.begin();
        try {
            database.runInJtaTransaction(probeRegistry::registerNode);
        } finally {
            transaction.rollback();
        }
        if (database.callWithSession(probeRegistry::isRegistered)) {
            database.runWithSession(session -> probeRegistry.removeNode(session, probeRegistry.getLocalNode()));
            throw new ConfigurationException(
                    "The datasource " + settings.datasource() + " is not a JTA datasource, so an"
                            + " observer's writes could commit twice. Set cauril.webhook.datasource to the JTA datasource of your"
                            + " entities (jta=true on WildFly, no non-transactional connections on Payara).");
        }
    }
}
