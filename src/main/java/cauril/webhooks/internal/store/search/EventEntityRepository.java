package cauril.webhooks.internal.store.search;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.spi.PersistenceProviderResolverHolder;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Reads [EventEntity] with the server's JPA provider, which is initialized on first use.
public final class EventEntityRepository implements AutoCloseable {
    private @Nullable EntityManagerFactory factory;

    /// Returns the event `eventId` of each account that has one, ordered by account. It uses only the connection
    /// of `session`. The calling thread must have no JTA transaction.
    public List<EventEntity> findEvents(SqlSession session, String eventId) throws SQLException {
        try {
            return ScopedDataSource.callWithConnection(session.getConnection(), () -> {
                try (EntityManager entityManager = getOrCreateFactory().createEntityManager()) {
                    return entityManager
                            .createQuery(
                                    "SELECT e FROM CaurilInboxEvent e WHERE e.id = :id ORDER BY e.account",
                                    EventEntity.class)
                            .setParameter("id", TextColumnCodec.encode(eventId))
                            .getResultList();
                }
            });
        } catch (RuntimeException e) {
            // EclipseLink reports a database failure with its own exception class, not with PersistenceException.
            throw new SQLException("The JPA provider could not read the event", e);
        }
    }

    @Override
    public synchronized void close() {
        if (factory != null) {
            factory.close();
            factory = null;
        }
    }

    private synchronized EntityManagerFactory getOrCreateFactory() {
        if (factory == null) {
            factory = PersistenceProviderResolverHolder.getPersistenceProviderResolver()
                    .getPersistenceProviders()
                    .getFirst()
                    .createContainerEntityManagerFactory(
                            new InboxPersistenceUnitInfo(new ScopedDataSource()), Map.of());
        }
        return factory;
    }
}
