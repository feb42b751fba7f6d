package cauril.webhooks.bench.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.annotation.PreDestroy;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jobrunr.configuration.JobRunr;
import org.jobrunr.jobs.lambdas.JobRequest;
import org.jobrunr.jobs.lambdas.JobRequestHandler;
import org.jobrunr.scheduling.JobRequestScheduler;
import org.jobrunr.server.BackgroundJobServerConfiguration;
import org.jobrunr.server.JobActivator;
import org.jobrunr.server.JobSteward;
import org.jobrunr.server.configuration.DefaultBackgroundJobServerWorkerPolicy;
import org.jobrunr.server.threadpool.JobRunrExecutor;
import org.jobrunr.storage.sql.postgres.PostgresStorageProvider;
import org.jobrunr.utils.mapper.gson.GsonJsonMapper;

/// Enqueues one JobRunr job per event. The job id is derived from the event id, so that JobRunr discards duplicates.
@ApplicationScoped
public class JobRunrPeer implements Peer {
    private static final int POLL_INTERVAL_MILLIS = 100;

    private final AtomicBoolean hasNewJobs = new AtomicBoolean();

    @Resource
    ManagedScheduledExecutorService scheduledExecutor;

    @Inject
    ServerResources serverResources;

    @Inject
    IdempotentProcessor processor;

    private JobRequestScheduler scheduler;
    private Future<?> pollTask;

    void startJobServer(@Observes Startup startup) {
        var executor = new ExecutorAdapter(serverResources.createWorkerPool());
        var handler = new Handler(processor);
        scheduler = JobRunr.configure()
                .useJsonMapper(new GsonJsonMapper())
                .useJobActivator(new JobActivator() {
                    @Override
                    public <T> T activateJob(Class<T> type) {
                        return type.cast(handler);
                    }
                })
                .useStorageProvider(new PostgresStorageProvider(IdempotentProcessor.createConnectionPool()))
                .useBackgroundJobServer(BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration()
                        .andPollIntervalInSeconds(5)
                        .andBackgroundJobServerWorkerPolicy(new DefaultBackgroundJobServerWorkerPolicy(
                                ServerResources.WORKER_COUNT, _ -> executor)))
                .initialize()
                .getJobRequestScheduler();
        pollTask = scheduledExecutor.scheduleWithFixedDelay(
                this::triggerPoll, POLL_INTERVAL_MILLIS, POLL_INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    }

    /// The minimum poll interval of JobRunr is 5 s, during which it would be idle. It also polls immediately when a
    /// worker finishes, so this method simulates that notification.
    private void triggerPoll() {
        if (hasNewJobs.getAndSet(false)) {
            JobSteward steward = JobRunr.getBackgroundJobServer().getJobSteward();
            steward.notifyThreadOccupied();
            steward.notifyThreadIdle();
        }
    }

    @PreDestroy
    void stopJobServer() {
        pollTask.cancel(false);
        JobRunr.destroy();
    }

    @Override
    public void acceptEvent(EventEnvelope envelope, byte[] body) {
        var request = new Request();
        request.body = new String(body, UTF_8);
        scheduler.enqueue(UUID.nameUUIDFromBytes(envelope.id.getBytes(UTF_8)), request);
        hasNewJobs.set(true);
    }

    public static class Request implements JobRequest {
        public String body;

        @Override
        public Class<Handler> getJobRequestHandler() {
            return Handler.class;
        }
    }

    public record Handler(IdempotentProcessor processor) implements JobRequestHandler<Request> {
        @Override
        public void run(Request request) {
            processor.processEvent(request.body.getBytes(UTF_8));
        }
    }

    /// Runs the jobs on the server's managed threads.
    private record ExecutorAdapter(ExecutorService delegate) implements JobRunrExecutor {
        @Override
        public int getWorkerCount() {
            return ServerResources.WORKER_COUNT;
        }

        @Override
        public void start() {}

        @Override
        public void stop(Duration timeout) {
            delegate.shutdownNow();
        }

        @Override
        public void execute(Runnable job) {
            delegate.execute(job);
        }
    }
}
