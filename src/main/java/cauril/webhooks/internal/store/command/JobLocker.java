package cauril.webhooks.internal.store.command;

import cauril.webhooks.internal.store.dialect.JobSql;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.model.JobKey;
import cauril.webhooks.internal.store.search.EventLoader;
import cauril.webhooks.internal.store.search.EventRow;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/// Locks jobs for a command, and never waits for an attempt.
///
/// Only unclaimed jobs without a prerequisite are locked. Such a lock also protects the job's dependents, because
/// no node changes them until that job completes.
final class JobLocker {
    /// `+ 0` makes the planner use the primary key.
    private static final String WHERE_CLAUSE = " WHERE seq IN (?...) AND node + 0 = 0 AND after_id = 0";

    private JobLocker() {}

    /// Locks the jobs of the events `seqs` until the transaction ends, and then reads the events. In the result, a
    /// job without a prerequisite is `claimed` unless it is locked.
    static List<EventRow> lockEvents(SqlSession session, List<Long> seqs) throws SQLException {
        Set<JobKey> lockedJobs = lockJobs(session, seqs);
        return EventLoader.loadEvents(session, seqs).stream()
                .map(event -> event.withJobs(event.jobs().stream()
                        .map(job -> job.hasPrerequisite() || lockedJobs.contains(new JobKey(event.seq(), job.groupId()))
                                ? job
                                : job.withClaimed(true))
                        .toList()))
                .toList();
    }

    private static Set<JobKey> lockJobs(SqlSession session, List<Long> seqs) throws SQLException {
        String lockingClause = session.getDialect().getSkipLockedClause();
        while (true) {
            // Without a locking clause, an update takes the locks. The query also returns the jobs that were released
            // after the update, so both are repeated until they agree.
            int updatedCount = lockingClause.isEmpty()
                    ? session.executeUpdate("UPDATE cauril_job SET crashes = crashes" + WHERE_CLAUSE, seqs)
                    : 0;
            List<JobKey> jobs = session.queryRows(
                    "SELECT seq, group_id FROM cauril_job" + WHERE_CLAUSE + lockingClause, JobSql.JOB_KEY_MAPPER, seqs);
            if (!lockingClause.isEmpty() || jobs.size() == updatedCount) {
                return Set.copyOf(jobs);
            }
        }
    }
}
