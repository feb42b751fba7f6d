package cauril.webhooks.internal.store.model;

import cauril.webhooks.internal.json.Envelope;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.RoutedGroups;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A job that this node has claimed, with the event data that is already in memory.
public final class ClaimedJob {
    /// The data of a job's event. The getters of [ClaimedJob] describe its components.
    @SuppressWarnings("ArrayRecordComponent") // The body is not copied, and instances are not compared.
    public record EventData(
            String id,
            String type,
            boolean livemode,
            String account,
            RoutedGroups routedGroups,
            @Nullable String traceParent,
            byte @Nullable [] body,
            @Nullable Envelope envelope) {}

    private final ClaimHandle claimHandle;
    private final EventData event;
    private final List<Integer> dependentGroupIds;

    public ClaimedJob(ClaimHandle claimHandle, EventData event, List<Integer> dependentGroupIds) {
        this.claimHandle = claimHandle;
        this.event = event;
        this.dependentGroupIds = dependentGroupIds;
    }

    public ClaimHandle getClaimHandle() {
        return claimHandle;
    }

    public JobType getJobType() {
        return claimHandle.getJobType();
    }

    public String getEventId() {
        return event.id();
    }

    public String getEventType() {
        return event.type();
    }

    public boolean isLivemode() {
        return event.livemode();
    }

    public String getAccount() {
        return event.account();
    }

    public RoutedGroups getRoutedGroups() {
        return event.routedGroups();
    }

    /// Returns the W3C `traceparent` of the request that received the event, or null if it was not traced.
    public @Nullable String getTraceParent() {
        return event.traceParent();
    }

    /// Returns null for a large body from the backlog, which the attempt reads from the database.
    public byte @Nullable [] getBody() {
        return event.body();
    }

    /// Returns null if the job was claimed from the backlog.
    public @Nullable Envelope getEnvelope() {
        return event.envelope();
    }

    /// Returns the groups whose job for the same event becomes due when this job is done.
    public List<Integer> getDependentGroupIds() {
        return dependentGroupIds;
    }

    /// Returns the object key of the same event's job in the group `groupId`.
    public long getDependentObjectKey(int groupId) {
        return Group.convertObjectKey(Group.convertObjectKey(claimHandle.objectKey(), claimHandle.groupId()), groupId);
    }

    public boolean isFromBacklog() {
        return event.envelope() == null;
    }

    /// Returns the size of the body that this object keeps in memory.
    public int getRetainedBytes() {
        byte[] body = event.body();
        return body == null ? 0 : body.length;
    }
}
