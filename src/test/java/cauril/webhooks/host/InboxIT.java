package cauril.webhooks.host;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.internal.admin.AdminClient.parseJson;
import static cauril.webhooks.internal.admin.AdminClient.parseOkResponse;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestEvents;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.host.inbox.AnalyticsObserver;
import cauril.webhooks.host.inbox.CallLog;
import cauril.webhooks.host.inbox.InboxServlet;
import cauril.webhooks.host.inbox.Ledger;
import cauril.webhooks.host.inbox.PaymentObserver;
import cauril.webhooks.host.inbox.RefundObserver;
import cauril.webhooks.host.inbox.StartupEjb;
import cauril.webhooks.internal.admin.AdminClient;
import cauril.webhooks.testing.Reply;
import cauril.webhooks.testing.TestEvent;
import cauril.webhooks.testing.TestSender;
import jakarta.json.JsonObject;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// An application with two accounts that uses `WebhookInbox`, on a pool of exactly `workers` + 2 connections. Its
/// second version adds a group. The steps share these two deployments, which take most of the time.
class InboxIT extends HostTestBase {
    private static final String DATA_SOURCE = "java:app/jdbc/shop";

    private AdminClient admin;

    @Test
    void applicationAndOperatorUseInboxWithAccountsAndGroups() {
        admin = new AdminClient(node);
        WarBuilder war = createWar();
        deployWar(war);

        assertThat(readCallLog()).containsExactly("startup import: 1", "startup find: false");
        assertImportedIdIsDuplicateOnlyInItsAccount();
        assertAmbiguousIdNeedsAccount();
        assertAllWorkersCanCallInboxConcurrently();
        assertCommandSurvivesCallersRollback();

        deployWar(war.addClasses(AnalyticsObserver.class));

        assertStartupObserverAndOperatorBackfillNewGroup();
        assertRunAsObserverMayCallSecuredEjb();
    }

    private static WarBuilder createWar() {
        String poolXml = "<max-pool-size>" + (PaymentObserver.WORKER_COUNT + 2)
                + "</max-pool-size><min-pool-size>1</min-pool-size>";
        String[] documentedXml =
                Unchecked.get(() -> Files.readString(Path.of("docs/inbox.md"))).split("```xml\n", -1);
        return new WarBuilder()
                .addFile("WEB-INF/glassfish-ejb-jar.xml", documentedXml[1].split("```", -1)[0])
                .addFile(
                        "WEB-INF/payara-web.xml",
                        documentedXml[2].split("```", -1)[0].replace(
                                "<payara-web-app>", "<payara-web-app><context-root>/</context-root>"))
                .addDataSource(
                        DATA_SOURCE,
                        DatabaseType.POSTGRESQL.createDatabase(),
                        "<initial-pool-size>1</initial-pool-size>" + poolXml)
                .selectDataSource(DATA_SOURCE)
                .addClasses(
                        CallLog.class,
                        InboxServlet.class,
                        Ledger.class,
                        PaymentObserver.class,
                        RefundObserver.class,
                        StartupEjb.class)
                .withSetting("secret", TestNode.SECRET)
                .withSetting("accounts", "mx,br")
                .withSetting("accounts.mx.secret", "secret_mx")
                .withSetting("accounts.br.secret", "secret_br")
                .withSetting("workers", String.valueOf(PaymentObserver.WORKER_COUNT))
                .withSetting("admin.password", AdminClient.PASSWORD);
    }

    private void assertImportedIdIsDuplicateOnlyInItsAccount() {
        TestEvent<?> event = TestEvents.createPaymentEvent("evt_old").with("order_id", "order_7");

        assertThat(sendEvent("br", event).duplicate()).isTrue();
        assertThat(node.sendGet("/inbox/paid?id=order_7").body()).isEqualTo("false");
        assertThat(sendEvent("mx", event).accepted()).isTrue();

        awaitWithTimeout()
                .until(() -> node.sendGet("/inbox/paid?id=order_7").body().equals("true"));
        assertThat(admin.getEvent("evt_old").getString("account")).isEqualTo("mx");
        assertThat(parseJson(admin.postCsv("api/import", "evt_1")).getString("error"))
                .isEqualTo("missing_parameter");
    }

    private void assertAmbiguousIdNeedsAccount() {
        Stream.of("mx", "br")
                .forEach(account -> sendEvent(
                        account, TestEvents.createEvent("invoice.paid").id("evt_both")));

        HttpResponse<String> response = admin.get("api/events/evt_both");

        assertThat(response.statusCode()).isEqualTo(409);
        assertThat(response.body()).contains("ambiguous_id", "br, mx");
        assertThat(parseOkResponse(admin.get("api/events/evt_both?account=br")).getString("account"))
                .isEqualTo("br");
        assertThat(parseOkResponse(admin.get("api/events?account=br")).getJsonArray("events"))
                .hasSize(1);
        assertThat(admin.get("api/events?account=ar").body()).contains("no_such_account", "mx, br");
    }

    private void assertAllWorkersCanCallInboxConcurrently() {
        // One type cannot take all workers, so each event has its own. The type is also its id.
        List<String> ids = List.of("invoice.created", "payment.created", "refund.pending");

        ids.forEach(id -> sendEvent("mx", TestEvents.createEvent(id).id(id).with("concurrent", true)));

        // The log needs no connection, so this test takes none from the observers.
        for (String id : ids) {
            awaitCalls(id + " state: PENDING", id + " replay: RUNNING", id + " erase: NOT_FINISHED", id + " import: 1");
        }
        ids.forEach(id -> assertThat(admin.awaitState(id, "done").getJsonArray("attempts"))
                .hasSize(1));
    }

    private void assertCommandSurvivesCallersRollback() {
        sendEvent("mx", TestEvents.createEvent("refund.failed").id("evt_dead").with("fail", true));
        admin.awaitState("evt_dead", "dead");

        assertThat(node.sendGet("/inbox/dismiss-and-roll-back?id=evt_dead").body())
                .isEqualTo("DISMISSED");

        assertThat(parseOkResponse(admin.get("api/actions"))
                        .getJsonArray("actions")
                        .getValuesAs(JsonObject.class))
                .extracting(action -> action.getString("user"))
                .containsOnly("application");
    }

    private void assertRunAsObserverMayCallSecuredEjb() {
        assertThat(node.sendGet("/inbox/ledger").body()).isEqualTo("false");

        sendEvent("mx", TestEvents.createEvent("refund.succeeded").id("evt_refund"));

        awaitWithTimeout()
                .until(() ->
                        admin.getEvent("evt_refund").getJsonArray("attempts").size() >= 2);
        assertThat(readCallLog()).as(admin.getEvent("evt_refund")::toString).contains("ledger: evt_refund");
    }

    private void assertStartupObserverAndOperatorBackfillNewGroup() {
        awaitCalls("analytics: mx evt_old");
        String backfill = "api/groups/analytics/backfill?since=2020-01-01&account=br";

        assertThat(parseOkResponse(admin.post(backfill + "&dry-run")).getInt("count"))
                .isEqualTo(1);
        assertThat(parseOkResponse(admin.post(backfill)).getInt("count")).isEqualTo(1);
        assertThat(parseOkResponse(admin.post(backfill)).getInt("count")).isZero();

        awaitCalls("analytics: br evt_both");
        assertThat(readCallLog())
                .filteredOn(line -> line.startsWith("analytics"))
                .hasSize(2);
        assertThat(parseOkResponse(admin.get("api/events?group=analytics")).getJsonArray("events"))
                .hasSize(2);
    }

    private Reply sendEvent(String account, TestEvent<?> event) {
        return new TestSender(node.resolveUri("/webhooks/cauril/" + account), "secret_" + account).send(event);
    }

    private void awaitCalls(String... expectedLines) {
        awaitWithTimeout().untilAsserted(() -> assertThat(readCallLog()).contains(expectedLines));
    }

    private List<String> readCallLog() {
        return node.sendGet("/inbox/log").body().lines().toList();
    }
}
