package cauril.webhooks.demo.shop;

import cauril.webhooks.inbox.DeadJobEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.util.logging.Logger;

/// Logs each job that needs an operator. A real shop would page someone here.
@ApplicationScoped
public class DeadJobLogger {
    private static final Logger LOG = Logger.getLogger(DeadJobLogger.class.getName());

    void logDeadJob(@Observes DeadJobEvent event) {
        LOG.severe(() -> "A job of the group " + event.group() + " is dead: " + event.cause());
    }
}
