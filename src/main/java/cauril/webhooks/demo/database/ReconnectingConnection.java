package cauril.webhooks.demo.database;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/// A [Connection] proxy that prevents a pool from returning a broken connection. Validation costs a round trip only if
/// the connection has been idle for more than 3 s.
///
/// Payara calls `getMetaData` each time a connection is borrowed, and discards the connection if that call throws.
/// WildFly cannot be configured to validate a datasource that a WAR defines, but it calls `beginRequest` each time a
/// connection is borrowed, so the proxy reconnects in that call. It never reconnects while the connection is borrowed,
/// because the earlier statements of the transaction would be lost.
final class ReconnectingConnection implements InvocationHandler {
    private static final long MAX_IDLE_NANOS = Duration.ofSeconds(3).toNanos();
    private static final int VALIDATION_TIMEOUT_SECONDS = 2;

    /// A pool caches the values that it passed to these methods and does not set them again, so a reconnect repeats the
    /// calls.
    private static final Set<String> SESSION_SETTERS =
            Set.of("setAutoCommit", "setReadOnly", "setTransactionIsolation");

    private final ConnectionFactory connectionFactory;
    private final Map<Method, Object[]> sessionSettings = new ConcurrentHashMap<>();
    private final AtomicBoolean borrowed = new AtomicBoolean();
    private volatile Connection delegate;
    private volatile long lastCheckNanos = System.nanoTime();

    private ReconnectingConnection(ConnectionFactory connectionFactory) throws SQLException {
        this.connectionFactory = connectionFactory;
        this.delegate = connectionFactory.openConnection();
    }

    static Connection of(ConnectionFactory connectionFactory) throws SQLException {
        return (Connection) Proxy.newProxyInstance(
                ReconnectingConnection.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                new ReconnectingConnection(connectionFactory));
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A proxy is equal only to itself.
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        String methodName = method.getName();
        if (method.getDeclaringClass() == Object.class) {
            return methodName.equals("equals") ? proxy == arguments[0] : invokeMethod(this, method, arguments);
        }
        if (methodName.equals("beginRequest")) {
            // WildFly calls beginRequest for each connection handle in a transaction, but endRequest only once.
            if (!borrowed.getAndSet(true) && isBroken()) {
                reconnect();
            }
            return null;
        }
        if (methodName.equals("endRequest")) {
            borrowed.set(false);
            return null;
        }
        if (methodName.equals("getMetaData") && isBroken()) {
            throw new SQLRecoverableException("The database connection is closed or invalid", "08006");
        }
        Object result = invokeMethod(delegate, method, arguments);
        if (SESSION_SETTERS.contains(methodName)) {
            sessionSettings.put(method, arguments);
        }
        return result;
    }

    private boolean isBroken() throws SQLException {
        long nowNanos = System.nanoTime();
        boolean wasIdle = nowNanos - lastCheckNanos > MAX_IDLE_NANOS;
        lastCheckNanos = nowNanos;
        if (wasIdle && !delegate.isValid(VALIDATION_TIMEOUT_SECONDS)) {
            delegate.close();
        }
        return delegate.isClosed();
    }

    private void reconnect() throws Throwable {
        Connection newConnection = connectionFactory.openConnection();
        for (var setting : sessionSettings.entrySet()) {
            invokeMethod(newConnection, setting.getKey(), setting.getValue());
        }
        delegate = newConnection;
    }

    private static @Nullable Object invokeMethod(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    @FunctionalInterface
    interface ConnectionFactory {
        Connection openConnection() throws SQLException;
    }
}
