package cauril.webhooks.bench.observer;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.ObserverGroup;
import cauril.webhooks.bench.host.CommitRecorder;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.transaction.Status;

/// Waits for 50 ms without a transaction, like a call to a mail service.
@ApplicationScoped
public class MailObserver {
    @ObserverGroup(value = "mail", transactional = false)
    void sendMail(@Observes CaurilEvent event) throws InterruptedException {
        Thread.sleep(50);
        new CommitRecorder(event.id()).afterCompletion(Status.STATUS_COMMITTED);
    }
}
