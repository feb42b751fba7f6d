package cauril.webhooks.bench.peer;

import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.UserTransaction;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/// The server's transactions and threads with minimal overhead: no interceptor, and no context propagation per task.
@ApplicationScoped
public class ServerResources {
    static final int WORKER_COUNT = Integer.parseInt(System.getenv().getOrDefault("CAURIL_WEBHOOK_WORKERS", "8"));

    @Resource
    UserTransaction transaction;

    @Resource(lookup = "java:comp/DefaultManagedThreadFactory")
    ManagedThreadFactory threadFactory;

    public ExecutorService createWorkerPool() {
        return Executors.newFixedThreadPool(WORKER_COUNT, threadFactory);
    }

    public void runInTransaction(Runnable action) {
        try {
            transaction.begin();
            try {
                action.run();
            } catch (RuntimeException e) {
                transaction.rollback();
                throw e;
            }
            transaction.commit();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
