package cauril.webhooks.host.app;

import cauril.webhooks.PaymentEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/// Inserts a row with JDBC into the datasource that the field `datasource` names, by default the application's.
/// The first `failure_count` attempts then throw.
@ApplicationScoped
public class JdbcObserver {
    public static final String CREATE_TABLE_SQL = "CREATE TABLE paid (event_id VARCHAR(255))";

    @SuppressWarnings("BanJNDI") // The test supplies the name.
    void onPaymentSucceeded(@Observes PaymentEvent.Succeeded event) throws SQLException, NamingException {
        DataSource dataSource =
                InitialContext.doLookup(event.object().json().getString("datasource", "java:app/jdbc/shop"));
        try (Connection connection = dataSource.getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO paid VALUES (?)")) {
            insert.setString(1, event.id());
            insert.executeUpdate();
        }
        if (event.attempt() <= event.object().json().getInt("failure_count", 0)) {
            throw new IllegalStateException("Attempt " + event.attempt() + " is within failure_count");
        }
    }
}
