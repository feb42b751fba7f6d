package cauril.webhooks.host.groups;

import jakarta.transaction.TransactionSynchronizationRegistry;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/// Records observer calls in the table `group_run`. A row in `group_failure` makes an observer throw after its insert.
@SuppressWarnings("BanJNDI") // The names are constants.
public final class RunLog {
    public static final String CREATE_TABLES_SQL = """
            CREATE TABLE group_run (observer TEXT, event_id TEXT, transactional BOOLEAN);
            CREATE TABLE group_failure (observer TEXT)""";

    private RunLog() {}

    public static void recordRun(String observer, String eventId) throws SQLException, NamingException {
        DataSource dataSource = InitialContext.doLookup("java:app/jdbc/shop");
        TransactionSynchronizationRegistry transactions =
                InitialContext.doLookup("java:comp/TransactionSynchronizationRegistry");
        try (Connection connection = dataSource.getConnection();
                PreparedStatement insert = connection.prepareStatement("""
                        INSERT INTO group_run VALUES (?, ?, ?)
                        RETURNING observer IN (SELECT f.observer FROM group_failure f)""")) {
            insert.setString(1, observer);
            insert.setString(2, eventId);
            insert.setBoolean(3, transactions.getTransactionKey() != null);
            try (ResultSet failing = insert.executeQuery()) {
                if (failing.next() && failing.getBoolean(1)) {
                    throw new IllegalStateException("group_failure contains " + observer);
                }
            }
        }
    }
}
