package cauril.webhooks.host;

import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.host.HostWars.FORM_LOGIN_XML;
import static cauril.webhooks.host.HostWars.createRecordingWar;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.cli.CaurilCli;
import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.host.app.InterceptingFilter;
import cauril.webhooks.host.app.LoginFilter;
import cauril.webhooks.host.app.LoginPageServlet;
import cauril.webhooks.testing.Reply;
import cauril.webhooks.testing.TestSender;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/// Host applications that require authentication on every path.
class HostAuthenticationIT extends HostTestBase {
    private final TestDatabase database = DatabaseType.POSTGRESQL.createDatabase();

    /// The `trigger` command sends events with `livemode = false`.
    private final WarBuilder war =
            createRecordingWar(database).withSetting("mode", "any").addServlet(LoginPageServlet.class, "/login");

    private final StringWriter cliOutput = new StringWriter();

    @Test
    void formLoginProtectsEveryPathExceptWebhookAndHealth() {
        deployWar(war.addWebXml(FORM_LOGIN_XML).withSetting("admin.password", "password"));

        assertOnlyWebhookPathIsExempt();
        assertThat(sendPaymentTo("/webhooks/cauril/")).hasToString("200 accepted");
        assertThat(node.sendGet("/cauril/health").body()).isEqualTo("ok\n");
        assertThat(List.of(
                        "/webhooks/cauril/x",
                        "/webhooks/caurilx",
                        "/webhooks/",
                        "/cauril/health/x",
                        "/cauril/console/"))
                .allSatisfy(path -> assertThat(node.sendGet(path).body()).contains("Please log in"));
    }

    @Test
    void constraintOfTheApplicationOnTheExactPathTakesPrecedenceAndTriggerCommandDetectsIt() {
        deployWar(war.addWebXml(FORM_LOGIN_XML.replace("/*", "/webhooks/cauril")));

        // On Payara, the login page has the default status of a webhook request, 503. On WildFly it has 200.
        assertThat(runTriggerCommand())
                .as(cliOutput::toString)
                .isEqualTo(TestNode.isWildFly() ? ExitCodes.UNEXPECTED_RESPONSE : ExitCodes.FAILED);
        assertThat(cliOutput.toString()).contains("login");
    }

    @Test
    void documentedFilterExemptsOnlyWebhookPath() {
        deployWar(war.addFilter(LoginFilter.class).addWebXml("""
                <servlet-mapping>
                  <servlet-name>%s</servlet-name><url-pattern>/webhooks/cauril/*</url-pattern>
                </servlet-mapping>
                """.formatted(LoginPageServlet.class.getName())));

        assertOnlyWebhookPathIsExempt();
        assertThat(sendPaymentTo("/webhooks/cauril/")).hasToString("200 accepted");
        var hostResponse = node.sendGet("/webhooks/cauril/status");
        assertThat(hostResponse.statusCode()).isEqualTo(200);
        assertThat(hostResponse.body()).contains("Please log in");
    }

    @Test
    void requestThatAFilterInterceptsIsCountedLoggedAndRetried() {
        deployWar(war.addFilter(InterceptingFilter.class, true)
                .addFile("login.html", "<html>Please log in</html>")
                .withSetting("path", "/hook/")
                .withSetting("admin.password", "password"));

        assertIntercepted("redirect", "sent a redirect");
        node.awaitLog("503: not stored: a filter of the application sent a redirect; exclude /hook/ from that filter");
        assertIntercepted("error", "responded with 403");
        assertIntercepted("page", "responded with 200");
        assertIntercepted("forward", "did not continue the filter chain");
        assertIntercepted("forward-to-file", "exclude /hook/");
        assertIntercepted("return", "did not continue the filter chain");
        assertIntercepted("throw", "threw java.lang.IllegalStateException");

        assertThat(sendPaymentTo("/hook")).hasToString("200 accepted");
        assertThat(DatabaseInspector.of(database).countRows("cauril_event")).isOne();
        assertThat(node.sendRequest(HostWars.createMetricsRequest(node)).body())
                .containsPattern("cauril_deliveries_total\\{outcome=\"unavailable\"} 7(\\.0)?\n");

        assertThat(sendPaymentTo("/hook/?action=async").status()).isEqualTo(503);
    }

    private void assertIntercepted(String action, String expectedCause) {
        Reply response = sendPaymentTo("/hook/?action=" + action);

        assertThat(response.status()).as("%s: %s", action, response).isEqualTo(503);
        assertThat(response.text()).as(action).hasLineCount(1).contains(expectedCause);
        assertThat(response.headers().firstValue("Retry-After")).as(action).isPresent();
    }

    private Reply sendPaymentTo(String path) {
        return new TestSender(node.resolveUri(path), TestNode.SECRET).send(createPaymentEvent());
    }

    private void assertOnlyWebhookPathIsExempt() {
        assertThat(runTriggerCommand()).as(cliOutput::toString).isEqualTo(ExitCodes.OK);
        DatabaseInspector inspector = DatabaseInspector.of(database);
        inspector.awaitAllDone();
        assertThat(inspector.countRows("observer_run")).isOne();
        assertThat(node.sendGet("/observer/committed").body()).contains("Please log in");
    }

    /// Returns the exit code.
    private int runTriggerCommand() {
        return CaurilCli.createCommandLine(Map.of("CAURIL_WEBHOOK_SECRET", TestNode.SECRET))
                .setOut(new PrintWriter(cliOutput, true))
                .setErr(new PrintWriter(cliOutput, true))
                .execute(
                        "trigger",
                        "payment.succeeded",
                        "--url",
                        node.getWebhookUri().toString());
    }
}
