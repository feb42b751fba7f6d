package cauril.webhooks.internal.admin.service;

import cauril.webhooks.internal.store.jdbc.SqlSession.SqlFunction;
import java.sql.SQLException;

/// Decides on which connection and thread a call of the [InboxService] runs.
public interface SessionRunner {
    <T> T callWithSession(NodeServices node, SqlFunction<T> action) throws SQLException, InterruptedException;
}
