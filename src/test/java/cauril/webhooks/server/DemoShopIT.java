package cauril.webhooks.server;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createEvent;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TcpProxy;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.testing.TestEvent;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/// Runs the packaged demo WAR on its own node.
@Tag("server")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DemoShopIT {
    private static final Instant BASE_TIME = Instant.parse("2027-01-15T12:00:00Z");

    /// Maps a sequence of steps, each `type paymentKey [amount]` and ordered by `created_at`, to the expected row.
    private static final Map<List<String>, String> SCENARIOS = Map.of(
            List.of("payment.created a", "payment.succeeded a 100", "refund.succeeded a 30", "refund.succeeded a 70"),
            "paid 100, refunded 100, OPEN",
            List.of("payment.failed a", "payment.processing b", "payment.succeeded b 100", "payment.succeeded b 100"),
            "paid 100, refunded 0, PROCESSING",
            List.of("payment.failed a", "payment.requires_action b", "payment.canceled b"),
            "paid 0, refunded 0, CANCELED",
            List.of("payment.succeeded a 19.90", "refund.pending a 5", "refund.succeeded a 0.01"),
            "paid 19.9, refunded 0.01, OPEN");

    private static final String SELECT_ORDERS_SQL =
            "SELECT id, paid, refunded, progress FROM shop_order WHERE id LIKE 'scenario%'";

    private static TestDatabase database;
    private static TcpProxy databaseProxy;
    private static TestNode node;

    @BeforeAll
    static void startNode() {
        database = DatabaseType.getSelected().createDatabase();
        node = new TestNode(WarBuilder.DEMO_WAR).withSetting("retry-delays", "PT0.2S,".repeat(100) + "PT1S");
        if (isEmbedded()) {
            node.withDatabase(database);
        } else {
            databaseProxy = new TcpProxy(database.server().getPort());
            node.withDatabase(database.withProxyPort(databaseProxy.getPort()));
        }
        node.start();
    }

    @AfterAll
    static void stopNode() {
        node.close();
        if (databaseProxy != null) {
            databaseProxy.close();
        }
    }

    @Test
    void demoDataSourceRecoversFromSilentConnections() {
        assumeFalse(isEmbedded());
        DatabaseInspector inspector = DatabaseInspector.of(database);
        for (int i = 0; i < 20; i++) {
            node.sendAndAssertAccepted(createPaymentEvent().with("order_id", "before_" + i));
        }
        awaitWithTimeout().until(() -> inspector.countRows("cauril_job WHERE due IS NOT NULL") == 0);
        var event = createPaymentEvent().with("order_id", "after").with("amount", 100);

        databaseProxy.blackholeConnections();

        awaitWithTimeout("recovery from silent connections")
                .atMost(Duration.ofSeconds(60))
                .until(() -> node.getSender().send(event).acknowledged()
                        && inspector.getEventState(event.id()).equals("done"));
        assertThat(database.queryLong("SELECT paid FROM shop_order WHERE id = 'after'"))
                .isEqualTo(100);
    }

    @Test
    void receiptFollowsOnlyCommittedPayment() {
        node.sendAndAssertAccepted(
                createPaymentEvent().with("order_id", "invalid").with("amount", "many"));
        node.awaitLog("A job of the group default is dead");

        node.sendAndAssertAccepted(createPaymentEvent().with("order_id", "valid"));

        node.awaitLog("Shop: receipt for valid");
        assertThat(node.readLog()).doesNotContain("receipt for invalid");
    }

    /// It runs last, because it stops a node that has an embedded database.
    @Test
    @Order(Integer.MAX_VALUE)
    void finalOrderStateIsIndependentOfDeliveryOrder() {
        Map<String, String> expectedRowsByOrderId = new HashMap<>();
        List<TestEvent<?>> events = new ArrayList<>();
        SCENARIOS.forEach((steps, expectedRow) -> generatePermutations(steps.size())
                .forEach(permutation -> {
                    String orderId = "scenario_" + expectedRowsByOrderId.size();
                    expectedRowsByOrderId.put(orderId, expectedRow);
                    permutation.forEach(index -> events.add(createStepEvent(orderId, index, steps.get(index))));
                }));
        long observedEventCount = events.stream()
                .filter(event -> !event.build().type().equals("refund.pending"))
                .count();

        events.forEach(node::sendAndAssertAccepted);

        awaitWithTimeout()
                .untilAsserted(() -> assertThat(readScenarioLogLines()).hasSize((int) observedEventCount));
        assertThat(readScenarioLogLines())
                .anyMatch(line -> line.contains("is refunded (100 of 100 USD)"))
                .anyMatch(line -> line.contains("is partly refunded (0.01 of 19.9 USD)"))
                .anyMatch(line -> line.contains("is unpaid (canceled)"));
        if (isEmbedded()) {
            // Only one process can open the database.
            node.stop();
        }
        assertThat(database.queryRows(SELECT_ORDERS_SQL, row -> Map.entry(row.getString("id"), formatOrderRow(row))))
                .containsExactlyInAnyOrderElementsOf(expectedRowsByOrderId.entrySet());
        database.closeFiles();
    }

    private static boolean isEmbedded() {
        return database.type() == DatabaseType.HSQLDB;
    }

    private static String formatOrderRow(ResultSet row) throws SQLException {
        return "paid %s, refunded %s, %s"
                .formatted(
                        formatAmount(row.getBigDecimal("paid")),
                        formatAmount(row.getBigDecimal("refunded")),
                        row.getString("progress"));
    }

    private static String formatAmount(BigDecimal amount) {
        return amount.stripTrailingZeros().toPlainString();
    }

    private static List<String> readScenarioLogLines() {
        return node.readLog()
                .lines()
                .filter(line -> line.contains("Shop: scenario_"))
                .toList();
    }

    private static TestEvent<?> createStepEvent(String orderId, int stepIndex, String step) {
        String[] tokens = step.split(" ", -1);
        String paymentId = orderId + "_" + tokens[1];
        var event = createEvent(tokens[0]).createdAt(BASE_TIME.plusSeconds(stepIndex));
        if (tokens.length > 2) {
            event = event.with("amount", new BigDecimal(tokens[2]));
        }
        return tokens[0].startsWith("refund")
                ? event.objectId(orderId + "_refund_" + stepIndex).with("payment_id", paymentId)
                : event.objectId(paymentId).with("order_id", orderId);
    }

    /// Returns all permutations of the indexes from 0 to `size - 1`.
    private static Stream<List<Integer>> generatePermutations(int size) {
        if (size == 0) {
            return Stream.of(List.of());
        }
        return generatePermutations(size - 1)
                .flatMap(shorterPermutation -> IntStream.range(0, size).mapToObj(insertionIndex -> {
                    List<Integer> permutation = new ArrayList<>(shorterPermutation);
                    permutation.add(insertionIndex, size - 1);
                    return permutation;
                }));
    }
}
