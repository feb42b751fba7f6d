package cauril.webhooks.bench.peer;

import cauril.webhooks.bench.host.ShipmentService;
import com.zaxxer.hikari.HikariDataSource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.postgresql.Driver;

/// Job libraries run a job at least once and then delete it. A table of processed event ids makes the effect
/// exactly-once.
@ApplicationScoped
public class IdempotentProcessor {
    public static final String CREATE_TABLE_SQL = "CREATE TABLE processed (id TEXT COLLATE \"C\" PRIMARY KEY)";

    @PersistenceContext
    EntityManager entityManager;

    @Inject
    ServerResources serverResources;

    @Inject
    ShipmentService shipmentService;

    /// Creates a non-JTA connection pool for the job library, with the same size as the application's pool.
    static HikariDataSource createConnectionPool() {
        var pool = new HikariDataSource();
        pool.setDriverClassName(Driver.class.getName());
        pool.setJdbcUrl(System.getenv("CAURIL_DB_URL"));
        pool.setUsername(System.getenv("CAURIL_DB_USER"));
        pool.setPassword(System.getenv("CAURIL_DB_PASSWORD"));
        pool.setMaximumPoolSize(Integer.getInteger("bench.pool"));
        return pool;
    }

    public void processEvent(byte[] body) {
        EventEnvelope envelope = EventEnvelope.parseBody(body);
        serverResources.runInTransaction(() -> {
            int insertedRowCount = entityManager
                    .createNativeQuery("INSERT INTO processed VALUES (?) ON CONFLICT DO NOTHING")
                    .setParameter(1, envelope.id)
                    .executeUpdate();
            if (insertedRowCount == 1) {
                shipmentService.createShipment(envelope.id, envelope.getObjectId());
            }
        });
    }
}
