package cauril.webhooks.host;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createEvent;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.host.groups.AnalyticsEjb;
import cauril.webhooks.host.groups.RunLog;
import cauril.webhooks.host.groups.ShopObservers;
import cauril.webhooks.host.groups.Version2;
import cauril.webhooks.host.groups.billing.BillingObserver;
import jakarta.enterprise.inject.spi.Extension;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Follows one database through four deployments on two nodes. The steps share them, because each takes seconds.
class ObserverGroupsIT extends HostTestBase {
    private static final int EVENT_COUNT = 20;
    private static final List<String> PAYMENT_OBSERVERS =
            List.of("paid", "ledger", "audit", "receipt", "analytics", "analytics-commit");

    private final TestDatabase database = DatabaseType.POSTGRESQL.createDatabase();
    private final DatabaseInspector inspector = DatabaseInspector.of(database);
    private final HostTestBase secondHost = new HostTestBase() {};

    @AfterEach
    void returnSecondNode() {
        secondHost.returnNode();
    }

    @Test
    void eachObserverRunsOncePerEventThroughFailuresAndDeployments() {
        database.executeStatements(RunLog.CREATE_TABLES_SQL);
        secondHost.borrowNode();
        deployWar(createShopWar());

        verifyFailingGroupDelaysNoOther();
        verifyApplicationEventIsNotFiltered();
        verifyDeadJobEventIsRetried();
        verifyRollingDeployment();
        verifySecondApplication();
    }

    private void verifyFailingGroupDelaysNoOther() {
        setFailingObserver("analytics");

        List<String> eventIds = sendPayments(node);

        eventIds.forEach(eventId -> awaitRuns(eventId, List.of("paid", "ledger", "audit", "receipt")));
        clearFailures();
        assertRunsWhenDone(eventIds, PAYMENT_OBSERVERS);
        assertThat(inspector.queryColumn("SELECT DISTINCT observer FROM group_run WHERE NOT transactional"))
                .containsExactly("receipt");
    }

    private void verifyApplicationEventIsNotFiltered() {
        String eventId = node.sendAndAssertAccepted(createEvent("subscription.created"));

        assertRunsWhenDone(List.of(eventId), List.of("audit", "audit"));
    }

    private void verifyDeadJobEventIsRetried() {
        String deadJobObserver = "dead subscriptions subscription.canceled";
        setFailingObserver(deadJobObserver);

        String eventId = node.sendAndAssertAccepted(createEvent("subscription.canceled"));

        node.awaitLog("An observer of DeadJobEvent failed");
        assertThat(inspector.countRows("cauril_dead_notice")).isOne();
        clearFailures();
        awaitRuns(eventId, List.of("audit", deadJobObserver));
        assertThat(inspector.countRows("cauril_dead_notice")).isZero();
        database.executeStatements("DELETE FROM cauril_job WHERE state = 'dead'");
    }

    /// Version 2 adds a refund observer and moves an observer, while version 1 keeps running and has pending jobs.
    private void verifyRollingDeployment() {
        setFailingObserver("paid");
        List<String> pendingIds = sendPayments(node);
        // The receipts wait for the failing default group, and the analytics do not.
        pendingIds.forEach(eventId -> awaitRuns(eventId, List.of("analytics", "analytics-commit")));

        secondHost.deployWar(createShopWar()
                .addClasses(Version2.class)
                // An archive with an extension is a bean archive only with this file.
                .addFile("WEB-INF/beans.xml", "")
                .addFile("WEB-INF/classes/META-INF/services/" + Extension.class.getName(), Version2.class.getName()));

        assertThat(getRuns(pendingIds.getFirst())).doesNotContain("receipt", "ledger");
        String movedId = node.sendAndAssertAccepted(createPaymentEvent());
        awaitRuns(movedId, List.of("analytics", "analytics-commit", "ledger"));
        clearFailures();
        assertRunsWhenDone(
                Stream.concat(pendingIds.stream(), Stream.of(movedId)).toList(), PAYMENT_OBSERVERS);

        List<String> refundIds = IntStream.range(0, EVENT_COUNT)
                .mapToObj(index -> (index % 2 == 0 ? node : secondHost.node)
                        .sendAndAssertAccepted(createEvent("refund.succeeded")))
                .toList();
        assertRunsWhenDone(refundIds, List.of("audit", "refund"));
    }

    private void verifySecondApplication() {
        WarBuilder billing = HostWars.createWar(database).addClasses(RunLog.class, BillingObserver.class);
        assertThat(deployExpectingFailure(billing))
                .contains("Another application uses this database", "Set cauril.webhook.default-group");

        deployWar(billing.withSetting("default-group", "billing"));

        List<String> expectedObservers =
                Stream.concat(PAYMENT_OBSERVERS.stream(), Stream.of("billing")).toList();
        assertRunsWhenDone(sendPayments(node), expectedObservers);
        assertRunsWhenDone(sendPayments(secondHost.node), expectedObservers);
    }

    /// The retries last longer than a deployment on a loaded machine.
    private WarBuilder createShopWar() {
        return HostWars.createWar(database)
                .addClasses(RunLog.class, ShopObservers.class, AnalyticsEjb.class)
                .withSetting("retry-delays", "1s,".repeat(300) + "1s");
    }

    private List<String> sendPayments(TestNode receiver) {
        return IntStream.range(0, EVENT_COUNT)
                .mapToObj(_ -> receiver.sendAndAssertAccepted(createPaymentEvent()))
                .toList();
    }

    private void setFailingObserver(String observer) {
        database.executeStatements("INSERT INTO group_failure VALUES ('" + observer + "')");
    }

    private void clearFailures() {
        database.executeStatements("DELETE FROM group_failure");
    }

    private void awaitRuns(String eventId, List<String> expectedObservers) {
        awaitWithTimeout()
                .untilAsserted(
                        () -> assertThat(getRuns(eventId)).containsExactlyInAnyOrderElementsOf(expectedObservers));
    }

    private void assertRunsWhenDone(List<String> eventIds, List<String> expectedObservers) {
        inspector.awaitAllDone();
        assertThat(eventIds)
                .allSatisfy(
                        eventId -> assertThat(getRuns(eventId)).containsExactlyInAnyOrderElementsOf(expectedObservers));
    }

    private List<String> getRuns(String eventId) {
        return inspector.queryColumn("SELECT observer FROM group_run WHERE event_id = '" + eventId + "'");
    }
}
