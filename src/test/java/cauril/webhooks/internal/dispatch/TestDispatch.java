package cauril.webhooks.internal.dispatch;

import static cauril.webhooks.internal.routing.TestRegistry.createApplication;
import static cauril.webhooks.internal.routing.TestRegistry.createObserver;

import cauril.webhooks.internal.boot.DispatchComponents.WorkerResources;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.routing.ApplicationDeclaration;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.time.ManualTimeSource;
import cauril.webhooks.internal.worker.AttemptRunner;
import cauril.webhooks.internal.worker.ReadyQueues;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Function;

/// Creates the collaborators that the tests of this package share.
final class TestDispatch {
    /// The type of the jobs of `TestClaims.createBacklogJob`.
    static final JobType DEFAULT_TYPE = new JobType(Group.DEFAULT_ID, TypeCodes.UNKNOWN);

    static final ApplicationDeclaration DEFAULT_APPLICATION =
            createApplication(createObserver("shop.Orders.update", Group.DEFAULT_NAME));

    static final Duration WORKER_TASK_LIFETIME = Duration.ofSeconds(1);

    private TestDispatch() {}

    static LocalGroups createLocalGroups(List<Duration> retryDelays) {
        return new LocalGroups(
                new Settings.Dispatch(1, null, retryDelays, Duration.ofMinutes(1), Map.of()),
                new ReadyQueues(1, _ -> CompletableFuture.completedFuture(true), new ManualTimeSource()));
    }

    /// All groups use `executor` and `runner`, and the connection pool has spare connections.
    static WorkerResources createWorkerResources(Executor executor, AttemptRunner runner) {
        Function<Runnable, Future<?>> submitter = task -> CompletableFuture.runAsync(task, executor);
        return new WorkerResources(
                submitter, _ -> runner, submitter, _ -> runner, _ -> CompletableFuture.completedFuture(true));
    }
}
