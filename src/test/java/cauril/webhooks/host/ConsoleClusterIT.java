package cauril.webhooks.host;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.host.HostWars.createRecordingWar;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestEvents;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.internal.admin.HeaderAuthenticationFilter;
import cauril.webhooks.signature.Secret;
import java.net.CookieManager;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// The console behind a load balancer without sticky sessions: each request may reach either of two nodes. Users log in
/// to the host application; `ana` has `admin.role`, and `bruno` does not.
@Tag("cluster")
class ConsoleClusterIT extends HostTestBase {
    private static final String CONSOLE_PATH = "/cauril/console";

    private final HostTestBase secondHost = new HostTestBase() {};

    /// Cookies do not depend on the port, so both nodes receive them, as they would behind one host name.
    @AutoClose
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .cookieHandler(new CookieManager())
            .build();

    private DatabaseInspector inspector;
    private TestNode secondNode;

    /// A form of a page.
    private record Form(String path, String csrfToken) {}

    @AfterEach
    void returnSecondNode() {
        secondHost.returnNode();
    }

    /// One test, because the two deployments take most of the time.
    @Test
    void roleAuthorizesCommandsThatActOnceAcrossNodes() {
        deployOnBothNodes();
        sendEvent(TestEvents.createPaymentEvent("evt_paid").body());
        inspector.awaitAllDone();

        assertOnlyUserWithRoleIsAuthorized();
        assertConcurrentConfirmationsRepeatEventOnce();
        assertPauseOnOneNodeIsShownAndEndedOnOther();
    }

    private void deployOnBothNodes() {
        TestDatabase database = DatabaseType.POSTGRESQL.createDatabase();
        inspector = DatabaseInspector.of(database);
        secondHost.borrowNode();
        secondNode = secondHost.node;
        Path war = createRecordingWar(database)
                .addClasses(HeaderAuthenticationFilter.class)
                .withSetting("admin.role", "on-call")
                .writeFile("shop");
        List<TestNode> nodes = List.of(node, secondNode);
        nodes.forEach(target -> target.deployAsync(war));
        nodes.forEach(TestNode::awaitDeployed);
        awaitWithTimeout().until(() -> inspector.countRows("cauril_node") == 2);
    }

    /// The host's filter requires a user on every path.
    private void sendEvent(byte[] body) {
        String signature = Secret.of(TestNode.SECRET).sign(body, Instant.now());
        assertThat(node.getSender().post(body, Map.of("Cauril-Signature", signature, "User", "cauril")))
                .hasToString("200 accepted");
    }

    private void assertOnlyUserWithRoleIsAuthorized() {
        assertThat(getPage(secondNode, "")).contains("Logged in as <strong>ana</strong>");
        assertThat(sendRequest(createRequest(secondNode, "bruno", "")).join().statusCode())
                .isEqualTo(403);
        Form form = findForm(getPage(node, "/confirm?action=pause"));
        assertThat(submitForm(node, "bruno", form).join().statusCode()).isEqualTo(403);
        assertThat(inspector.countRows("cauril_action")).isZero();
    }

    private void assertConcurrentConfirmationsRepeatEventOnce() {
        Form form = findForm(getPage(node, "/confirm?action=force_replay&id=evt_paid&account=default"));

        List<CompletableFuture<HttpResponse<String>>> responses = Stream.of(node, secondNode, node, secondNode)
                .map(target -> submitForm(target, "ana", form))
                .toList();

        assertThat(responses)
                .map(response -> findFirstGroup(
                        "cauril_notice=(\\w+)",
                        response.join().headers().allValues("Set-Cookie").toString()))
                .containsExactlyInAnyOrder("SUCCESS", "INFO", "INFO", "INFO");
        inspector.awaitAllDone();
        assertThat(inspector.countRows("observer_run")).isEqualTo(2);
        awaitWithTimeout()
                .untilAsserted(() -> assertThat(getPage(secondNode, "/event?id=evt_paid"))
                        .contains("2 attempts", "<span>ana</span>")
                        .doesNotContain("name not verified"));
    }

    private void assertPauseOnOneNodeIsShownAndEndedOnOther() {
        submitForm(node, "ana", findForm(getPage(secondNode, "/confirm?action=pause")))
                .join();

        String page = getPage(secondNode, "/actions");
        assertThat(page).contains("You paused processing.", "All processing is paused.");
        assertThat(getPage(node, "/actions"))
                .contains("All processing is paused.")
                .doesNotContain("You paused");

        submitForm(secondNode, "ana", findForm(page)).join();
        assertThat(getPage(node, "/actions")).contains("You ended the pause.").doesNotContain("is paused");
    }

    private String getPage(TestNode target, String path) {
        HttpResponse<String> response =
                sendRequest(createRequest(target, "ana", path)).join();
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }

    private CompletableFuture<HttpResponse<String>> submitForm(TestNode target, String userName, Form form) {
        return sendRequest(createRequest(target, userName, form.path())
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString("token=" + form.csrfToken())));
    }

    private CompletableFuture<HttpResponse<String>> sendRequest(HttpRequest.Builder request) {
        return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private static HttpRequest.Builder createRequest(TestNode target, String userName, String path) {
        return HttpRequest.newBuilder(target.resolveUri(CONSOLE_PATH + path))
                .timeout(Duration.ofMinutes(1))
                .header("User", userName);
    }

    /// Returns the first form of `page` that runs a command.
    private static Form findForm(String page) {
        String path = findFirstGroup("method=\"post\" action=\"" + CONSOLE_PATH + "([^\"]+)", page);
        return new Form(
                path.replace("&#x3D;", "=").replace("&amp;", "&"),
                findFirstGroup("name=\"token\" value=\"([^\"]+)", page));
    }

    private static String findFirstGroup(String regex, String text) {
        Matcher matcher = Pattern.compile(regex).matcher(text);
        assertThat(matcher.find()).as("%s in %s", regex, text).isTrue();
        return matcher.group(1);
    }
}
