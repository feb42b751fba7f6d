package cauril.webhooks.host.inbox;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.ObserverGroup;
import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.WebhookInbox;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.inject.Inject;
import java.time.Instant;

/// A group that the second version of the application adds.
@ApplicationScoped
public class AnalyticsObserver {
    @Inject
    WebhookInbox inbox;

    @Inject
    CallLog log;

    void backfillPayments(@Observes Startup startup) {
        inbox.backfillGroup(
                "analytics", EventQuery.all().withSince(Instant.EPOCH).withType("payment.succeeded"));
    }

    @ObserverGroup("analytics")
    void recordEvent(@Observes CaurilEvent event) {
        log.recordCall("analytics", () -> event.account() + " " + event.id());
    }
}
