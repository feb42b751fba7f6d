package cauril.webhooks.internal.store.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assumptions.assumeThat;

import cauril.webhooks.fixture.Await;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TcpProxy;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.internal.config.SchemaPolicy;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// An attempt's connection stops responding without being closed. Without a guard, each statement here blocks forever.
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SilentConnectionStoreTest {
    @AutoClose
    private TcpProxy proxy;

    private Database database;
    private Connection pooledConnection;

    @BeforeEach
    void openPooledConnection() throws SQLException {
        assumeThat(DatabaseType.getSelected()).as("HSQLDB has no network").isNotEqualTo(DatabaseType.HSQLDB);
        TestDatabase testDatabase = DatabaseType.getSelected().createDatabase();
        proxy = new TcpProxy(testDatabase.server().getPort());
        pooledConnection =
                testDatabase.withProxyPort(proxy.getPort()).createDataSource().getConnection();
        Connection handle = createProxy(Connection.class, (_, method, arguments) -> {
            try {
                return method.getName().equals("close") ? null : method.invoke(pooledConnection, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
        database = new Database(createProxy(DataSource.class, (_, _, _) -> handle));
        database.initialize(SchemaPolicy.MIGRATE);
    }

    @Test
    void firstStatementOfAnAttemptTimesOut() {
        proxy.blackholeConnections();

        try (AttemptConnection attempt = new AttemptConnection(database)) {
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> attempt.enlistAndCall(SilentConnectionStoreTest::runQuery))
                    .withRootCauseInstanceOf(SocketTimeoutException.class);
            assertThat(attempt.isLost()).isTrue();
        }
    }

    @Test
    void observerStatementHasNoNetworkTimeoutAndIsUnblockedByAnAbort() throws SQLException {
        try (AttemptConnection attempt = new AttemptConnection(database)) {
            attempt.enlistAndCall(SilentConnectionStoreTest::runQuery);
            assertThat(pooledConnection.getNetworkTimeout()).isZero();
            proxy.blackholeConnections();
            FutureTask<List<Long>> query =
                    new FutureTask<>(() -> database.callInJtaTransaction(SilentConnectionStoreTest::runQuery));
            Thread thread = Thread.ofPlatform().daemon().start(query);
            Await.awaitWithTimeout("the blocked read")
                    .until(() -> Arrays.stream(thread.getStackTrace())
                            .anyMatch(frame -> frame.getClassName().equals("java.net.Socket$SocketInputStream")));

            database.abortAttemptConnections();

            assertThatExceptionOfType(ExecutionException.class)
                    .isThrownBy(query::get)
                    .withCauseInstanceOf(SQLException.class);
        }
    }

    private static List<Long> runQuery(SqlSession session) throws SQLException {
        return session.queryRows("SELECT 1", SqlSession.LONG_COLUMN);
    }

    private static <T> T createProxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(
                SilentConnectionStoreTest.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
