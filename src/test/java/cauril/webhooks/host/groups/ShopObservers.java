package cauril.webhooks.host.groups;

import static cauril.webhooks.host.groups.RunLog.recordRun;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.DoNotRetryException;
import cauril.webhooks.ObserverGroup;
import cauril.webhooks.PaymentEvent;
import cauril.webhooks.SubscriptionEvent;
import cauril.webhooks.inbox.DeadJobEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.enterprise.inject.Default;
import jakarta.inject.Inject;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// The observers of both versions of the shop.
@ApplicationScoped
public class ShopObservers {
    private final Set<String> refiredEventIds = ConcurrentHashMap.newKeySet();

    @Inject
    Event<CaurilEvent> events;

    void markPaid(@Observes @Default PaymentEvent.Succeeded event) throws Exception {
        recordRun("paid", event.id());
    }

    /// Version 2 moves it to the group `ledger`.
    void addLedgerEntry(@Observes PaymentEvent.Succeeded event) throws Exception {
        recordRun("ledger", event.id());
    }

    /// It gives version 1 an observer for refunds.
    void auditEvent(@Observes Object event) throws Exception {
        if (event instanceof CaurilEvent caurilEvent) {
            recordRun("audit", caurilEvent.id());
        }
    }

    @ObserverGroup(value = "receipts", after = "default", transactional = false)
    void sendReceipt(@Observes PaymentEvent.Succeeded event) throws Exception {
        recordRun("receipt", event.id());
    }

    @ObserverGroup(value = "analytics", batchSize = 10)
    void recordAtCommit(@Observes(during = TransactionPhase.BEFORE_COMPLETION) PaymentEvent.Succeeded event)
            throws Exception {
        recordRun("analytics-commit", event.id());
    }

    /// The application's own firing reaches the observers of all groups.
    @ObserverGroup("subscriptions")
    void fireAgain(@Observes SubscriptionEvent.Created event) {
        if (refiredEventIds.add(event.id())) {
            events.fire(event);
        }
    }

    @ObserverGroup("subscriptions")
    void rejectCancellation(@Observes SubscriptionEvent.Canceled event) {
        throw new DoNotRetryException("The subscription cannot be canceled");
    }

    void recordDeadJob(@Observes DeadJobEvent event) throws Exception {
        recordRun("dead " + event.group() + " " + event.type(), event.eventId());
    }

    public abstract static class AnalyticsBase {
        public void recordPayment(@Observes PaymentEvent.Succeeded event) throws Exception {
            recordRun("analytics", event.id());
        }
    }
}
