package cauril.webhooks.internal.boot;

import cauril.webhooks.internal.admin.AdminEndpoints;
import cauril.webhooks.internal.admin.service.MaintenanceScheduler;
import cauril.webhooks.internal.admin.service.NodeServices;
import cauril.webhooks.internal.admin.service.ReportCaches;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.dispatch.JdbcSchedulerStore;
import cauril.webhooks.internal.dispatch.Scheduler;
import cauril.webhooks.internal.observer.DeadJobNotifier;
import cauril.webhooks.internal.receive.GroupCommitWriter;
import cauril.webhooks.internal.receive.ReadTimeoutMonitor;
import cauril.webhooks.internal.store.connection.Database;
import cauril.webhooks.internal.store.model.NodeIdentity;
import cauril.webhooks.internal.store.queue.Inbox;
import cauril.webhooks.internal.store.queue.JobQueue;
import cauril.webhooks.internal.store.queue.NodeRegistry;
import cauril.webhooks.internal.store.queue.SpareConnectionProbe;
import cauril.webhooks.internal.store.registry.GroupRegistry;
import cauril.webhooks.internal.store.search.EventEntityRepository;
import cauril.webhooks.internal.time.TimeSource;
import cauril.webhooks.internal.time.Timing;
import cauril.webhooks.internal.worker.JobInvoker;
import cauril.webhooks.internal.worker.NonTransactionalRunner;
import cauril.webhooks.internal.worker.TransactionalRunner;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

/// Owns the threads of a node: the read timeout monitor, the group commit writer, the scheduler and maintenance.
final class NodeRuntime {
    /// How long `stop` waits for a thread to finish its last database writes.
    private static final Duration THREAD_JOIN_TIMEOUT = Duration.ofSeconds(5);

    private final DatabaseInitializer databaseInitializer;
    private final GroupCommitWriter commitWriter;
    private final Scheduler scheduler;
    private final DeadJobNotifier deadJobNotifier;
    private final NodeServices nodeServices;
    private final MaintenanceScheduler maintenance;
    private final Thread readTimeoutThread;
    private final Thread commitThread;
    private final Thread schedulerThread;
    private volatile boolean databaseInitialized;

    NodeRuntime(
            Settings settings,
            ServerResources resources,
            AdminEndpoints adminEndpoints,
            ReadTimeoutMonitor readTimeoutMonitor) {
        Database database = new Database(resources.dataSource());
        NodeIdentity identity =
                new NodeIdentity(ManagementFactory.getRuntimeMXBean().getName());
        JobQueue jobQueue = new JobQueue(identity);
        NodeRegistry nodeRegistry = new NodeRegistry(identity);
        GroupRegistry groupRegistry = new GroupRegistry(identity, resources.declaration());
        DispatchComponents dispatch = DispatchComponents.create(
                settings.dispatch(),
                settings.accounts()::getMode,
                new JdbcSchedulerStore(database, jobQueue, nodeRegistry, groupRegistry),
                createWorkerResources(resources, database, jobQueue, identity),
                adminEndpoints.getMetricsListener(),
                TimeSource.SYSTEM);
        this.scheduler = dispatch.scheduler();
        this.databaseInitializer = new DatabaseInitializer(
                settings,
                database,
                resources.transaction(),
                session -> groupRegistry.registerNode(session, nodeRegistry::sendHeartbeat));
        this.deadJobNotifier = new DeadJobNotifier(
                database,
                groupRegistry,
                resources.transaction(),
                resources.invokerFactory(),
                resources.threadFactory(),
                settings.dispatch().timeout());
        this.commitWriter = new GroupCommitWriter(
                new Inbox(identity, dispatch.dispatcher()),
                database,
                dispatch.queues()::getUtilization,
                TimeSource.SYSTEM);
        this.nodeServices = new NodeServices(
                database,
                commitWriter.getConnection(),
                new EventEntityRepository(),
                settings.accounts(),
                new ReportCaches(),
                () -> databaseInitialized,
                scheduler::isDatabaseReachable,
                this::isHealthy);
        ThreadFactory threadFactory = resources.threadFactory();
        this.maintenance = adminEndpoints.createMaintenanceScheduler(nodeServices, threadFactory);
        this.readTimeoutThread = createThread(threadFactory, "cauril-read-timeout", readTimeoutMonitor);
        this.commitThread = createThread(threadFactory, "cauril-committer", commitWriter);
        this.schedulerThread = createThread(threadFactory, "cauril-scheduler", this::runScheduler);
    }

    /// @throws ConfigurationException if the database or the datasource is misconfigured
    void start() {
        readTimeoutThread.start();
        commitThread.start();
        schedulerThread.start();
        maintenance.start();
        databaseInitializer.awaitFirstAttempt();
    }

    /// Stores the events that were received, waits for running attempts, and releases the remaining claims.
    void stop() {
        databaseInitializer.cancel();
        deadJobNotifier.stop();
        commitWriter.stop();
        maintenance.stop();
        joinOrInterrupt(commitThread, THREAD_JOIN_TIMEOUT);
        scheduler.stop();
        joinOrInterrupt(schedulerThread, Timing.SHUTDOWN_TIMEOUT.plus(THREAD_JOIN_TIMEOUT));
        readTimeoutThread.interrupt();
        maintenance.awaitTermination(THREAD_JOIN_TIMEOUT);
        joinOrInterrupt(readTimeoutThread, THREAD_JOIN_TIMEOUT);
        nodeServices.eventRepository().close();
    }

    GroupCommitWriter getCommitWriter() {
        return commitWriter;
    }

    NodeServices getNodeServices() {
        return nodeServices;
    }

    private boolean isHealthy() {
        return commitWriter.isAccepting() && scheduler.isDatabaseReachable();
    }

    private void runScheduler() {
        if (databaseInitializer.initializeWithRetries(this::onDatabaseInitialized)) {
            scheduler.run();
        }
    }

    private void onDatabaseInitialized() {
        databaseInitialized = true;
        commitWriter.startAccepting();
        deadJobNotifier.start();
    }

    private static DispatchComponents.WorkerResources createWorkerResources(
            ServerResources resources, Database database, JobQueue jobQueue, NodeIdentity identity) {
        var connectionProbe = new SpareConnectionProbe(resources.dataSource(), resources.threadFactory());
        Supplier<JobInvoker> invokerFactory =
                () -> new JobInvoker(resources.invokerFactory().get(), resources.transaction(), resources.tracing());
        // An interrupt ends blocked I/O only on a virtual thread, and Jakarta EE 10 cannot declare an executor for
        // them. Each task needs its own contextual proxy: Payara mixes up the transactions of threads that share one.
        ExecutorService virtualExecutor = Executors.newThreadPerTaskExecutor(
                Thread.ofVirtual().name("cauril-worker-", 0).factory());
        return new DispatchComponents.WorkerResources(
                resources.executor()::submit,
                successorTypes -> new TransactionalRunner(
                        resources.transaction(),
                        resources.synchronizationRegistry(),
                        invokerFactory.get(),
                        database,
                        jobQueue,
                        identity,
                        connectionProbe,
                        successorTypes),
                task -> virtualExecutor.submit(resources.contextService().contextualRunnable(task)),
                starter -> new NonTransactionalRunner(starter, invokerFactory.get(), database, jobQueue),
                connectionProbe::probeConnections);
    }

    private static Thread createThread(ThreadFactory threadFactory, String name, Runnable task) {
        Thread thread = threadFactory.newThread(task);
        thread.setName(name);
        return thread;
    }

    private static void joinOrInterrupt(Thread thread, Duration timeout) {
        try {
            // Unlike join(Duration), this overload accepts a thread that a failed start never started.
            thread.join(timeout.toMillis());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        thread.interrupt();
    }
}
