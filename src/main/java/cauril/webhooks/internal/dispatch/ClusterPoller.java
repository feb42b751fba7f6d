package cauril.webhooks.internal.dispatch;

import cauril.webhooks.internal.routing.NodeRouting;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.queue.NodeRegistry;
import cauril.webhooks.internal.telemetry.MetricsListener;
import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.internal.telemetry.TimedOutAttempts;
import cauril.webhooks.internal.worker.AttemptResult;
import cauril.webhooks.internal.worker.ReadyQueues;
import java.sql.SQLException;
import java.util.List;

/// Reads the cluster state, and passes it to the components that decide what to claim. Only the scheduler thread uses
/// it.
public final class ClusterPoller {
    private final RateLimitedLogger log = new RateLimitedLogger(ClusterPoller.class);
    private final SchedulerStore store;
    private final LocalGroups localGroups;
    private final ScheduleUpdater scheduleUpdater;
    private final DueJobScanners scanners;
    private final ReadyQueues queues;
    private final AttemptResultWriter resultWriter;
    private final MetricsListener metricsListener;

    public ClusterPoller(
            SchedulerStore store,
            LocalGroups localGroups,
            ScheduleUpdater scheduleUpdater,
            DueJobScanners scanners,
            ReadyQueues queues,
            AttemptResultWriter resultWriter,
            MetricsListener metricsListener) {
        this.store = store;
        this.localGroups = localGroups;
        this.scheduleUpdater = scheduleUpdater;
        this.scanners = scanners;
        this.queues = queues;
        this.resultWriter = resultWriter;
        this.metricsListener = metricsListener;
    }

    /// Returns the other nodes whose heartbeat has expired.
    List<NodeRegistry.Member> pollCluster() throws SQLException {
        NodeRouting routing = store.refreshRouting();
        NodeRegistry.PollResult poll = store.pollClusterState();
        localGroups.updateSnapshot(routing, poll.pauses(), store.getMaxBatchSize());
        scheduleUpdater.onPoll(poll, routing.getCluster().getRunnableTypes());
        scanners.onPoll(poll.firstDueCursors());
        for (ClaimedJob job : queues.startInterval()) {
            resultWriter.addRelease(PendingRelease.of(job.getClaimHandle(), AttemptResult.NotStarted.DEFERRED));
        }
        reportTimedOutAttempts();
        return poll.expiredNodes();
    }

    private void reportTimedOutAttempts() {
        List<TimedOutAttempts> timedOutAttempts = queues.getTimedOutAttempts();
        metricsListener.onTimedOutAttempts(timedOutAttempts);
        for (TimedOutAttempts attempts : timedOutAttempts) {
            if (attempts.blocked()) {
                log.warn(
                        List.of(attempts.group(), attempts.type()),
                        () -> "This node claims no " + attempts.type() + " jobs of the group " + attempts.group()
                                + " while " + attempts.threadCount() + " timed-out attempts hold their threads."
                                + " Give the observer's blocking calls a timeout.");
            }
        }
    }
}
