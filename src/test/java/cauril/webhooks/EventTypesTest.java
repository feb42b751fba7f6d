package cauril.webhooks;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.testing.TestEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventTypesTest {
    @ParameterizedTest
    @CsvSource({
        "payment.created, PaymentEvent$Created",
        "payment.processing, PaymentEvent$Processing",
        "payment.requires_action, PaymentEvent$RequiresAction",
        "payment.succeeded, PaymentEvent$Succeeded",
        "payment.failed, PaymentEvent$Failed",
        "payment.canceled, PaymentEvent$Canceled",
        "refund.pending, RefundEvent$Pending",
        "refund.succeeded, RefundEvent$Succeeded",
        "refund.failed, RefundEvent$Failed",
        "subscription.created, SubscriptionEvent$Created",
        "subscription.updated, SubscriptionEvent$Updated",
        "subscription.canceled, SubscriptionEvent$Canceled",
        "subscription.past_due, SubscriptionEvent$PastDue",
        "subscription.unpaid, SubscriptionEvent$Unpaid",
        "invoice.created, InvoiceEvent$Created",
        "invoice.paid, InvoiceEvent$Paid",
        "invoice.payment_failed, InvoiceEvent$PaymentFailed",
        "provider_connection.error, ProviderConnectionEvent$Errored"
    })
    void eachDocumentedTypeHasItsClassAndASample(String type, String className) {
        CaurilEvent event = TestEvent.of(type).build();

        assertThat(event.getClass().getName()).isEqualTo("cauril.webhooks." + className);
        assertThat(TestEvent.of(event.getClass()).build().type()).isEqualTo(type);
        assertThat(event.object().json()).containsKeys("id", "status");
    }

    @ParameterizedTest
    @ValueSource(strings = {"payment.disputed", "Payment.Succeeded", "payment.succeeded ", "payment"})
    void anyOtherTypeIsAnUnknownEvent(String type) {
        assertThat(TestEvent.of(type).build()).isInstanceOf(UnknownEvent.class).returns(type, CaurilEvent::type);
    }

    @Test
    void familyClassMapsToAllItsTypeNames() {
        assertThat(EventTypes.namesOf(CaurilEvent.class)).hasSize(18).doesNotHaveDuplicates();
        assertThat(EventTypes.namesOf(RefundEvent.class))
                .containsExactly("refund.pending", "refund.succeeded", "refund.failed");
        assertThat(EventTypes.namesOf(UnknownEvent.class)).isEmpty();
    }

    @Test
    void toStringIsOneLineWithoutObjectFields() {
        assertThat(TestEvent.of("payment.succeeded").id("evt\n1").build()).hasToString("payment.succeeded evt\\u000a1");
    }

    @Test
    void rawBodyReturnsACopy() {
        CaurilEvent event = TestEvent.of("invoice.paid").build();

        event.rawBody()[0] = 'x';

        assertThat(event.rawBody()[0]).isEqualTo((byte) '{');
    }
}
