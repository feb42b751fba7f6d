package cauril.webhooks.internal.admin;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.internal.admin.AdminClient.parseOkResponse;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestEvents;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.host.inbox.PauseServlet;
import jakarta.json.JsonObject;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// The settings `admin.role`, `admin.read-only-role`, `metrics.token` and `keep-bodies`. Each test deploys its own
/// WAR on one shared server. The user `ana` has the role `on-call`, and `bruno` does not.
@Tag("host")
class AdminSettingsIT {
    private static final String API_SECURITY_CONSTRAINT = """
            <security-constraint>
              <web-resource-collection>
                <web-resource-name>Operators</web-resource-name><url-pattern>/cauril/api/*</url-pattern>
                <url-pattern>/staff/*</url-pattern>
              </web-resource-collection>
              <auth-constraint><role-name>staff</role-name></auth-constraint>
            </security-constraint>
            <security-role><role-name>staff</role-name></security-role>
            """;

    @AutoClose
    private static final TestNode NODE = new TestNode()
            .withDatabase(DatabaseType.getSelected().createDatabase())
            .start();

    private final AdminClient admin = new AdminClient(NODE);
    private final WarBuilder war = new WarBuilder().addDemoDataSource().withSetting("workers", "0");

    @Test
    void onlyHealthExistsWithoutAuthenticationSettings() {
        deployWar();

        for (String path : List.of("console", "console/assets/console.css", "api/stats", "metrics")) {
            assertThat(NODE.sendRequest(createUserRequest("ana", path)).statusCode())
                    .as(path)
                    .isEqualTo(404);
        }
    }

    @Test
    void metricsTokenAloneEnablesOnlyMetrics() {
        war.withSetting("metrics.token", "t0ken");
        deployWar();

        assertThat(NODE.sendRequest(createRequest("metrics", "Bearer t0ken")).body())
                .contains("cauril_healthy");
        assertThat(NODE.sendGet("/cauril/metrics").statusCode()).isEqualTo(401);
        assertThat(NODE.sendRequest(createRequest("api/stats", "Bearer t0ken")).statusCode())
                .isEqualTo(404);
    }

    @Test
    void roleComesFromHostFilterThatHealthBypasses() {
        war.addClasses(HeaderAuthenticationFilter.class).withSetting("admin.role", "on-call");
        deployWar();

        assertThat(NODE.sendGet("/cauril/api/stats").body()).isEqualTo("Please log in");
        assertThat(NODE.sendRequest(createUserRequest("bruno", "api/stats")).statusCode())
                .isEqualTo(403);
        assertOnlyUserWithRoleMayRunCommands();
    }

    @Test
    void roleComesFromContainerAuthentication() throws Exception {
        war.addWebXml(API_SECURITY_CONSTRAINT)
                .addClasses(PauseServlet.class)
                .withSetting("admin.role", "on-call")
                .withSetting("admin.read-only-role", "staff");
        if (TestNode.isWildFly()) {
            addWildFlyUsers();
            war.addWebXml("<login-config><auth-method>BASIC</auth-method></login-config>");
        } else {
            war.addClasses(AdminUsers.class);
        }
        deployWar();

        assertThat(NODE.sendGet("/cauril/api/stats").statusCode()).isEqualTo(401);
        assertThat(NODE.sendGet("/cauril/console").statusCode()).isEqualTo(403);
        parseOkResponse(NODE.sendRequest(createUserRequest("bruno", "api/stats")));
        assertOnlyUserWithRoleMayRunCommands();

        NODE.sendRequest(createUserRequest("bruno", "").uri(NODE.resolveUri("/staff/pause")));
        assertLastActionIsBy("bruno");
        parseOkResponse(sendPost("ana", "api/resume"));
    }

    @Test
    void prunedEventIsStillDuplicateAndDeadEventKeepsItsBody() {
        war.addRecordingObserver()
                .withSetting("workers", "1")
                .withSetting("keep-bodies", "PT1S")
                .withSetting("admin.password", AdminClient.PASSWORD);
        deployWar();
        byte[] paymentBody = TestEvents.createPaymentEvent("evt_paid").body();
        NODE.sendAndAssertAccepted(TestEvents.createEvent("refund.failed")
                .id("evt_dead")
                .with("then", "do-not-retry")
                .with("message", "No order")
                .with("times", 1));
        NODE.getSender().send(paymentBody);
        admin.awaitState("evt_dead", "dead");

        awaitBodyPruned("evt_paid");

        assertThat(NODE.getSender().send(paymentBody).duplicate()).isTrue();
        assertThat(admin.getEvent("evt_paid").getJsonArray("conflicts")).isEmpty();
        assertThat(admin.getEvent("evt_dead").toString()).contains("No order");
        parseOkResponse(admin.post("api/events/evt_dead/replay"));
        awaitBodyPruned("evt_dead");
        assertThat(admin.getEvent("evt_dead").toString()).doesNotContain("No order");
        assertThat(NODE.getObserverClient().getCommittedRuns()).hasSize(2);
    }

    private void deployWar() {
        NODE.deploy(war.writeFile("admin-settings"));
        admin.awaitHealthy();
    }

    private void awaitBodyPruned(String eventId) {
        awaitWithTimeout().until(() -> !admin.getEvent(eventId).getBoolean("has_body"));
    }

    private void assertOnlyUserWithRoleMayRunCommands() {
        assertThat(sendPost("bruno", "api/pause").statusCode()).isEqualTo(403);
        parseOkResponse(sendPost("ana", "api/pause"));
        parseOkResponse(sendPost("ana", "api/resume"));
        assertLastActionIsBy("ana");
    }

    private HttpResponse<String> sendPost(String userName, String path) {
        return NODE.sendRequest(createUserRequest(userName, path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.noBody()));
    }

    private void assertLastActionIsBy(String expectedUser) {
        JsonObject action = parseOkResponse(NODE.sendRequest(createUserRequest("ana", "api/actions")))
                .getJsonArray("actions")
                .getJsonObject(0);
        assertThat(action.getString("user")).isEqualTo(expectedUser);
        assertThat(action.getBoolean("verified")).isTrue();
    }

    private static void addWildFlyUsers() throws Exception {
        StringBuilder users = new StringBuilder("#$REALM_NAME=ApplicationRealm$\n");
        for (String userName : List.of("ana", "bruno")) {
            byte[] hash =
                    MessageDigest.getInstance("MD5").digest((userName + ":ApplicationRealm:secret").getBytes(UTF_8));
            users.append(userName + "=" + HexFormat.of().formatHex(hash) + "\n");
        }
        Path directory = NODE.getDirectory().resolve("server/configuration");
        Files.writeString(directory.resolve("application-roles.properties"), "ana=staff,on-call\nbruno=staff\n");
        Files.writeString(directory.resolve("application-users.properties"), users);
    }

    /// Authenticates as `userName` both for [HeaderAuthenticationFilter] and for the container.
    private HttpRequest.Builder createUserRequest(String userName, String path) {
        return createRequest(path, AdminClient.createBasicAuthorization(userName, "secret"))
                .header("User", userName);
    }

    private HttpRequest.Builder createRequest(String path, String authorization) {
        return admin.createRequest(path).setHeader("Authorization", authorization);
    }
}
