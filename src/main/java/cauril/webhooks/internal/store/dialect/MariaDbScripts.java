package cauril.webhooks.internal.store.dialect;

import static cauril.webhooks.internal.store.dialect.MySqlFamilyAttempts.formatJobState;
import static cauril.webhooks.internal.store.dialect.MySqlFamilyAttempts.formatKeyCondition;
import static cauril.webhooks.internal.store.dialect.MySqlFamilyAttempts.formatLockName;

import cauril.webhooks.internal.store.model.ClaimHandle;
import cauril.webhooks.internal.store.model.ClaimedJob;

/// The protocol of [MySqlFamilyAttempts] as compound statements for one job. Each takes one round trip.
@SuppressWarnings("InlineFormatString") // The scripts are too long to inline.
final class MariaDbScripts {
    private static final String ACQUIRE_LOCK = """
            BEGIN NOT ATOMIC
                DECLARE is_acquired, is_stale BOOLEAN;
                SAVEPOINT cauril_reads;
                %2$s;
                ROLLBACK TO SAVEPOINT cauril_reads;
                IF is_acquired THEN
                    DO RELEASE_LOCK(@cauril_attempt), GET_LOCK(@cauril_attempt := '%1$s', 0);
                    %3$s;
                    SET is_acquired = ROW_COUNT() = 1;
                END IF;
                IF is_acquired THEN
                    %4$s;
                    DELETE FROM cauril_lock WHERE object_key = %5$s;
                END IF;
                SELECT is_acquired, is_stale;
            END""";

    // The session that holds the named lock may be running a transaction of the host by now. It is still running the
    // attempt only if the committed row has the token, and an uncommitted change has negated it or deleted the row.
    private static final String TERMINATE_SESSION = """
            BEGIN NOT ATOMIC
                DECLARE uncommitted_token, committed_token, session_id BIGINT;
                SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED;
                SELECT max(token) INTO uncommitted_token FROM cauril_job WHERE %2$s;
                SELECT max(token) INTO committed_token FROM cauril_job WHERE %2$s;
                SET session_id = IS_USED_LOCK('%1$s');
                IF committed_token = %3$s AND coalesce(uncommitted_token, -(%3$s)) = -(%3$s) AND session_id > 0 THEN
                    KILL CONNECTION session_id;
                END IF;
            END""";

    private MariaDbScripts() {}

    /// The script returns one row: whether the lock was acquired, and whether the event is stale. It fails with a
    /// lock wait timeout if the object is locked.
    static String formatAcquireLock(ClaimedJob job) {
        ClaimHandle claimHandle = job.getClaimHandle();
        return ACQUIRE_LOCK.formatted(
                formatLockName(claimHandle),
                limitLockWait(1, "SELECT " + formatJobState(job, "INTO is_acquired, is_stale")),
                limitLockWait(
                        1,
                        "UPDATE cauril_job SET token = -token WHERE " + formatKeyCondition(claimHandle)
                                + " AND token = " + claimHandle.token()),
                limitLockWait(0, "INSERT INTO cauril_lock VALUES (" + claimHandle.objectKey() + ")"),
                claimHandle.objectKey());
    }

    /// The script requires a session in auto-commit mode at `READ COMMITTED`.
    static String formatTerminateSession(ClaimHandle claimHandle) {
        return TERMINATE_SESSION.formatted(
                formatLockName(claimHandle), formatKeyCondition(claimHandle), claimHandle.token());
    }

    /// Returns `statement` with a timeout for row locks and table locks that does not apply to later statements.
    static String limitLockWait(int timeoutSeconds, String statement) {
        return "SET STATEMENT innodb_lock_wait_timeout = " + timeoutSeconds + ", lock_wait_timeout = " + timeoutSeconds
                + " FOR " + statement;
    }
}
