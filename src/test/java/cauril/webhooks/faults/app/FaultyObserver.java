package cauril.webhooks.faults.app;

import cauril.webhooks.CaurilEvent;
import jakarta.annotation.Priority;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/// Runs after the recording observer and uses plain JDBC, which does not report failures to JTA. It reads two fields of
/// `data.object`:
///
/// - `swallow_sql`: executed in the first attempt only. Its exception is ignored.
/// - `separate_sql`: executed in a new transaction, which needs a second connection.
@ApplicationScoped
public class FaultyObserver {
    public static final String DATA_SOURCE_NAME = "java:app/jdbc/cauril";

    @Resource(lookup = DATA_SOURCE_NAME)
    DataSource dataSource;

    @PersistenceContext
    EntityManager entityManager;

    @Inject
    FaultyObserver self;

    void observeEvent(@Observes @Priority(3000) CaurilEvent event) throws SQLException {
        JsonObject fields = event.object().json();
        if (fields.containsKey("swallow_sql") && event.attempt() == 1) {
            // Otherwise JPA's flush at commit would detect the failure before the library does.
            entityManager.flush();
            try {
                executeSql(fields.getString("swallow_sql"));
            } catch (SQLException _) {
                // Ignored on purpose: this is the fault under test.
            }
        }
        if (fields.containsKey("separate_sql")) {
            self.executeInNewTransaction(fields.getString("separate_sql"));
        }
    }

    @Transactional(Transactional.TxType.REQUIRES_NEW)
    public void executeInNewTransaction(String sql) throws SQLException {
        executeSql(sql);
    }

    private void executeSql(String sql) throws SQLException {
        try (Connection connection = dataSource.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
