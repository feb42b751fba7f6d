package cauril.webhooks.internal.store.queue;

import static cauril.webhooks.internal.store.StoreFixture.createEvent;
import static cauril.webhooks.internal.store.StoreFixture.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.TypeCodes;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimRelease;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.DueCursor;
import cauril.webhooks.internal.store.model.IncomingEvent;
import cauril.webhooks.internal.store.model.Pause;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class JobScheduleStoreTest extends QueueStoreTestBase {
    private static final JobType CREATED = new JobType(Group.DEFAULT_ID, TypeCodes.toCode("payment.created"));
    private static final JobType FAILED = new JobType(Group.DEFAULT_ID, TypeCodes.toCode("payment.failed"));
    private static final JobType CREATED_IN_2 = new JobType(2, CREATED.typeCode());
    private static final JobType CREATED_IN_3 = new JobType(3, CREATED.typeCode());

    @Test
    void pollReportsRegistryNodesPausesAndDueJobTypes() {
        setGroup(2, Group.NO_ID, "payment.created");
        node.storeAndClaim(createEvent("payment.succeeded", "claimed", "p", 1));
        ClaimHandle retry = node.storeAndClaim(createEvent("payment.failed", "retry", "q", 1))
                .getClaimHandle();
        node.releaseClaim(new ClaimRelease(retry, EventState.PENDING, Duration.ofHours(1), 1, 0, null));
        node.hasCapacity = false;
        node.storeEvents(createPaymentEvent("a", "r", 1), createPaymentEvent("b", "s", 1));
        testDatabase.executeStatements(
                "UPDATE cauril_job SET due = seq WHERE group_id = 2",
                "INSERT INTO cauril_pause (group_id, type) VALUES (2, ''), (0, 'a.b')",
                "INSERT INTO cauril_node (id, heartbeat, name) VALUES (7, 0, 'expired'), (8, 9000000000000000, 'live')");

        NodeRegistry.PollResult result = node.pollClusterState();

        assertThat(result.generation()).isEqualTo(2);
        assertThat(result.liveNodeIds()).containsExactlyInAnyOrder(node.identity.getId(), 8L);
        assertThat(result.expiredNodes()).containsExactly(new NodeRegistry.Member(7, "expired"));
        assertThat(result.pauses())
                .containsExactlyInAnyOrder(new Pause(2, Pause.ALL_TYPES), new Pause(Pause.ALL_GROUPS, "a.b"));
        assertThat(result.firstDueCursors())
                .containsOnlyKeys(CREATED, CREATED_IN_2)
                .containsEntry(
                        CREATED_IN_2,
                        DueCursor.startingAt(testDatabase.queryLong("SELECT seq FROM cauril_event WHERE id = 'a'")));
        List<JobSchedule.DueJob> newestJobs =
                node.callWithSession(session -> JobSchedule.findNewestDueJobs(session, 2));
        long objectKey = createPaymentEvent("b", "s", 1).getObjectKey();
        assertThat(newestJobs)
                .containsExactlyInAnyOrder(
                        new JobSchedule.DueJob(CREATED, objectKey),
                        new JobSchedule.DueJob(CREATED_IN_2, Group.convertObjectKey(objectKey, 2)));
    }

    @Test
    void jobOfOtherTypeBlocksItsObjectUntilItIsUnscheduled() {
        node.storeAndClaim(createPaymentEvent("claimed", "q", 1));
        node.hasCapacity = false;
        IncomingEvent event = createPaymentEvent("older", "p", 1);
        node.storeEvents(event, createEvent("payment.failed", "later", "p", 2));
        assertThat(claimJobs(event, FAILED)).isEmpty();

        assertThat(unscheduleJobs(CREATED)).isEqualTo(1);

        assertThat(claimJobs(event, FAILED)).map(ClaimedJob::getEventId).containsExactly("later");
    }

    @Test
    void resumeSchedulesOnlyJobsThatCanRun() {
        setGroup(2, Group.NO_ID, "payment.created");
        setGroup(3, Group.DEFAULT_ID, "payment.created");
        node.hasCapacity = false;
        node.storeEvents(createPaymentEvent("a", "p", 1), createEvent("payment.failed", "b", "q", 1));
        List.of(CREATED, FAILED, CREATED_IN_2).forEach(this::unscheduleJobs);
        testDatabase.executeStatements(
                "INSERT INTO cauril_pause (group_id, type) VALUES (2, ''), (1, 'payment.created')");

        resumeJobs(Set.of(CREATED, CREATED_IN_2, CREATED_IN_3));
        assertThat(describeJobs()).containsExactly("a 1 pending", "a 2 pending", "a 3 pending", "b 1 pending");

        testDatabase.executeStatements("UPDATE cauril_pause SET group_id = 3");
        resumeJobs(Set.of(CREATED, FAILED, CREATED_IN_2, CREATED_IN_3));
        assertThat(describeJobs())
                .containsExactly("a 1 pending due", "a 2 pending due", "a 3 pending", "b 1 pending due");
    }

    private List<ClaimedJob> claimJobs(IncomingEvent event, JobType jobType) {
        return node.callWithSession(
                session -> node.jobQueue.claimJobs(session, List.of(event.getObjectKey()), Set.of(jobType)));
    }

    private int unscheduleJobs(JobType jobType) {
        return node.callWithSession(session -> JobSchedule.unscheduleJobs(session, jobType, 10));
    }

    /// With one job per call, a page ends between two jobs of one event.
    private void resumeJobs(Set<JobType> runnableTypes) {
        node.runWithSession(session -> {
            Optional<Long> afterSeq = Optional.of(0L);
            while (afterSeq.isPresent()) {
                afterSeq = JobSchedule.resumePausedJobs(session, runnableTypes, afterSeq.get(), 1);
            }
        });
    }
}
