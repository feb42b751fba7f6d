package cauril.webhooks.internal.json.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import cauril.webhooks.DataObject;
import cauril.webhooks.server.recorder.BindingOutcome;
import cauril.webhooks.server.recorder.BindingTypes;
import cauril.webhooks.testing.TestEvent;
import jakarta.json.bind.JsonbException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.assertj.core.util.Throwables;

public class BindingPropertiesTest {
    public enum Status {
        SUCCEEDED,
        REQUIRES_ACTION
    }

    public record Line(long unitAmount, boolean threeDSecure) {}

    public record Order(
            String orderId,
            BigDecimal amount,
            Status status,
            Instant paidAt,
            Optional<Integer> attempts,
            List<Line> lines) {}

    public record Amount(long amount) {}

    @Property(seed = "1")
    void everyKeyStyleAndKeyOrderBindsToTheOriginalValue(@ForAll("generateOrders") Order order, @ForAll Random random) {
        assertThat(createObject(formatOrder(order, random)).as(Order.class)).isEqualTo(order);
    }

    @Property(seed = "2", tries = 300)
    void absentOrNullPrimitiveIsNamedAtAnyIndex(
            @ForAll("generateOrders") Order order, @ForAll boolean isNull, @ForAll Random random) {
        int index = random.nextInt(order.lines().size());
        TestEvent<?> event = TestEvent.of("payment.succeeded")
                .object(formatOrder(order, random))
                .with(
                        "lines." + index,
                        isNull ? Collections.singletonMap("unit_amount", null) : Collections.emptyMap());

        assertThatThrownBy(() -> event.build().object().as(Order.class))
                .isInstanceOf(JsonbException.class)
                .hasMessageContaining("\"lines." + index + ".unit_amount\" is " + (isNull ? "JSON null" : "absent"));
    }

    @Property(seed = "3", tries = 2000)
    void numberBindsToLongIfAndOnlyIfItIsExact(
            @ForAll long unscaledValue, @ForAll @IntRange(min = -3, max = 3) int scale) {
        BigDecimal number = BigDecimal.valueOf(unscaledValue, scale);
        BigInteger integer = number.toBigInteger();
        DataObject object = createObject("{\"amount\":" + number + "}");

        if (new BigDecimal(integer).compareTo(number) == 0 && integer.bitLength() < Long.SIZE) {
            assertThat(object.as(Amount.class).amount()).isEqualTo(integer.longValue());
        } else {
            Throwable failure = catchThrowable(() -> object.as(Amount.class));
            assertThat(failure).isInstanceOf(JsonbException.class).hasMessageContaining("\"amount\" is a JSON number");
            assertThat(Throwables.getRootCause(failure)).isNull();
        }
    }

    /// Any exception other than [JsonbException] fails this property too.
    @Property(seed = "4", tries = 4000)
    void errorForAnyValueInAnyFieldNamesThatFieldAndNoValue(
            @ForAll("generateFields") List<String> typeAndKey, @ForAll("generateValues") String value)
            throws ReflectiveOperationException {
        String key = typeAndKey.getLast();
        BindingOutcome outcome =
                new BindingCase(typeAndKey.getFirst(), "{\"" + key + "\":" + value + "}", "").bindLocally();

        assertThat(outcome.stackTrace()).doesNotContain("4111");
        assertThat(outcome.text())
                .matches(
                        outcome.stackTrace().isEmpty()
                                ? typeAndKey.getFirst() + "\\(.*\\)"
                                : "Cannot bind \\S+: field \"" + key
                                        + "(\\.[^\"]+)?\" is (absent|JSON null|a JSON \\w+)"
                                        + " and its Java type is .+\\. .+\\.");
    }

    @Provide
    Arbitrary<Order> generateOrders() {
        Arbitrary<Line> lines = Combinators.combine(Arbitraries.longs(), Arbitraries.of(true, false))
                .as(Line::new);
        return Combinators.combine(
                        Arbitraries.strings()
                                .alpha()
                                .numeric()
                                .withChars("ñ₲ _")
                                .ofMaxLength(12),
                        Combinators.combine(
                                        Arbitraries.longs(),
                                        Arbitraries.integers().between(0, 12))
                                .as(BigDecimal::valueOf),
                        Arbitraries.of(Status.class),
                        Arbitraries.longs()
                                .between(1_000_000_000, 4_000_000_000L)
                                .map(Instant::ofEpochSecond),
                        Arbitraries.integers().optional(),
                        lines.list().ofMinSize(1).ofMaxSize(4))
                .as(Order::new);
    }

    @Provide
    Arbitrary<List<String>> generateFields() {
        return Arbitraries.of(Stream.of(
                        BindingTypes.Order.class,
                        BindingTypes.Scalars.class,
                        BindingTypes.Numbers.class,
                        BindingTypes.Times.class,
                        BindingTypes.Optionals.class,
                        BindingTypes.Containers.class,
                        BindingTypes.Untyped.class,
                        BindingTypes.Pages.class,
                        BindingTypes.Unsupported.class,
                        BindingTypes.Adapted.class,
                        BindingTypes.FormattedRecord.class,
                        BindingTypes.Polymorphic.class)
                .flatMap(type -> Stream.of(type.getRecordComponents())
                        .map(component -> List.of(type.getSimpleName(), component.getName())))
                .toList());
    }

    @Provide
    Arbitrary<String> generateValues() {
        Arbitrary<String> scalars = Arbitraries.of(
                "null",
                "true",
                "0",
                "4111",
                "-4111.5",
                "4111e400",
                "\"\"",
                "\"4111\"",
                "\"4111,5\"",
                "\"x 4111\"",
                "\"4111-01-15\"",
                "\"card\"");
        Arbitrary<String> keys = Arbitraries.of("4111", "x4111", "quantity", "kind", "first", "data", "succeeded");
        return Arbitraries.recursive(
                () -> scalars,
                inner -> Arbitraries.oneOf(
                        scalars,
                        inner.list().ofMaxSize(2).map(elements -> "[" + String.join(",", elements) + "]"),
                        Combinators.combine(keys, inner)
                                .as((key, value) -> "\"" + key + "\":" + value)
                                .list()
                                .ofMaxSize(2)
                                .map(members -> "{" + String.join(",", members) + "}")),
                3);
    }

    private static String formatOrder(Order order, Random random) {
        List<String> lines = order.lines().stream()
                .map(line -> formatObject(
                        random,
                        formatMember(random, line.unitAmount(), "unit", "amount"),
                        formatMember(random, line.threeDSecure(), "three", "d", "secure")))
                .toList();
        Instant paidAt = order.paidAt();
        return formatObject(
                random,
                formatMember(random, "\"" + order.orderId() + "\"", "order", "id"),
                formatMember(random, order.amount().toPlainString(), "amount"),
                formatMember(random, "\"" + order.status().name().toLowerCase(Locale.ROOT) + "\"", "status"),
                formatMember(
                        random,
                        selectOne(random, paidAt.getEpochSecond(), paidAt.toEpochMilli(), "\"" + paidAt + "\""),
                        "paid",
                        "at"),
                formatMember(random, order.attempts().orElse(null), "attempts"),
                "\"lines\":" + lines,
                "\"unknown\":[{\"amount\":1}]");
    }

    private static String formatObject(Random random, String... members) {
        List<String> shuffled = new ArrayList<>(List.of(members));
        Collections.shuffle(shuffled, random);
        return "{" + String.join(",", shuffled) + "}";
    }

    private static String formatMember(Random random, Object value, String... words) {
        String camelCase = Stream.of(words)
                .reduce((left, right) -> left + Character.toUpperCase(right.charAt(0)) + right.substring(1))
                .orElseThrow();
        String snakeCase = String.join("_", words);
        return "\""
                + selectOne(random, snakeCase, camelCase, String.join("-", words), snakeCase.toUpperCase(Locale.ROOT))
                + "\":" + value;
    }

    private static Object selectOne(Random random, Object... options) {
        return options[random.nextInt(options.length)];
    }

    private static DataObject createObject(String json) {
        return TestEvent.of("payment.succeeded").object(json).build().object();
    }
}
