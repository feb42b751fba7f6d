package cauril.webhooks.internal.admin.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.internal.config.Accounts;
import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.config.SchemaPolicy;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.connection.DedicatedConnection;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlFunction;
import cauril.webhooks.internal.store.search.EventEntityRepository;
import cauril.webhooks.internal.store.search.EventFinder;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class DetachedSessionRunnerTest {
    private final Semaphore freeConnections = new Semaphore(Integer.MAX_VALUE);
    private final CompletableFuture<Thread> waitingThread = new CompletableFuture<>();
    private final Database database = new Database(createPool());
    private final DedicatedConnection fallback = new DedicatedConnection(database);
    private final NodeServices node = new NodeServices(
            database,
            fallback,
            new EventEntityRepository(),
            new Accounts(List.of(), "/webhooks", Mode.LIVE),
            new ReportCaches(),
            () -> true,
            () -> true,
            () -> true);
    private final SessionRunner runner = new DetachedSessionRunner(Duration.ZERO);
    private final List<Connection> usedConnections = new CopyOnWriteArrayList<>();
    private final SqlFunction<Boolean> recordConnection = session -> usedConnections.add(session.getConnection());
    private Connection fallbackConnection;

    @BeforeEach
    void exhaustPool() throws SQLException {
        database.initialize(SchemaPolicy.MIGRATE);
        fallbackConnection = fallback.callWithSession(SqlSession::getConnection);
        freeConnections.drainPermits();
    }

    @AfterEach
    void releasePool() {
        freeConnections.release(2);
        fallback.close();
    }

    @Test
    void callRunsOnceOnFallbackConnectionWhilePoolIsExhausted() throws Exception {
        runner.callWithSession(node, recordConnection);
        runner.callWithSession(node, recordConnection);

        // The abandoned request to the pool must not repeat the call when it gets a connection.
        freeConnections.release(2);
        waitingThread.get().join();
        assertThat(usedConnections).containsExactly(fallbackConnection, fallbackConnection);
    }

    @Test
    void ownerOfFallbackConnectionRunsBetweenTransactionsOfCall() throws Exception {
        List<String> steps = new CopyOnWriteArrayList<>();
        Thread owner = new Thread(() -> Unchecked.get(() -> fallback.callWithSession(_ -> steps.add("owner"))));

        runner.callWithSession(node, session -> {
            session.runInTransaction(_ -> {
                owner.start();
                while (owner.getState() != Thread.State.WAITING) {
                    Thread.onSpinWait();
                }
                EventFinder.getCurrentCursor(session);
                steps.add("transaction");
            });
            EventFinder.getCurrentCursor(session);
            return steps.add("query");
        });

        assertThat(steps).containsExactly("transaction", "owner", "query");
    }

    @Test
    void callFailsWithBusyWhilePoolIsExhaustedAndFallbackConnectionIsClosed() throws Exception {
        fallback.close();

        assertThatThrownBy(() -> runner.callWithSession(node, recordConnection))
                .isInstanceOfSatisfying(
                        InboxException.class, e -> assertThat(e.getReason()).isEqualTo(InboxException.Reason.BUSY));

        freeConnections.release();
        waitingThread.get().join();
        assertThat(usedConnections).isEmpty();
    }

    private DataSource createPool() {
        DataSource dataSource = DatabaseType.getSelected().createDatabase().createDataSource();
        return (DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {DataSource.class}, (_, method, arguments) -> {
                    if (!freeConnections.tryAcquire()) {
                        waitingThread.complete(Thread.currentThread());
                        freeConnections.acquire();
                    }
                    return method.invoke(dataSource, arguments);
                });
    }
}
