package cauril.webhooks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import cauril.webhooks.internal.json.EventBody;
import jakarta.json.JsonObject;
import jakarta.json.bind.JsonbException;
import jakarta.json.bind.annotation.JsonbProperty;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TimeZone;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

public class DataObjectTest {
    public record Line(String productCode, int count) {}

    public record Payment(String orderId, BigDecimal amount, List<Line> orderLines, Map<String, Object> metadata) {}

    public record LongAmount(long amount) {}

    public record IntegerAmount(Integer amount) {}

    public record BigIntegerAmount(BigInteger amount) {}

    public record Renamed(@JsonbProperty("order_id") String order) {}

    public record Zoned(TimeZone zone) {}

    record NonPublic(String orderId, long amount) {}

    public record Validated(long amount) {
        public Validated {
            if (amount < 0) {
                throw new IllegalArgumentException("negative");
            }
        }
    }

    public record MixedTypes(JsonObject raw, List<Long> ids, OptionalInt count, short small, boolean flag, long last) {}

    public static class Bean {
        public long amount;
        private String orderId;

        public void setOrderId(String orderId) {
            this.orderId = orderId;
        }
    }

    @Test
    void recordIsBoundFromSnakeCaseAndUnknownKeysAreIgnored() {
        DataObject object = createObject("""
                {"order_id": "Año", "amount": 19.90, "new_field": [{}], "metadata": {"big_one": 9007199254740993},
                 "order_lines": [{"product_code": "a", "count": 2}]}""");

        assertThat(object.as(Payment.class))
                .isEqualTo(new Payment(
                        "Año",
                        new BigDecimal("19.90"),
                        List.of(new Line("a", 2)),
                        Map.of("big_one", new BigDecimal("9007199254740993"))));
        assertThat(object.as(Renamed.class).order()).isEqualTo("Año");
    }

    @Test
    void beanIsBoundFromSnakeCase() {
        Bean bean =
                createObject("{\"order_id\":\"o\",\"amount\":9007199254740993}").as(Bean.class);

        assertThat(bean.orderId).isEqualTo("o");
        assertThat(bean.amount).isEqualTo(9007199254740993L);
    }

    @Test
    void nonPublicTypeIsRejectedWithTheFix() {
        assertThatThrownBy(() -> createObject("{}").as(NonPublic.class)).hasMessageContaining("NonPublic public");
    }

    @Test
    void constructorExceptionIsTheCause() {
        assertThatThrownBy(() -> createObject("{\"amount\":-1}").as(Validated.class))
                .hasRootCauseMessage("negative");
    }

    @Test
    void mixedFieldTypesAreBound() {
        DataObject object = createObject("""
                {"raw": {"a": [1]}, "skipped": {"b": [{}]}, "ids": [1, 2.00], "count": 3, "small": 4, "flag": true, "last": "5"}""");

        assertThat(object.as(MixedTypes.class))
                .isEqualTo(new MixedTypes(
                        object.json().getJsonObject("raw"), List.of(1L, 2L), OptionalInt.of(3), (short) 4, true, 5));
        assertThat(object.as(JsonObject.class)).isEqualTo(object.json());
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"ids\":[1.5]}", "{\"count\":1.5}", "{\"small\":1.5}", "{\"small\":65537}"})
    void noFieldTypeTruncatesANumber(String json) {
        String requiredFields = "{\"small\":0,\"flag\":true,\"last\":0,";

        assertThatThrownBy(
                        () -> createObject(requiredFields + json.substring(1)).as(MixedTypes.class))
                .hasMessageContaining("cannot represent");
    }

    @Test
    void absentFieldIsNull() {
        assertThat(createObject("{}").as(Payment.class)).isEqualTo(new Payment(null, null, null, null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"9007199254740993", "19.90", "0.10", "123456789012345678901234567890.123456789"})
    void numbersStayExact(String amount) {
        DataObject object = createObject("{\"amount\":" + amount + "}");

        assertThat(object.json().getJsonNumber("amount").bigDecimalValue()).isEqualTo(new BigDecimal(amount));
        assertThat(object.as(Payment.class).amount()).isEqualTo(new BigDecimal(amount));
    }

    @ParameterizedTest
    @ValueSource(classes = {LongAmount.class, IntegerAmount.class, BigIntegerAmount.class, Bean.class})
    void fractionIsNeverTruncatedToAnInteger(Class<?> type) {
        assertThatThrownBy(() -> createObject("{\"amount\":19.90}").as(type)).isInstanceOf(JsonbException.class);
    }

    @Test
    void largeNumberNeverOverflows() {
        assertThatThrownBy(() -> createObject("{\"amount\":4294967297}").as(IntegerAmount.class))
                .isInstanceOf(JsonbException.class);
        assertThatThrownBy(
                        () -> createObject("{\"amount\":18446744073709551617}").as(LongAmount.class))
                .isInstanceOf(JsonbException.class);
    }

    @Test
    void errorNamesTheFieldButNotItsValue() {
        Throwable failure =
                catchThrowable(() -> createObject("{\"amount\":\"4111 1111\"}").as(Bean.class));

        assertThat(failure).isInstanceOf(JsonbException.class).hasMessageContaining("amount");
        assertThat(Throwables.getStackTrace(failure)).doesNotContain("4111");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "[1]", "\"pay_1\""})
    void nonObjectValueIsAnEmptyObject(String json) {
        assertThat(createObject(json).json()).isEmpty();
        assertThat(createObject(json).id()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "'{}', absent",
        "'{\"object\":null}', JSON null",
        "'{\"object\":[1]}', a JSON array",
        "'{\"object\":\"pay_1\"}', a JSON string"
    })
    void nonObjectValueCannotBeBound(String data, String jsonType) {
        var body = new EventBody(("{\"id\":\"e\",\"type\":\"t\",\"data\":" + data + "}").getBytes(UTF_8));

        assertThatThrownBy(() -> new DataObject(null, body).as(Payment.class))
                .isInstanceOf(JsonbException.class)
                .hasMessageContaining("\"data.object\" is " + jsonType);
    }

    @Test
    void timeZoneRequiresAFixedOffset() {
        assertThat(createObject("{\"zone\":\"+02:00\"}").as(Zoned.class).zone().getRawOffset())
                .isEqualTo(7_200_000);
        assertThatThrownBy(() -> createObject("{\"zone\":\"Europe/Madrid\"}").as(Zoned.class))
                .isInstanceOf(JsonbException.class)
                .hasMessageContaining("Declare it as ZoneId");
    }

    private static DataObject createObject(String object) {
        EventBody body =
                new EventBody(("{\"id\":\"e\",\"type\":\"t\",\"data\":{\"object\":" + object + "}}").getBytes(UTF_8));
        return new DataObject(body.parseEnvelope().objectId(), body);
    }
}
