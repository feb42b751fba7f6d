package cauril.webhooks.server.failing;

import static jakarta.enterprise.event.TransactionPhase.AFTER_FAILURE;
import static jakarta.enterprise.event.TransactionPhase.AFTER_SUCCESS;
import static jakarta.enterprise.event.TransactionPhase.BEFORE_COMPLETION;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.DoNotRetryException;
import cauril.webhooks.RefundEvent;
import cauril.webhooks.fixture.observer.ObserverRun;
import jakarta.annotation.Priority;
import jakarta.ejb.EJBException;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.EventMetadata;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.naming.InitialContext;

/// Observers of refunds that fail as the field `scenario` of the event specifies.
@ApplicationScoped
public class FailingObservers {
    /// An event of the application itself, which an observer fires.
    public record RefundApplied(CaurilEvent source) {}

    private final CountDownLatch release = new CountDownLatch(1);

    /// The logging system references loggers only weakly.
    private List<Logger> disabledLoggers = List.of();

    @PersistenceContext
    EntityManager entityManager;

    @Inject
    FailingEjb ejb;

    @Inject
    FailingService service;

    @Inject
    Event<RefundApplied> applicationEvent;

    @SuppressWarnings("BanJNDI") // The name is a constant in the local namespace of the server.
    void runFirst(@Observes @Priority(10) RefundEvent event, EventMetadata metadata) throws Exception {
        String payerData = event.object().json().getString("payer_data", "");
        switch (getScenario(event)) {
            case "catch EJB exception" -> {
                try {
                    ejb.throwException(payerData);
                } catch (EJBException _) {
                    // The transaction stays marked for rollback.
                }
            }
            case "EJB exception" -> ejb.throwException(payerData);
            case "@Transactional exception" -> service.throwException(payerData);
            case "constraint violation in flush" -> {
                service.insertRow(payerData);
                insertRow(payerData, event);
                entityManager.flush();
            }
            case "constraint violation in commit" -> {
                service.insertRow(payerData);
                insertRow(payerData, event);
            }
            case "application event before completion", "application event after success" ->
                applicationEvent.fire(new RefundApplied(event));
            case "report metadata" ->
                throw new DoNotRetryException(metadata.getType().getTypeName());
            case "report transaction timeout" -> {
                Object manager = InitialContext.doLookup("java:jboss/TransactionManager");
                throw new DoNotRetryException("timeout="
                        + manager.getClass().getMethod("getTransactionTimeout").invoke(manager));
            }
            case "disable loggers" -> {
                disabledLoggers = List.of(payerData.split(",", -1)).stream()
                        .map(Logger::getLogger)
                        .toList();
                disabledLoggers.forEach(logger -> logger.setLevel(Level.OFF));
            }
            case "release" -> release.countDown();
            case "restore loggers" -> disabledLoggers.forEach(logger -> logger.setLevel(null));
            default -> {}
        }
    }

    /// Like a real observer, it fails if the transaction is already marked for rollback.
    void runSecond(@Observes @Priority(20) RefundEvent event) {
        if (getScenario(event).equals("catch EJB exception")) {
            ejb.throwException("second observer");
        }
    }

    void runBeforeCompletion(@Observes(during = BEFORE_COMPLETION) RefundEvent event) {
        String scenario = getScenario(event);
        if (scenario.startsWith("write before completion")) {
            insertRow(UUID.randomUUID().toString(), event);
        }
        if (scenario.equals("write before completion, then throw")) {
            entityManager.flush();
            throw createException(event);
        }
        if (scenario.equals("mark rollback before completion")) {
            service.markRollbackOnly();
        }
    }

    void runAfterSuccess(@Observes(during = AFTER_SUCCESS) RefundEvent event) throws InterruptedException {
        switch (getScenario(event)) {
            case "throw after success" -> throw createException(event);
            case "hang after success" -> waitIgnoringOneInterrupt();
            default -> {}
        }
    }

    void runAfterFailure(@Observes(during = AFTER_FAILURE) RefundEvent event) {
        if (getScenario(event).equals("mark rollback before completion")) {
            throw createException(event);
        }
    }

    void checkRefund(@Observes(during = BEFORE_COMPLETION) RefundApplied event) {
        if (getScenario(event.source()).equals("application event before completion")) {
            throw createException(event.source());
        }
    }

    void announceRefund(@Observes(during = AFTER_SUCCESS) RefundApplied event) {
        if (getScenario(event.source()).equals("application event after success")) {
            throw createException(event.source());
        }
    }

    /// Simulates a blocking socket read, which an interrupt does not end.
    private void waitIgnoringOneInterrupt() throws InterruptedException {
        try {
            var _ = release.await(3, TimeUnit.MINUTES);
        } catch (InterruptedException _) {
            var _ = release.await(3, TimeUnit.MINUTES);
        }
    }

    private void insertRow(String id, CaurilEvent event) {
        var row = new ObserverRun();
        row.id = id;
        row.eventId = event.id();
        entityManager.persist(row);
    }

    private static IllegalStateException createException(CaurilEvent event) {
        return new IllegalStateException("Invalid " + event.object().json().getString("payer_data"));
    }

    private static String getScenario(CaurilEvent event) {
        return event.object().json().getString("scenario", "");
    }
}
