package cauril.webhooks.internal.store.dialect;

import cauril.webhooks.internal.routing.JobType;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.SqlSession.SqlConsumer;
import cauril.webhooks.internal.store.model.AttemptRecord;
import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;
import cauril.webhooks.internal.store.model.LockResult;
import cauril.webhooks.internal.store.model.NewJob;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The steps of the queue protocol whose statements differ between databases.
///
/// The *head job* of an object is its oldest due job in one group, claimed or not. Only the head job may run.
public interface QueueDialect {
    /// An event that was not stored before.
    ///
    /// @param claimedJobs its jobs that the insert also claimed
    record InsertedEvent(long seq, List<NewJob> claimedJobs) {}

    /// The result of [#acquireLocks] for one job.
    ///
    /// @param stale whether the event is stale, or null if the dialect has not determined it
    record AttemptLock(LockResult result, @Nullable Boolean stale) {
        AttemptLock(LockResult result) {
            this(result, null);
        }
    }

    /// Runs statements in the transaction of the current attempt. Each call borrows a connection handle.
    @FunctionalInterface
    interface AttemptTransaction {
        void runWithSession(SqlConsumer action) throws SQLException;
    }

    /// Returns the dialect of `session`. Every session has a [Dialect], which implements this interface.
    static QueueDialect of(SqlSession session) {
        return (QueueDialect) session.getDialect();
    }

    /// Inserts the events that are neither stored nor imported, with their jobs, in one commit, and returns them by
    /// key.
    /// Inserts nothing if the registry no longer has the generation of `insert`.
    Map<String, InsertedEvent> insertEventsAndJobs(SqlSession session, EventInsert insert) throws SQLException;

    /// Returns a query with the columns `group_id`, `type_code` and `due`: the earliest due time of each job type's
    /// unclaimed jobs, which may be null or in the future. Its cost must not depend on the number of jobs.
    default String formatFirstDueQuery(SqlSession session) throws SQLException {
        return FirstDueSql.CORRELATED_QUERY;
    }

    /// Returns the text after the table name that makes a scan of due jobs use the index range of `due`.
    default String getDueIndexHint() {
        return "";
    }

    /// Returns the statement that precedes a scan of due jobs instead of the session settings, or null if none is
    /// needed.
    default @Nullable String getDueScanSettingsSql() {
        return null;
    }

    /// Claims the head job of each of `objectKeys` if it is unclaimed and has one of `jobTypes`, and commits.
    List<ClaimHandle> claimHeadJobs(
            SqlSession session, Collection<Long> objectKeys, Set<JobType> jobTypes, long nodeId, long token)
            throws SQLException;

    /// Inserts successful `attempts` of one node, without `cause` and `error`, and commits. Attempts that are
    /// already recorded are ignored.
    void recordDoneAttempts(SqlSession session, List<AttemptRecord> attempts) throws SQLException;

    /// Returns the maximum number of jobs for [#acquireLocks].
    int getMaxBatchSize();

    /// Runs the first statements of an attempt's transaction, which validate the claims and lock their objects. The
    /// caller must roll back if no job is acquired.
    ///
    /// @param jobs jobs of one group, with distinct objects
    /// @return one result for each of `jobs`, in the same order
    List<AttemptLock> acquireLocks(SqlSession session, List<ClaimedJob> jobs) throws SQLException;

    /// Returns a query that claims the head job of an object in an attempt's transaction, or null if that is not
    /// safe in this database. Its parameters are the node id, the token, the object key and the encoded job types.
    /// It returns [JobSql#CLAIM_HANDLE_COLUMNS] and then `eventColumns`, and never a job that has dependents.
    default @Nullable String formatClaimNextQuery(String eventColumns) {
        return null;
    }

    /// Returns the suffix of a query by primary key in an attempt's transaction that must not open its snapshot.
    default String getCurrentReadClause() {
        return "";
    }

    /// Runs the last statements of an attempt's transaction. If this method returns, the commit marks the jobs of
    /// `claimHandles` done, which are those that [#acquireLocks] has acquired.
    ///
    /// @param driverConnection the unwrapped connection of `transaction`, or null if it cannot be unwrapped
    void verifyBeforeCommit(
            AttemptTransaction transaction, @Nullable Connection driverConnection, List<ClaimHandle> claimHandles)
            throws SQLException;

    /// Called after an attempt's transaction has committed or rolled back.
    default void releaseLock(ClaimHandle claimHandle) {}

    /// Uses `session` to roll back the transaction of another session's attempt for `claimHandle`, if one is
    /// running.
    void terminateSession(SqlSession session, ClaimHandle claimHandle) throws SQLException;
}
