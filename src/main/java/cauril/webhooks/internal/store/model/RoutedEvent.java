package cauril.webhooks.internal.store.model;

import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.Route;
import cauril.webhooks.internal.routing.RoutedGroups;
import java.util.List;

/// An incoming event with the jobs that its insert creates.
public record RoutedEvent(IncomingEvent event, RoutedGroups routedGroups, List<NewJob> jobs) {
    /// An event without a job is done. So a skipped event that no group observes gets a job that belongs to no
    /// group.
    private static final List<Route> SKIPPED_ROUTES = List.of(new Route(Group.NO_ID, Group.NO_ID, false));

    /// Creates the jobs for `routes`, the routes of the type of `event` at `generation` of the registry.
    public static RoutedEvent of(IncomingEvent event, List<Route> routes, int generation) {
        List<Route> jobRoutes = routes.isEmpty() && event.isSkipped() ? SKIPPED_ROUTES : routes;
        return new RoutedEvent(
                event,
                new RoutedGroups(routes.stream()
                        .map(route -> new RoutedGroups.Entry(route.groupId(), generation))
                        .toList()),
                jobRoutes.stream().map(route -> new NewJob(event, route)).toList());
    }

    /// Returns `job`, one of [#jobs], as the insert has claimed it.
    public ClaimedJob toClaimedJob(NewJob job, long seq, long token) {
        int groupId = job.route().groupId();
        List<Integer> dependentGroupIds = jobs.stream()
                .map(NewJob::route)
                .filter(route -> route.afterId() == groupId)
                .map(Route::groupId)
                .toList();
        ClaimHandle claimHandle = new ClaimHandle(
                seq,
                groupId,
                event.getTypeCode(),
                token,
                job.getObjectKey(),
                job.route().hasDependents(),
                0,
                0,
                0,
                false);
        ClaimedJob.EventData eventData = new ClaimedJob.EventData(
                event.getEnvelope().id(),
                event.getEnvelope().type(),
                event.getEnvelope().livemode(),
                event.getAccount(),
                routedGroups,
                event.getTraceParent(),
                event.getBody(),
                event.getEnvelope());
        return new ClaimedJob(claimHandle, eventData, dependentGroupIds);
    }
}
