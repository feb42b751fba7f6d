package cauril.webhooks.host.app;

import cauril.webhooks.PaymentEvent;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;

/// Inserts a row with the account, the id and `stale()` of each payment.
@ApplicationScoped
public class AccountObserver {
    public static final String CREATE_TABLE_SQL = "CREATE TABLE ledger (entry VARCHAR(255))";

    @Resource(lookup = "java:app/jdbc/shop")
    DataSource dataSource;

    void recordPayment(@Observes PaymentEvent.Succeeded event) throws SQLException {
        insertEntry(event.account(), event.id(), event.stale());
    }

    private void insertEntry(String account, String eventId, boolean stale) throws SQLException {
        try (Connection connection = dataSource.getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO ledger VALUES (?)")) {
            insert.setString(1, account + " " + eventId + (stale ? " stale" : ""));
            insert.executeUpdate();
        }
    }
}
