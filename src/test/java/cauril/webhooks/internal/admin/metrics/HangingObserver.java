package cauril.webhooks.internal.admin.metrics;

import cauril.webhooks.InvoiceEvent;
import cauril.webhooks.ObserverGroup;
import cauril.webhooks.fixture.observer.ObserverScript;
import cauril.webhooks.testing.TestEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;

/// Blocks, ignoring interrupts, until the test releases the latch that the event names.
@ApplicationScoped
public class HangingObserver {
    static final String LATCH_FIELD = "mail_latch";

    @Inject
    ObserverScript script;

    @ObserverGroup(value = "mail", transactional = false)
    void sendMail(@Observes InvoiceEvent.Paid event) throws InterruptedException {
        script.executeSteps(TestEvent.of(InvoiceEvent.Paid.class)
                .with("latch", event.object().json().getString(LATCH_FIELD))
                .build());
    }
}
