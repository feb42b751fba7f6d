package cauril.webhooks.faults.soak;

import cauril.webhooks.CaurilEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;

/// Writes a [GroupRun] in the observer's transaction, or in a new one if the observer has none.
@ApplicationScoped
public class GroupRecorder {
    @PersistenceContext
    EntityManager entityManager;

    @Transactional
    public void recordRun(String observerName, CaurilEvent event) {
        var run = new GroupRun();
        run.started = getEpochMicros();
        run.id = UUID.randomUUID().toString();
        run.observer = observerName;
        run.eventId = event.id();
        run.objectId = event.object().id().orElse(null);
        run.ended = getEpochMicros();
        entityManager.persist(run);
    }

    private static long getEpochMicros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }
}
