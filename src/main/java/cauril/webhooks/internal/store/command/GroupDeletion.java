package cauril.webhooks.internal.store.command;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.Operator;
import cauril.webhooks.internal.store.registry.RegistryStore;
import cauril.webhooks.internal.store.search.ClusterState;
import cauril.webhooks.internal.store.search.EventLoader;
import cauril.webhooks.internal.store.search.EventRow;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/// Deletes a group: first from the registry, so that it gets no further jobs, and then its jobs in batches.
public final class GroupDeletion {
    private GroupDeletion() {}

    /// Deletes the group `name`, its pauses and its jobs. It leaves the jobs that are claimed, or that wait for a
    /// claimed job, to [#deleteRemainingJobs].
    ///
    /// @throws InboxException if the group is unknown or in use
    public static void deleteGroup(SqlSession session, String name, Operator operator) throws SQLException {
        int groupId = AdminLock.callWithLock(session, _ -> {
            int id = ClusterState.read(session).getGroupId(name);
            long jobCount = session.queryLong("SELECT count(*) FROM cauril_job WHERE group_id = ?", id);
            if (!(RegistryStore.deleteGroup(session, id) instanceof RegistryStore.DeleteResult.Deleted)) {
                throw new InboxException(Reason.GROUP_IN_USE, name);
            }
            session.executeUpdate("DELETE FROM cauril_pause WHERE group_id = ?", id);
            ActionLog.startEntry(session, new ActionLog.Entry(operator, Action.Kind.DELETE_GROUP, name, id), jobCount);
            return id;
        });
        deleteJobs(session, groupId);
    }

    /// Deletes the jobs that deleted groups still have, because they were claimed, were inserted concurrently, or
    /// the deletion was interrupted.
    public static void deleteRemainingJobs(SqlSession session) throws SQLException {
        for (long groupId :
                session.queryRows("SELECT id FROM cauril_group WHERE deleted = TRUE", SqlSession.LONG_COLUMN)) {
            deleteJobs(session, (int) groupId);
        }
    }

    private static void deleteJobs(SqlSession session, int groupId) throws SQLException {
        long actionNumber = session.queryLong(
                "SELECT max(n) FROM cauril_action WHERE kind = ? AND group_id = ?", Action.Kind.DELETE_GROUP, groupId);
        for (List<Long> seqs = findSeqs(session, groupId, 0);
                !seqs.isEmpty();
                seqs = findSeqs(session, groupId, seqs.getLast())) {
            deleteBatch(session, groupId, actionNumber, seqs);
        }
        ActionLog.finishEntry(session, actionNumber);
    }

    private static List<Long> findSeqs(SqlSession session, int groupId, long afterSeq) throws SQLException {
        return session.queryWithSessionSettings(
                "SELECT seq FROM cauril_job WHERE seq > ? AND group_id = ? ORDER BY seq LIMIT "
                        + EventLoader.BATCH_SIZE,
                SqlSession.LONG_COLUMN,
                afterSeq,
                groupId);
    }

    private static void deleteBatch(SqlSession session, int groupId, long actionNumber, List<Long> seqs)
            throws SQLException {
        AdminLock.runWithLock(session, _ -> {
            JobWriter writer = new JobWriter(session, ClusterState.read(session));
            List<Long> replayedSeqs = ActionLog.findForcedReplays(session, seqs, groupId);
            List<Long> changedSeqs = new ArrayList<>();
            for (EventRow event : JobLocker.lockEvents(session, seqs)) {
                event.findJob(groupId)
                        .filter(job -> !event.getRootJob(job).claimed())
                        .ifPresent(job -> {
                            writer.addDeletion(event, job, replayedSeqs.contains(event.seq()));
                            changedSeqs.add(event.seq());
                        });
            }
            writer.writeChanges();
            ActionLog.addEvents(session, actionNumber, changedSeqs);
        });
    }
}
