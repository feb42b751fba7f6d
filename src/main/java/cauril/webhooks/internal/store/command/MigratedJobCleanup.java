package cauril.webhooks.internal.store.command;

import cauril.webhooks.inbox.EventState;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.routing.RoutedGroups;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.search.ClusterState;
import cauril.webhooks.internal.store.search.EventLoader;
import cauril.webhooks.internal.store.search.EventRow;
import cauril.webhooks.internal.store.search.JobRow;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/// One pass over the jobs from before the first registration, which exist for all types. It deletes those that have
/// no observer, so that their events are like new events of those types: not observed, and available to a backfill.
///
/// It keeps the jobs that have failed, because they had an observer.
public final class MigratedJobCleanup {
    private static final RoutedGroups.Entry MIGRATED_ENTRY =
            new RoutedGroups.Entry(Group.DEFAULT_ID, RoutedGroups.UNFINISHED_AT_MIGRATION);

    private long afterSeq;
    private boolean finished;

    /// Returns false if the pass is finished. It changes nothing unless the default application has registered.
    public boolean processBatch(SqlSession session) throws SQLException {
        finished = finished || !deleteNextJobs(session);
        return !finished;
    }

    /// The migrated jobs have the lowest `seq` values, so it returns false at the first batch without one.
    private boolean deleteNextJobs(SqlSession session) throws SQLException {
        ClusterState cluster = ClusterState.read(session);
        List<Long> seqs = session.queryWithSessionSettings(
                "SELECT seq FROM cauril_job WHERE seq > ? AND group_id <> 0 ORDER BY seq LIMIT "
                        + EventLoader.BATCH_SIZE,
                SqlSession.LONG_COLUMN,
                afterSeq);
        boolean registered = cluster.routing().getState().registrations().stream()
                .anyMatch(registration -> registration.application().equals(Group.DEFAULT_NAME));
        if (seqs.isEmpty() || !registered) {
            return false;
        }
        List<EventRow> migratedEvents = EventLoader.loadEvents(session, seqs).stream()
                .filter(event -> event.routed().entries().contains(MIGRATED_ENTRY))
                .toList();
        List<Long> unobservedSeqs = migratedEvents.stream()
                .filter(event -> findUnobservedJob(cluster, event).isPresent())
                .map(EventRow::seq)
                .toList();
        if (!unobservedSeqs.isEmpty()) {
            AdminLock.runWithLock(session, _ -> deleteJobs(session, unobservedSeqs));
        }
        afterSeq = seqs.getLast();
        return !migratedEvents.isEmpty();
    }

    private static void deleteJobs(SqlSession session, List<Long> seqs) throws SQLException {
        ClusterState cluster = ClusterState.read(session);
        JobWriter writer = new JobWriter(session, cluster);
        for (EventRow event : JobLocker.lockEvents(session, seqs)) {
            findUnobservedJob(cluster, event).ifPresent(job -> writer.addDeletion(event, job, false));
        }
        writer.writeChanges();
    }

    private static Optional<JobRow> findUnobservedJob(ClusterState cluster, EventRow event) {
        return event.findJob(Group.DEFAULT_ID)
                .filter(job -> job.state() == EventState.PENDING || job.state() == EventState.SKIPPED)
                .filter(job -> job.failureCount() == 0 && !event.getRootJob(job).claimed())
                .filter(job -> !cluster.routing().hasObserver(new JobType(job.groupId(), job.typeCode())));
    }
}
