package cauril.webhooks.faults.soak;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.ObserverGroup;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

/// The observers that every version of the soak test's application has. The hash of an event's id selects its faults.
@ApplicationScoped
public class GroupObservers {
    public static final String CREATE_TABLE_SQL = "CREATE TABLE IF NOT EXISTS ledger (id INT PRIMARY KEY, total INT)";
    public static final String INSERT_ROWS_SQL = "INSERT INTO ledger VALUES (0, 0), (1, 0), (2, 0)";
    public static final String LEDGER_TIMEOUT = "PT3S";

    private static final int LEDGER_ROW_COUNT = 3;
    private static final int SLEEP_MILLIS = 60_000;

    @Inject
    GroupRecorder recorder;

    @PersistenceContext
    EntityManager entityManager;

    /// Whether the event `eventId` increments a row of the table `ledger`.
    public static boolean isBooked(String eventId) {
        return isSelected(eventId, 17);
    }

    @ObserverGroup("analytics")
    void failOften(@Observes CaurilEvent event) {
        recorder.recordRun("analytics", event);
        throwIfSelected(event, 11);
    }

    @ObserverGroup(value = "receipts", after = "default")
    void writeReceipt(@Observes CaurilEvent event) {
        recorder.recordRun("receipts", event);
    }

    @ObserverGroup(value = "mail", after = "default", transactional = false)
    void sendMail(@Observes CaurilEvent event) {
        recorder.recordRun("mail", event);
    }

    /// Concurrent batches lock the rows of `ledger` in different orders, so they can deadlock.
    @ObserverGroup(value = "ledger", batchSize = 16)
    void bookInBatch(@Observes CaurilEvent event) throws InterruptedException {
        recorder.recordRun("ledger", event);
        if (isBooked(event.id())) {
            int rowId = Math.floorMod(event.id().hashCode(), LEDGER_ROW_COUNT);
            entityManager
                    .createNativeQuery("UPDATE ledger SET total = total + 1 WHERE id = " + rowId)
                    .executeUpdate();
        } else if (isSelected(event.id(), 601) && event.attempt() == 1) {
            Thread.sleep(SLEEP_MILLIS);
        }
        throwIfSelected(event, 97);
    }

    private static void throwIfSelected(CaurilEvent event, int divisor) {
        if (isSelected(event.id(), divisor) && event.attempt() <= 2) {
            throw new IllegalStateException("Intentional failure of attempt " + event.attempt());
        }
    }

    private static boolean isSelected(String eventId, int divisor) {
        return eventId.hashCode() % divisor == 0;
    }
}
