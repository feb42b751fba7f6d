package cauril.webhooks.internal.worker;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.internal.store.StoreFixture.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.internal.observer.ObserverInvoker;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.ObserverSelection;
import cauril.webhooks.internal.store.StoreFixture;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.NodeIdentity;
import cauril.webhooks.internal.store.queue.SpareConnectionProbe;
import cauril.webhooks.internal.time.ManualTimeSource;
import cauril.webhooks.internal.tracing.Tracing;
import jakarta.enterprise.context.control.RequestContextController;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.UserTransaction;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// Tests that a timeout or an abort cannot affect the connection of a failed attempt after it returned to the pool.
/// JTA and CDI are stubs. The database is HSQLDB, whose sessions are terminated by id.
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TransactionalRunnerTest {
    private final TestDatabase testDatabase = DatabaseType.HSQLDB.createDatabase();
    private final StoreFixture node = new StoreFixture(testDatabase);
    private final ClaimedJob job = node.storeAndClaim(createPaymentEvent("a", "p", 1));
    private final List<Synchronization> synchronizations = new ArrayList<>();
    private final CompletableFuture<Void> cancellationStarted = new CompletableFuture<>();
    private final CompletableFuture<Thread> completionThread = new CompletableFuture<>();
    private final CompletableFuture<Thread.State> completionStateDuringCancellation = new CompletableFuture<>();
    private Connection connection;

    @BeforeEach
    void openConnection() throws SQLException {
        connection = testDatabase.createDataSource().getConnection();
        connection.setAutoCommit(false);
        node.enlistedConnection = connection;
    }

    @AfterEach
    void closeDatabase() throws SQLException {
        connection.close();
        node.close();
        testDatabase.closeFiles();
    }

    @Test
    void timeoutAfterRollbackDoesNotRollBackHostTransaction() throws SQLException {
        testDatabase.executeStatements("CREATE TABLE host_rows (id INT)");

        runFailingAttempt(
                () -> {},
                () -> Unchecked.run(() -> {
                    try (Statement statement = connection.createStatement()) {
                        statement.execute("INSERT INTO host_rows VALUES (1)");
                    }
                    node.terminateSession(job);
                }));
        connection.commit();

        assertThat(testDatabase.queryLong("SELECT count(*) FROM host_rows")).isEqualTo(1);
    }

    @Test
    void completionWaitsForSessionTerminationInProgress() {
        Runnable termination = () -> node.runWithSession(session -> {
            Connection delayedConnection = createProxy(Connection.class, (_, method, arguments) -> {
                recordCompletionState();
                return method.invoke(session.getConnection(), arguments);
            });
            node.jobQueue.terminateSession(
                    new SqlSession(delayedConnection, session.getDialect()), job.getClaimHandle());
        });

        assertCompletionWaitsFor(termination);
    }

    @Test
    void completionWaitsForAbortInProgress() {
        Connection driverConnection = createProxy(Connection.class, (_, method, arguments) -> {
            if (method.getName().equals("abort")) {
                recordCompletionState();
                return null;
            }
            return method.invoke(connection, arguments);
        });
        node.enlistedConnection = createProxy(
                Connection.class,
                (_, method, arguments) ->
                        method.getName().equals("unwrap") ? driverConnection : method.invoke(connection, arguments));

        assertCompletionWaitsFor(node.database::abortAttemptConnections);
    }

    /// Completes the transaction on another thread during `cancellation`, as WildFly's transaction reaper can.
    private void assertCompletionWaitsFor(Runnable cancellation) {
        runFailingAttempt(
                () -> {
                    Thread cancellationThread = Thread.ofPlatform().start(cancellation);
                    cancellationStarted.join();
                    completionThread.complete(Thread.ofPlatform().start(this::notifySynchronizations));
                    completionStateDuringCancellation.join();
                    Unchecked.run(cancellationThread::join);
                },
                () -> {});

        assertThat(completionStateDuringCancellation).isCompletedWithValue(Thread.State.BLOCKED);
    }

    private void recordCompletionState() {
        cancellationStarted.complete(null);
        Thread thread = completionThread.join();
        awaitWithTimeout().until(() -> thread.getState() == Thread.State.BLOCKED || !thread.isAlive());
        completionStateDuringCancellation.complete(thread.getState());
    }

    /// Runs an attempt whose observer calls `observerAction` and then throws.
    private void runFailingAttempt(Runnable observerAction, Runnable afterFailureObserver) {
        UserTransaction transaction = createProxy(UserTransaction.class, (_, method, _) -> {
            if (method.getName().equals("rollback")) {
                connection.rollback();
                notifySynchronizations();
                afterFailureObserver.run();
            }
            return Status.STATUS_ACTIVE;
        });
        TransactionSynchronizationRegistry registry = createProxy(
                TransactionSynchronizationRegistry.class,
                (_, _, arguments) -> synchronizations.add((Synchronization) arguments[0]));
        ObserverInvoker invoker = createInvoker(() -> {
            observerAction.run();
            throw new IllegalStateException("The observer failed.");
        });

        ReadyQueue queue = TestQueues.createQueue(1, new ManualTimeSource());
        queue.addType(job.getJobType(), TestQueues.createPolicy(Group.DEFAULT_ID, 1, 1));
        queue.addJobs(List.of(job), JobSource.INCOMING);
        JobBatch batch = queue.pollBatch();
        AttemptJob attemptJob = new AttemptJob(batch.entries.getFirst(), new ObserverSelection(Set.of()));

        try (TransactionalRunner runner = new TransactionalRunner(
                transaction,
                registry,
                new JobInvoker(invoker, transaction, Tracing.DISABLED),
                node.database,
                node.jobQueue,
                new NodeIdentity("test"),
                new SpareConnectionProbe(testDatabase.createDataSource(), Thread::new),
                _ -> Set.of())) {
            assertThat(runner.runAttempt(new RunningAttempt(batch, List.of(attemptJob), new ManualTimeSource())))
                    .isInstanceOfSatisfying(
                            AttemptResult.Failed.class,
                            result -> assertThat(result.failure().detail()).contains("The observer failed."));
        }
    }

    private void notifySynchronizations() {
        synchronizations.forEach(synchronization -> synchronization.afterCompletion(Status.STATUS_ROLLEDBACK));
    }

    private static ObserverInvoker createInvoker(Runnable observer) {
        RequestContextController controller = createProxy(RequestContextController.class, (_, _, _) -> true);
        Instance<?> instance = createProxy(
                Instance.class, (proxy, method, _) -> method.getName().equals("get") ? controller : proxy);
        Event<?> event = createProxy(Event.class, (proxy, method, _) -> {
            if (method.getName().equals("fire")) {
                observer.run();
            }
            return proxy;
        });
        BeanManager beanManager = createProxy(
                BeanManager.class, (_, method, _) -> method.getName().equals("getEvent") ? event : instance);
        return ObserverInvoker.createFactory(beanManager).get();
    }

    private static <T> T createProxy(Class<T> type, InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(TransactionalRunnerTest.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
