package cauril.webhooks.host.groups;

import cauril.webhooks.ObserverGroup;
import cauril.webhooks.RefundEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Vetoed;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;

/// The changes of the shop's second version. An extension moves the observer, because both versions need the same class
/// name.
public class Version2 implements Extension {
    void moveLedgerObserver(@Observes ProcessAnnotatedType<ShopObservers> event) {
        event.configureAnnotatedType()
                .filterMethods(method -> method.getJavaMember().getName().equals("addLedgerEntry"))
                .forEach(method -> method.add(LedgerGroup.class.getAnnotation(ObserverGroup.class)));
    }

    @ApplicationScoped
    public static class RefundObserver {
        void addRefund(@Observes RefundEvent.Succeeded event) throws Exception {
            RunLog.recordRun("refund", event.id());
        }
    }

    /// Provides an instance of the annotation.
    @Vetoed
    @ObserverGroup("ledger")
    static class LedgerGroup extends RefundObserver {}
}
