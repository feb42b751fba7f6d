package cauril.webhooks.internal.store.model;

import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.Route;

/// A job that the insert of `event` creates.
public record NewJob(IncomingEvent event, Route route) {
    public JobType getJobType() {
        return new JobType(route.groupId(), event.getTypeCode());
    }

    /// Returns the value of `cauril_job.object_key`.
    public long getObjectKey() {
        return Group.convertObjectKey(event.getObjectKey(), route.groupId());
    }

    /// Whether the job is due as soon as it is stored.
    public boolean isDue() {
        return !event.isSkipped() && route.afterId() == Group.NO_ID;
    }
}
