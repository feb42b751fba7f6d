package cauril.webhooks.bench.peer;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerBuilder;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;

/// Schedules one db-scheduler task per event, with immediate execution. If the system property `bench.poll-millis` is
/// set, it only polls at that interval, which fetches larger batches with a higher latency.
@ApplicationScoped
public class DbSchedulerPeer implements Peer {
    /// Has only the index that polling requires, and the same autovacuum settings as `cauril_job`.
    public static final String CREATE_TABLE_SQL = """
            CREATE TABLE scheduled_tasks (
              task_name TEXT COLLATE "C", task_instance TEXT COLLATE "C", task_data BYTEA,
              execution_time TIMESTAMPTZ NOT NULL, picked BOOLEAN NOT NULL, picked_by TEXT,
              last_success TIMESTAMPTZ, last_failure TIMESTAMPTZ, consecutive_failures INT,
              last_heartbeat TIMESTAMPTZ, version BIGINT NOT NULL, priority SMALLINT,
              PRIMARY KEY (task_name, task_instance)
            ) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);
            CREATE INDEX ON scheduled_tasks (execution_time)""";

    @Inject
    ServerResources serverResources;

    @Inject
    IdempotentProcessor processor;

    private OneTimeTask<byte[]> task;
    private Scheduler scheduler;

    void startScheduler(@Observes Startup startup) {
        task = Tasks.oneTime("webhook", byte[].class)
                .execute((instance, _) -> processor.processEvent(instance.getData()));
        SchedulerBuilder builder = Scheduler.create(IdempotentProcessor.createConnectionPool(), task)
                .threads(ServerResources.WORKER_COUNT)
                .executorService(serverResources.createWorkerPool())
                .serializer(new ByteArraySerializer())
                .pollUsingLockAndFetch(4, 20);
        // Polling has a higher throughput than immediate execution, which the value 0 selects.
        long pollMillis = Long.getLong("bench.poll-millis", 50);
        scheduler = (pollMillis == 0
                        ? builder.enableImmediateExecution().pollingInterval(Duration.ofSeconds(1))
                        : builder.pollingInterval(Duration.ofMillis(pollMillis)))
                .build();
        scheduler.start();
    }

    @PreDestroy
    void stopScheduler() {
        scheduler.stop();
    }

    @Override
    public void acceptEvent(EventEnvelope envelope, byte[] body) {
        scheduler.scheduleIfNotExists(task.instance(envelope.id, body), Instant.now());
    }

    /// Stores the body unchanged, which avoids the cost of Java serialization.
    private static final class ByteArraySerializer implements Serializer {
        @Override
        public byte[] serialize(Object data) {
            return (byte[]) data;
        }

        @Override
        public <T> T deserialize(Class<T> type, byte[] data) {
            return type.cast(data);
        }
    }
}
