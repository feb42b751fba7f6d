package cauril.webhooks.demo.shop;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.PaymentEvent;
import cauril.webhooks.testing.TestEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaymentStatusTest {
    /// Existing databases contain these names in `shop_order.progress`. The order breaks ties between events.
    @Test
    void storedNamesAndTheirOrderAreStable() {
        assertThat(PaymentStatus.values())
                .extracting(PaymentStatus::name)
                .containsExactly("OPEN", "AWAITING_CUSTOMER", "PROCESSING", "FAILED", "CANCELED");
    }

    @ParameterizedTest
    @CsvSource({
        "payment.created, OPEN",
        "payment.requires_action, AWAITING_CUSTOMER",
        "payment.processing, PROCESSING",
        "payment.failed, FAILED",
        "payment.canceled, CANCELED"
    })
    void eventTypeDeterminesTheStatus(String eventType, PaymentStatus expectedStatus) {
        var event = (PaymentEvent) TestEvent.of(eventType).build();

        assertThat(PaymentStatus.of(event)).isEqualTo(expectedStatus);
    }
}
