package cauril.webhooks.bench.observer;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.bench.host.ShipmentService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.math.BigDecimal;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/// Connects the observers of every configuration to [ShipmentService].
@ApplicationScoped
public class PaymentHandler {
    private final AtomicBoolean hasBlockedEvent = new AtomicBoolean();
    private volatile ObserverMode mode = ObserverMode.DEFAULT;
    private volatile CountDownLatch modeChanged = new CountDownLatch(1);

    @Inject
    ShipmentService shipmentService;

    public void handleEvent(CaurilEvent event) throws InterruptedException {
        switch (mode) {
            case DEFAULT -> {}
            case FAIL_TEN_PERCENT ->
                checkState(event.attempt() > 1 || event.id().hashCode() % 10 != 0, "Intentional failure of attempt 1");
            case SLEEP_50_MS -> Thread.sleep(50);
            case BLOCK_ONE ->
                checkState(
                        hasBlockedEvent.getAndSet(true) || modeChanged.await(4, TimeUnit.MINUTES),
                        "The mode did not change within 4 minutes");
            case CALL_STALE -> checkState(!event.stale(), "stale() is true for the only event of an object");
            case BIND_OBJECT ->
                checkState(event.object().as(Payment.class).orderId() != null, "orderId is null after binding");
        }
        shipmentService.createShipment(event.id(), event.object().id().orElse(null));
    }

    public void setMode(ObserverMode newMode) {
        mode = newMode;
        modeChanged.countDown();
        modeChanged = new CountDownLatch(1);
        hasBlockedEvent.set(false);
    }

    private static void checkState(boolean condition, String errorMessage) {
        if (!condition) {
            throw new IllegalStateException(errorMessage);
        }
    }

    public record Payment(String id, String orderId, BigDecimal amount, String currency, String status) {}
}
