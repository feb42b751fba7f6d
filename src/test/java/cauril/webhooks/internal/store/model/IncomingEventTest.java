package cauril.webhooks.internal.store.model;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.store.StoreFixture;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Each expected value is the first 8 bytes of a SHA-256, as `sha256sum` prints them. Stored rows depend on them.
class IncomingEventTest {
    /// `expectedKey` is the hash of the text in the comment above its row.
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # live.payment.pay_1
            a1f939f22c5cc2ce | {"id":"a","type":"payment.created","data":{"object":{"id":"pay_1"}}}
            a1f939f22c5cc2ce | {"id":"b","type":"payment.new.kind","livemode":true,"data":{"object":{"id":"pay_1"}}}
            # test.payment.pay_1
            25f6601759774322 | {"id":"a","type":"payment.created","livemode":false,"data":{"object":{"id":"pay_1"}}}
            # live.ping.pay_1
            6adeb57cb2163d11 | {"id":"a","type":"ping","data":{"object":{"id":"pay_1"}}}
            # event.a
            1588c6deef443edf | {"id":"a","type":"payment.created"}
            # live.payment.ñ\\\\\\_ in UTF-8: the backslash and the trailing space are escaped
            15582cd1e25d4fff | {"id":"a","type":"payment.created","data":{"object":{"id":"ñ\\\\ "}}}
            """)
    void objectKeyKeepsReleasedValue(String expectedKey, String json) {
        assertThat(StoreFixture.createIncomingEvent(json).getObjectKey())
                .isEqualTo(HexFormat.fromHexDigitsToLong(expectedKey));
    }

    @Test
    void bodyDigestKeepsReleasedValue() {
        assertThat(StoreFixture.createIncomingEvent("{\"id\":\"a\",\"type\":\"t\"}")
                        .getBodyDigest())
                .isEqualTo(0x6e5f8413e80509b3L);
    }
}
