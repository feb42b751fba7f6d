package cauril.webhooks.server.recorder;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.InvoiceEvent;
import cauril.webhooks.PaymentEvent;
import cauril.webhooks.ProviderConnectionEvent;
import cauril.webhooks.RefundEvent;
import cauril.webhooks.SubscriptionEvent;
import cauril.webhooks.UnknownEvent;
import cauril.webhooks.fixture.observer.ObserverRun;
import jakarta.annotation.Priority;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;

/// Has an observer for each top-level event class, and records each invocation in memory.
@ApplicationScoped
public class InvocationRecorder {
    private final Queue<ObservedAttempt> attempts = new ConcurrentLinkedQueue<>();

    @Resource
    TransactionSynchronizationRegistry transactionRegistry;

    @PersistenceContext
    EntityManager entityManager;

    @Inject
    RequestContextId requestContextId;

    void onAnyEvent(@Observes @Priority(1) CaurilEvent event) {
        var attempt = new ObservedAttempt();
        attempt.eventId = event.id();
        attempt.type = event.type();
        attempt.eventClass = event.getClass().getName();
        attempt.apiVersion = event.apiVersion().orElse(null);
        attempt.livemode = event.livemode();
        attempt.createdAt = event.createdAt().map(Instant::toString).orElse(null);
        attempt.objectId = event.object().id().orElse(null);
        attempt.objectJson = event.object().json().toString();
        attempt.rawBody = event.rawBody();
        attempt.attemptNumber = event.attempt();
        if (event.object().json().containsKey("bind")) {
            attempt.boundRecord = event.object().as(Payment.class).toString();
        }
        if (event.object().json().containsKey("first_observer_row")) {
            insertRow(event);
        }
        attempts.add(attempt);
        recordInvocation("CaurilEvent", event);
    }

    void onPaymentSucceeded(@Observes @Priority(2) PaymentEvent.Succeeded event) {
        recordInvocation("PaymentEvent.Succeeded", event);
    }

    void onPayment(@Observes @Priority(3) PaymentEvent event) {
        recordInvocation("PaymentEvent", event);
    }

    void onRefund(@Observes RefundEvent event) {
        recordInvocation("RefundEvent", event);
    }

    void onSubscription(@Observes SubscriptionEvent event) {
        recordInvocation("SubscriptionEvent", event);
    }

    void onInvoice(@Observes InvoiceEvent event) {
        recordInvocation("InvoiceEvent", event);
    }

    void onProviderConnection(@Observes ProviderConnectionEvent event) {
        recordInvocation("ProviderConnectionEvent", event);
    }

    void onUnknownType(@Observes UnknownEvent event) {
        recordInvocation("UnknownEvent", event);
    }

    void onCommit(@Observes(during = TransactionPhase.AFTER_SUCCESS) CaurilEvent event) {
        getCurrentAttempt(event).afterSuccessCount++;
    }

    public List<ObservedAttempt> getAttempts(String eventId) {
        return attempts.stream()
                .filter(attempt -> attempt.eventId.equals(eventId))
                .toList();
    }

    /// Inserts a row into the recording observer's table before that observer runs.
    private void insertRow(CaurilEvent event) {
        var row = new ObserverRun();
        row.id = UUID.randomUUID().toString();
        row.eventId = event.object().json().getString("first_observer_row");
        row.attempt = event.attempt();
        entityManager.persist(row);
        entityManager.flush();
    }

    private void recordInvocation(String observedType, CaurilEvent event) {
        if (transactionRegistry.getResource(InvocationRecorder.class) == null) {
            transactionRegistry.putResource(
                    InvocationRecorder.class, UUID.randomUUID().toString());
        }
        ObservedAttempt attempt = getCurrentAttempt(event);
        attempt.observedTypes.add(observedType);
        attempt.transactionIds.add((String) transactionRegistry.getResource(InvocationRecorder.class));
        attempt.requestContextIds.add(requestContextId.getValue());
    }

    private ObservedAttempt getCurrentAttempt(CaurilEvent event) {
        return getAttempts(event.id()).reversed().stream()
                .filter(attempt -> attempt.attemptNumber == event.attempt())
                .findFirst()
                .orElseThrow();
    }

    public record Payment(String orderId, Long amount, BigDecimal unitPrice, Payer payer, List<String> tags) {}

    public record Payer(String fullName) {}

    @RequestScoped
    public static class RequestContextId {
        private final String value = UUID.randomUUID().toString();

        public String getValue() {
            return value;
        }
    }
}
