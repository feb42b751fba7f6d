package cauril.webhooks.host.inbox;

import cauril.webhooks.inbox.WebhookInbox;
import jakarta.annotation.PostConstruct;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.inject.Inject;
import java.util.stream.Stream;

/// Calls the inbox in a container-managed transaction, before the servlet context starts.
@Singleton
@Startup
public class StartupEjb {
    @Inject
    WebhookInbox inbox;

    @Inject
    CallLog log;

    @PostConstruct
    void importIds() {
        log.recordCall(
                "startup import",
                () -> inbox.importProcessedIds("br", Stream.of("evt_old")).importedCount());
        log.recordCall("startup find", () -> inbox.findEvent("evt_old").isPresent());
    }
}
