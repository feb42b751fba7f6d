package cauril.webhooks.internal.boot;

import cauril.webhooks.internal.config.Mode;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.dispatch.AttemptCompletionHandler;
import cauril.webhooks.internal.dispatch.AttemptResultWriter;
import cauril.webhooks.internal.dispatch.BacklogClaimer;
import cauril.webhooks.internal.dispatch.ClaimRecovery;
import cauril.webhooks.internal.dispatch.ClaimTracker;
import cauril.webhooks.internal.dispatch.ClusterPoller;
import cauril.webhooks.internal.dispatch.Dispatcher;
import cauril.webhooks.internal.dispatch.DoneJobWriter;
import cauril.webhooks.internal.dispatch.DueJobScanners;
import cauril.webhooks.internal.dispatch.JobStartWriter;
import cauril.webhooks.internal.dispatch.LocalGroups;
import cauril.webhooks.internal.dispatch.OutageDetector;
import cauril.webhooks.internal.dispatch.ScheduleUpdater;
import cauril.webhooks.internal.dispatch.Scheduler;
import cauril.webhooks.internal.dispatch.SchedulerStore;
import cauril.webhooks.internal.dispatch.SuccessorDispatcher;
import cauril.webhooks.internal.dispatch.WakeupSignal;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.telemetry.MetricsListener;
import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.worker.AttemptRunner;
import cauril.webhooks.internal.worker.JobStarter;
import cauril.webhooks.internal.worker.ReadyQueues;
import cauril.webhooks.internal.worker.WorkerPool;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.IntFunction;

/// Connects the scheduler, the workers and their collaborators, and exposes the entry points that a node uses.
public record DispatchComponents(Dispatcher dispatcher, Scheduler scheduler, ReadyQueues queues) {
    /// What the workers need from the server. A runner factory is called once per task, on the thread of that task.
    ///
    /// @param connectionProbe see `SpareConnectionProbe.probeConnections`
    public record WorkerResources(
            Function<Runnable, Future<?>> transactionalSubmitter,
            Function<Function<ClaimedJob, Set<JobType>>, AttemptRunner> transactionalRunnerFactory,
            Function<Runnable, Future<?>> nonTransactionalSubmitter,
            Function<JobStarter, AttemptRunner> nonTransactionalRunnerFactory,
            IntFunction<? extends Future<Boolean>> connectionProbe) {}

    /// Starts no thread.
    public static DispatchComponents create(
            Settings.Dispatch settings,
            Function<String, Mode> modeByAccount,
            SchedulerStore store,
            WorkerResources resources,
            MetricsListener metricsListener,
            TimeSource timeSource) {
        var queues = new ReadyQueues(settings.workerCount(), resources.connectionProbe(), timeSource);
        var localGroups = new LocalGroups(settings, queues);
        var claimTracker = new ClaimTracker();
        var wakeupSignal = new WakeupSignal();
        var scanners = new DueJobScanners(store, timeSource);
        var outageDetector = new OutageDetector(timeSource);
        var scheduleUpdater = new ScheduleUpdater(store, timeSource);
        var startWriter = new JobStartWriter(store, wakeupSignal);
        var resultWriter = new AttemptResultWriter(
                store, localGroups, outageDetector, claimTracker, scanners::scheduleScan, metricsListener, timeSource);
        var doneJobWriter = new DoneJobWriter(store, claimTracker, resultWriter, metricsListener);
        var recovery = new ClaimRecovery(store, claimTracker, resultWriter, timeSource);
        var backlogClaimer = new BacklogClaimer(
                store, scanners, claimTracker, localGroups, queues, resultWriter, modeByAccount, timeSource);
        var successorDispatcher = new SuccessorDispatcher(claimTracker, backlogClaimer, queues, recovery);
        var completionHandler = new AttemptCompletionHandler(
                store.getLocalNode().name(),
                queues,
                doneJobWriter,
                resultWriter,
                backlogClaimer,
                successorDispatcher,
                wakeupSignal);
        var workerPools = List.of(
                new WorkerPool(
                        resources.transactionalSubmitter(),
                        queues.getTransactionalQueue(),
                        () -> resources.transactionalRunnerFactory().apply(successorDispatcher::getSuccessorTypes),
                        localGroups::selectObservers,
                        completionHandler,
                        timeSource),
                new WorkerPool(
                        resources.nonTransactionalSubmitter(),
                        queues.getNonTransactionalQueue(),
                        () -> resources.nonTransactionalRunnerFactory().apply(startWriter),
                        localGroups::selectObservers,
                        completionHandler,
                        timeSource));
        var dispatcher =
                new Dispatcher(queues, workerPools, claimTracker, localGroups, backlogClaimer, recovery, wakeupSignal);
        var scheduler = new Scheduler(
                store,
                queues,
                workerPools,
                dispatcher,
                new ClusterPoller(store, localGroups, scheduleUpdater, scanners, queues, resultWriter, metricsListener),
                scheduleUpdater,
                startWriter,
                doneJobWriter,
                resultWriter,
                recovery,
                outageDetector,
                wakeupSignal,
                timeSource);
        return new DispatchComponents(dispatcher, scheduler, queues);
    }
}
