package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.config.Settings.GroupSettings;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.RoutedGroups;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.time.TimeSource;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;

/// Creates queues, and jobs of any group and type.
public final class TestQueues {
    private TestQueues() {}

    /// Creates a job from the backlog, whose event has its own object.
    public static ClaimedJob createJob(JobType jobType, long seq, int attemptCount, Integer... dependentGroupIds) {
        long objectKey = Group.convertObjectKey(seq, jobType.groupId());
        return new ClaimedJob(
                new ClaimHandle(
                        seq,
                        jobType.groupId(),
                        jobType.typeCode(),
                        1,
                        objectKey,
                        dependentGroupIds.length > 0,
                        attemptCount,
                        0,
                        0,
                        false),
                new ClaimedJob.EventData(
                        "evt_" + seq,
                        TypeCodes.findType(jobType.typeCode()).orElse("undocumented"),
                        true,
                        Account.DEFAULT_NAME,
                        new RoutedGroups(List.of(new RoutedGroups.Entry(jobType.groupId(), 1))),
                        null,
                        null,
                        null),
                List.of(dependentGroupIds));
    }

    static ReadyQueue createQueue(int workerCount, TimeSource timeSource) {
        return new ReadyQueue(workerCount, new Semaphore(1), timeSource);
    }

    static GroupPolicy createPolicy(int groupId, int workerCount, int batchSize) {
        return new GroupPolicy(
                groupId,
                "group" + groupId,
                true,
                batchSize,
                new GroupSettings(workerCount, List.of(), Duration.ofMinutes(1)));
    }
}
