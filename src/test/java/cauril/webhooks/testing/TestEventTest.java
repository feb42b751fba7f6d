package cauril.webhooks.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import cauril.webhooks.PaymentEvent;
import cauril.webhooks.RefundEvent;
import cauril.webhooks.SubscriptionEvent;
import cauril.webhooks.UnknownEvent;
import jakarta.enterprise.event.Observes;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TestEventTest {
    static class Shop {
        final List<String> paid = new ArrayList<>();

        void markPaid(@Observes PaymentEvent.Succeeded event) {
            paid.add(event.object().json().getString("order_id"));
        }
    }

    private final Shop shop = new Shop();

    @Test
    void observerIsTestedInThreeLines() {
        var event = TestEvent.of(PaymentEvent.Succeeded.class).with("order_id", "order_7");
        shop.markPaid(event.build());
        assertThat(shop.paid).containsExactly("order_7");
    }

    @Test
    void everyEventPropertyIsSettable() {
        SubscriptionEvent.Updated event = TestEvent.of(SubscriptionEvent.Updated.class)
                .id("evt_1")
                .object("{\"id\": \"sub_1\", \"plan\": \"gold\"}")
                .createdAt(Instant.parse("2027-01-15T08:00:00Z"))
                .livemode(true)
                .account("mx")
                .stale(true)
                .attempt(3)
                .build();

        assertThat(event.id()).isEqualTo("evt_1");
        assertThat(event.object().id()).hasValue("sub_1");
        assertThat(event.object().json()).containsOnlyKeys("id", "plan");
        assertThat(event.createdAt()).hasValue(Instant.ofEpochSecond(1_800_000_000));
        assertThat(event.livemode()).isTrue();
        assertThat(event.stale()).isTrue();
        assertThat(event.attempt()).isEqualTo(3);
        assertThat(event.account()).isEqualTo("mx");
    }

    @Test
    void defaultsAreUniqueIdTestModeAndFirstAttempt() {
        PaymentEvent payment = TestEvent.of(PaymentEvent.Succeeded.class).build();
        RefundEvent refund =
                TestEvent.of(RefundEvent.Succeeded.class).apiVersion("v9").build();

        assertThat(payment.livemode()).isFalse();
        assertThat(payment.stale()).isFalse();
        assertThat(payment.attempt()).isOne();
        assertThat(payment.id()).isNotEqualTo(refund.id());
        assertThat(payment.object().id()).hasValue(refund.object().json().getString("payment_id"));
        assertThat(refund.apiVersion()).hasValue("v9");
    }

    @Test
    void pathsUpdateNestedValuesWithoutModifyingTheOriginal() {
        TestEvent<UnknownEvent> original = TestEvent.of(UnknownEvent.class);

        TestEvent<UnknownEvent> modified = original.without("id")
                .with("payer.name", "Año \"A\"")
                .with("items", List.of(Map.of("price", 1), 2))
                .with("items.0.price", new BigDecimal("19.90"))
                .without("items.1")
                .with("note", null);

        assertThat(modified.build().object().json())
                .hasToString("{\"payer\":{\"name\":\"Año \\\"A\\\"\"},\"items\":[{\"price\":19.90}],\"note\":null}");
        assertThat(original.build().object().json()).containsOnlyKeys("id");
    }

    @Test
    void pathSegmentsAreLiteralKeysAndKeyOrderIsPreserved() {
        TestEvent<UnknownEvent> event = TestEvent.of(UnknownEvent.class)
                .object("{\"a/b\":null,\"list\":[null,2],\"~0\":1}")
                .with("a/b.-", 1)
                .with("list.0.0", 3)
                .with("~0", 4)
                .without("absent");

        assertThat(event.build().object().json()).hasToString("{\"a/b\":{\"-\":1},\"list\":[{\"0\":3},2],\"~0\":4}");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> event.with("list.2", 1))
                .withMessageContaining("\"2\"");
    }

    @Test
    void invalidArgumentsAreRejectedWithTheCause() {
        TestEvent<?> event = TestEvent.of("payment.failed");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> TestEvent.of(PaymentEvent.class))
                .withMessageContaining("several");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> event.with("amount.cents", 1))
                .withMessageContaining("cents");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> event.with("a..b", 1))
                .withMessageContaining("empty segment");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> event.attempt(0))
                .withMessageContaining("expected 1 or more");
    }
}
