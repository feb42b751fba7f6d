package cauril.webhooks.internal.store.search;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.text.ExternalName;
import java.sql.SQLException;

/// The last `seq` that a maintenance task has processed. All nodes share it through `cauril_bookmark`.
public enum ProgressCursor implements ExternalName {
    /// The end of the last segment in `cauril_segment`.
    SEGMENTED("segmented"),
    PRUNED("pruned"),
    /// The last event whose related ids are in `cauril_related`.
    RELATED("related");

    private final String externalName;

    ProgressCursor(String externalName) {
        this.externalName = externalName;
    }

    @Override
    public String toExternalName() {
        return externalName;
    }

    public long getSeq(SqlSession session) throws SQLException {
        return session.queryLong("SELECT seq FROM cauril_bookmark WHERE name = ?", this);
    }

    /// Sets the cursor to `newSeq` and adds `eventCount` to its total, unless another node has moved it from
    /// `expectedSeq`.
    public void compareAndAdvance(SqlSession session, long expectedSeq, long newSeq, long eventCount)
            throws SQLException {
        session.executeUpdate(
                "UPDATE cauril_bookmark SET seq = ?, total = total + ? WHERE name = ? AND seq = ?",
                newSeq,
                eventCount,
                this,
                expectedSeq);
    }
}
