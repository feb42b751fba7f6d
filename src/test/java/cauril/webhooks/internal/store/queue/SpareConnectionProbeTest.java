package cauril.webhooks.internal.store.queue;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.store.connection.Database;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// The pool has two connections, of which an attempt holds one.
@Timeout(60)
class SpareConnectionProbeTest {
    private final Semaphore idleConnections = new Semaphore(1);
    private final DataSource dataSource = createProxy(DataSource.class, () -> {
        idleConnections.acquireUninterruptibly();
        return createProxy(Connection.class, () -> {
            idleConnections.release();
            return null;
        });
    });
    private final SpareConnectionProbe probe =
            new SpareConnectionProbe(dataSource, Thread.ofVirtual().factory());
    private final AttemptGuard guard = new AttemptGuard(new Database(dataSource), List.of());

    @Test
    void countsTheConnectionsOfAttempts() {
        probe.onAttemptConnected(guard);

        assertThat(probe.probeConnections(2).join()).isTrue();
        assertThat(idleConnections.availablePermits()).isOne();
    }

    @Test
    void countsAConnectionOnceIfItsAttemptEndsDuringTheProbe() {
        probe.onAttemptConnected(guard);
        CompletableFuture<Boolean> result = probe.probeConnections(3);

        probe.onAttemptDisconnected(guard);
        idleConnections.release();

        assertThat(result.join()).isFalse();
        assertThat(idleConnections.availablePermits()).isEqualTo(2);
    }

    /// Every method of the result calls `action`.
    private static <T> T createProxy(Class<T> type, Supplier<Object> action) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, _, _) -> action.get()));
    }
}
