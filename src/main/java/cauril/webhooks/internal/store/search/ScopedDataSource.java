package cauril.webhooks.internal.store.search;

import java.io.PrintWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.function.Supplier;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/// Gives the JPA provider a connection that the calling thread already holds, so that a lookup needs no second one.
final class ScopedDataSource implements DataSource {
    private static final ScopedValue<Connection> CONNECTION = ScopedValue.newInstance();

    /// Runs `action`, during which [#getConnection()] returns a handle to `connection`.
    static <T> T callWithConnection(Connection connection, Supplier<T> action) {
        return ScopedValue.where(CONNECTION, connection).call(action::get);
    }

    /// Closing the result leaves the connection open.
    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = CONNECTION.orElseThrow(() -> new SQLException("No connection is bound to this thread"));
        return (Connection) Proxy.newProxyInstance(
                ScopedDataSource.class.getClassLoader(), new Class<?>[] {Connection.class}, (_, method, arguments) -> {
                    try {
                        return method.getName().equals("close") ? null : method.invoke(connection, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    @Override
    public Connection getConnection(String username, String password) throws SQLException {
        return getConnection();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter writer) {}

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLException("This data source wraps no " + type.getName());
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
