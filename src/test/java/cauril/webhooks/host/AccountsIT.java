package cauril.webhooks.host;

import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.host.HostWars.createWar;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.host.app.AccountObserver;
import cauril.webhooks.host.app.LoginPageServlet;
import cauril.webhooks.testing.Reply;
import cauril.webhooks.testing.TestEvent;
import cauril.webhooks.testing.TestSender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccountsIT extends HostTestBase {
    private static final String PUBLIC_METRICS_XML = """
            <security-constraint>
              <web-resource-collection>
                <web-resource-name>Metrics</web-resource-name><url-pattern>/cauril/metrics</url-pattern>
              </web-resource-collection>
            </security-constraint>
            """;

    private final TestDatabase database = DatabaseType.POSTGRESQL.createDatabase();
    private final WarBuilder war = createWar(database)
            .addClasses(AccountObserver.class)
            .withSetting("accounts", "mx,br")
            .withSetting("accounts.br.secret", "whsec_br")
            .withSetting("accounts.br.mode", "any");

    @Test
    void accountsAreIsolatedBehindFormLogin(@TempDir Path directory) throws IOException {
        Path secretFile = Files.writeString(directory.resolve("mx"), "# Rotation\nwhsec_mx_old\nwhsec_mx\n");
        database.executeStatements(AccountObserver.CREATE_TABLE_SQL);
        deployWar(war.withSetting("accounts.mx.secret-file", secretFile.toString())
                .withSetting("admin.password", "password")
                .addServlet(LoginPageServlet.class, "/")
                .addWebXml(HostWars.FORM_LOGIN_XML + PUBLIC_METRICS_XML));

        assertEventsArePerAccount();
        assertOtherSecretsAndPathsAreRejected();
        assertThat(node.sendRequest(HostWars.createMetricsRequest(node)).body())
                .containsPattern("cauril_secret_matches_total\\{account=\"mx\",secret=\"current-1\"} 0(\\.0)?\n")
                .containsPattern("cauril_secret_matches_total\\{account=\"mx\",secret=\"current-2\"} 4(\\.0)?\n")
                .doesNotContain("whsec_");
        assertThat(node.sendGet("/webhooks/caurilx").body()).contains("Please log in");
        assertThat(node.readDeploymentLog())
                .contains("/webhooks/cauril/br with cauril.webhook.accounts.br.mode=any")
                .doesNotContain("whsec_", "NoClassDefFoundError", "ClassNotFoundException");
    }

    @Test
    void hostServletUnderTheWebhookPathIsReported() {
        assertThat(deployExpectingFailure(war.withSetting("accounts.mx.secret", "whsec_mx")
                        .addServlet(LoginPageServlet.class, "/webhooks/cauril/status/*")))
                .contains("its own servlet at /webhooks/cauril/status/*", "cauril.webhook.path");
    }

    private void assertEventsArePerAccount() {
        TestEvent<?> newer = createPaymentEvent().id("newer").objectId("pay_1");
        TestEvent<?> older = newer.id("older").createdAt(Instant.EPOCH);
        TestEvent<?> testEvent = createPaymentEvent().id("test").livemode(false);

        assertThat(sendEvent("/mx", "whsec_mx", newer)).hasToString("200 accepted");
        assertThat(sendEvent("/mx/", "whsec_mx", newer)).hasToString("200 duplicate");
        assertThat(sendEvent("/", TestNode.SECRET, newer)).hasToString("200 accepted");
        DatabaseInspector.of(database).awaitAllDone();
        assertThat(sendEvent("/mx", "whsec_mx", older)).hasToString("200 accepted");
        assertThat(sendEvent("/br/", "whsec_br", older)).hasToString("200 accepted");
        assertThat(sendEvent("/mx", "whsec_mx", testEvent).skippedInMode()).hasValue("live");
        assertThat(sendEvent("/br", "whsec_br", testEvent).skippedInMode()).isEmpty();

        DatabaseInspector.of(database).awaitNoPendingJobs();
        assertThat(database.queryRows("SELECT entry FROM ledger", row -> row.getString(1)))
                .containsExactlyInAnyOrder("mx newer", "default newer", "mx older stale", "br older", "br test");
    }

    private void assertOtherSecretsAndPathsAreRejected() {
        TestEvent<?> event = createPaymentEvent();

        assertThat(List.of(
                        sendEvent("/mx", "whsec_br", event),
                        sendEvent("/mx", PREVIOUS_SECRET, event),
                        sendEvent("", "whsec_mx", event)))
                .allSatisfy(response -> assertThat(response)
                        .hasToString("400 signature wrong: no v1 matches this body and the endpoint's secret"));
        node.awaitLog("of the account mx with 400: the signature matches a secret of the account br");
        assertThat(List.of("/cl", "/MX", "/default", "/mx/x", "/mx.html"))
                .allSatisfy(suffix -> assertThat(
                                sendEvent(suffix, "whsec_mx", event).toString())
                        .startsWith("404 no account has this path"));
    }

    private Reply sendEvent(String pathSuffix, String secret, TestEvent<?> event) {
        return new TestSender(node.resolveUri("/webhooks/cauril" + pathSuffix), secret).send(event);
    }
}
