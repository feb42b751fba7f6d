package cauril.webhooks.demo.shop;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import java.util.logging.Logger;

/// Logs each update of an order after its commit. The shop has no page that shows orders.
@ApplicationScoped
public class OrderLogger {
    public static final String LINE_PREFIX = "Shop: ";

    private static final Logger LOG = Logger.getLogger(OrderLogger.class.getName());

    void logUpdate(@Observes(during = TransactionPhase.AFTER_SUCCESS) OrderUpdated update) {
        logLine(update.orderDescription() + " after " + update.eventDescription());
    }

    static void logLine(String line) {
        // The ids are external input, so control characters and line breaks are replaced.
        LOG.info(() -> LINE_PREFIX + line.replaceAll("[\\p{C}\\v]", "?"));
    }
}
