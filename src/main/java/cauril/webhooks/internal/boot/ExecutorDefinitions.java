package cauril.webhooks.internal.boot;

import jakarta.enterprise.concurrent.ManagedExecutorDefinition;
import java.util.Optional;
import java.util.stream.Stream;

/// Defines the executors of the workers. Unlike `web-fragment.xml`, annotations also take effect in an EAR's `lib/`.
///
/// WildFly's default executor has two threads per core, which is too few to share, and so does an executor without
/// `maxAsync`. WildFly starts a thread for each task until it reaches `maxAsync`, so there are three sizes. An unused
/// executor starts no thread.
@ManagedExecutorDefinition(name = "java:app/concurrent/cauril-32", maxAsync = 32)
@ManagedExecutorDefinition(name = "java:app/concurrent/cauril-128", maxAsync = 128)
@ManagedExecutorDefinition(name = "java:app/concurrent/cauril-2048", maxAsync = 2048)
final class ExecutorDefinitions {
    private ExecutorDefinitions() {}

    /// Returns the JNDI name of the smallest executor with at least `threadCount` threads.
    static Optional<String> findJndiName(int threadCount) {
        return Stream.of(ExecutorDefinitions.class.getAnnotationsByType(ManagedExecutorDefinition.class))
                .filter(definition -> definition.maxAsync() >= threadCount)
                .map(ManagedExecutorDefinition::name)
                .findFirst();
    }
}
