package cauril.webhooks.host.app;

import cauril.webhooks.PaymentEvent;
import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import jakarta.enterprise.event.Observes;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;

/// Inserts a row with the name of its thread. The first attempt then throws.
@Stateless
public class EjbJarObserver {
    public static final String CREATE_TABLE_SQL = "CREATE TABLE shipment (thread_name VARCHAR(255))";

    @Resource(lookup = "java:app/jdbc/shop")
    DataSource dataSource;

    public void onPaymentSucceeded(@Observes PaymentEvent.Succeeded event) throws SQLException {
        try (Connection connection = dataSource.getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO shipment VALUES (?)")) {
            insert.setString(1, Thread.currentThread().getName());
            insert.executeUpdate();
        }
        if (event.attempt() == 1) {
            throw new IllegalStateException("The first attempt fails");
        }
    }
}
