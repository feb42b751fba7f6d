package cauril.webhooks.faults;

import static cauril.webhooks.fixture.Await.AWAIT_TIMEOUT;

import cauril.webhooks.fixture.Unchecked;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/// Clients that run concurrently, each on a virtual thread.
final class ConcurrentClients<T> {
    @FunctionalInterface
    interface Client<T> {
        T call(int clientIndex) throws Exception;
    }

    private final List<FutureTask<T>> tasks;

    /// Starts `clientCount` clients, and does not wait for them.
    ConcurrentClients(int clientCount, Client<T> client) {
        tasks = IntStream.range(0, clientCount)
                .mapToObj(clientIndex -> new FutureTask<>(() -> client.call(clientIndex)))
                .toList();
        tasks.forEach(Thread::startVirtualThread);
    }

    /// Waits for all clients, and returns their results in the order of `clientIndex`.
    List<T> awaitResults() {
        return tasks.stream()
                .map(task -> Unchecked.get(() -> task.get(AWAIT_TIMEOUT.toSeconds(), TimeUnit.SECONDS)))
                .toList();
    }
}
