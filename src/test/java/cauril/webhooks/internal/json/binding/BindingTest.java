package cauril.webhooks.internal.json.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import cauril.webhooks.DataObject;
import cauril.webhooks.DoNotRetryException;
import cauril.webhooks.testing.TestEvent;
import jakarta.json.bind.JsonbException;
import jakarta.json.bind.annotation.JsonbProperty;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.tools.ToolProvider;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

public class BindingTest {
    public enum Status {
        SUCCEEDED,
        FAILED
    }

    public record Payment(
            String orderId, @JsonbProperty("amount_total") long amount, Status status, Optional<Instant> paidAt) {}

    public record Rejecting(String card) {
        public Rejecting {
            if (card.isEmpty()) {
                throw new DoNotRetryException("card has length " + card.length());
            }
            throw new IllegalStateException("card is invalid", new IllegalArgumentException(card.substring(1)));
        }
    }

    @ParameterizedTest
    @MethodSource("cauril.webhooks.internal.json.binding.BindingCase#loadCases")
    void resultIsTheExactValueOrAnErrorWithoutPayerData(BindingCase bindingCase) throws ReflectiveOperationException {
        bindingCase.assertOutcome(bindingCase.bindLocally());
    }

    @Test
    void documentedRecordIsBound() {
        DataObject object = createObject("""
                {"order_id": "order_7", "amount_total": 4990, "status": "succeeded", "paid_at": 1800000000}""");

        assertThat(object.as(Payment.class))
                .isEqualTo(new Payment(
                        "order_7", 4990, Status.SUCCEEDED, Optional.of(Instant.ofEpochSecond(1_800_000_000))));
    }

    @Test
    void causeKeepsLiteralMessagesClassNamesAndStackTracesButNoComputedMessage() {
        Throwable failure =
                catchThrowable(() -> createObject("{\"card\":\"x4111\"}").as(Rejecting.class));

        assertThat(Throwables.getStackTrace(failure))
                .contains(
                        "IllegalStateException: card is invalid",
                        "IllegalArgumentException: (message removed",
                        "Rejecting.<init>")
                .doesNotContain("4111");
    }

    @Test
    void doNotRetryExceptionOfAConstructorIsTheCause() {
        assertThatThrownBy(() -> createObject("{\"card\":\"\"}").as(Rejecting.class))
                .isInstanceOf(JsonbException.class)
                .cause()
                .isInstanceOf(DoNotRetryException.class)
                .hasMessage("card has length 0");
    }

    @Test
    void oversizedNumberFailsOnlyWhereItIsBoundAsANumber() throws ReflectiveOperationException {
        String number = "4111".repeat(100_000);
        for (BindingCase bindingCase : List.of(
                new BindingCase(
                        "Payment", "{\"amount\":1,\"a\":1e99999999999,\"b\":" + number + "}", "Payment(amount=1)"),
                new BindingCase("Payment", "{\"amount\":" + number + "}", "!\"amount\" ... more than 1100 characters"),
                new BindingCase("Untyped", "{\"any\":[" + number + "]}", "!\"any.*\" ... more than 1100 characters"))) {
            bindingCase.assertOutcome(bindingCase.bindLocally());
        }
    }

    /// The test classes are compiled with `-parameters`, so this test compiles its own class.
    @Test
    void creatorWithoutParameterNamesIsRejected(@TempDir Path directory) throws IOException, ClassNotFoundException {
        Path source = Files.writeString(directory.resolve("Unnamed.java"), """
                public class Unnamed { @jakarta.json.bind.annotation.JsonbCreator public Unnamed(String orderId) {} }""");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();

        try (var loader = new URLClassLoader(
                new URL[] {directory.toUri().toURL()}, getClass().getClassLoader())) {
            Class<?> type = loader.loadClass("Unnamed");
            assertThatThrownBy(() -> createObject("{\"order_id\":\"o\"}").as(type))
                    .isInstanceOf(JsonbException.class)
                    .hasMessageContainingAll("@JsonbProperty", "-parameters");
        }
    }

    private static DataObject createObject(String json) {
        return TestEvent.of("payment.succeeded").object(json).build().object();
    }
}
