package cauril.webhooks.server;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createEvent;
import static cauril.webhooks.fixture.TestEvents.createUniqueId;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.internal.admin.AdminClient;
import cauril.webhooks.server.failing.FailingObservers;
import cauril.webhooks.server.failing.InactiveScopeObserver;
import cauril.webhooks.server.failing.TestEventServlet;
import cauril.webhooks.testing.TestEvent;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The failures that CDI, the EJB container or the transaction manager would hide.
class ObserverFailureIT extends ServerTestBase {
    private static final String OBSERVERS = FailingObservers.class.getName();
    private static final Pattern AFTER_SUCCESS_FAILURES =
            Pattern.compile("(?m)^cauril_after_success_failures_total (\\d+)");

    /// Represents a value from the event body.
    private final String payerData = UUID.randomUUID().toString();

    @Deployment(testable = false)
    static WebArchive createDeployment() {
        return new WarBuilder()
                .addDemoDataSource()
                .addRecordingObserver()
                .addPackageOf(FailingObservers.class)
                .withSetting("secret", TestNode.SECRET)
                .withSetting("admin.password", AdminClient.PASSWORD)
                .withSetting("timeout", "PT5S")
                .withSetting("retry-delays", "PT0.1S")
                .toArchive("failing-observers");
    }

    /// The first attempt of a deployment initializes JPA and CDI, which must not count against the timeout of a test.
    @BeforeEach
    void initializeDeployment() {
        adminClient.awaitState(sendScenario("none"), "done");
    }

    @ParameterizedTest
    @CsvSource({
        "'write before completion, then throw', runBeforeCompletion",
        "application event before completion, checkRefund"
    })
    void exceptionBeforeCompletionRollsBackEveryWrite(String scenario, String methodName) {
        String eventId = sendScenario(scenario);

        List<JsonObject> attempts = awaitRecordedAttempts(eventId, "dead");

        assertThat(getOutcomes(attempts)).containsExactly("failed", "failed");
        assertThat(attempts.getFirst().getString("error"))
                .contains("BEFORE_COMPLETION observer " + OBSERVERS + "." + methodName, "Invalid " + payerData);
        assertThat(observerClient.getCommittedRuns(eventId)).isEmpty();
        assertThat(node.readLog()).doesNotContain(payerData);
    }

    @Test
    void jpaWriteBeforeCompletionCommitsWithTheOtherWrites() {
        String eventId = sendScenario("write before completion");

        adminClient.awaitState(eventId, "done");

        assertThat(observerClient.getCommittedRuns(eventId)).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"throw after success, runAfterSuccess", "application event after success, announceRefund"})
    void exceptionAfterSuccessIsShownLoggedAndCounted(String scenario, String methodName) {
        long initialCount = countAfterSuccessFailures();

        String eventId = sendScenario(scenario);

        JsonObject attempt = awaitDoneAttempt(eventId);
        assertThat(attempt.getString("cause")).startsWith("java.lang.IllegalStateException in " + OBSERVERS);
        assertThat(attempt.getString("error"))
                .contains("AFTER_SUCCESS observer " + OBSERVERS + "." + methodName, "Invalid " + payerData);
        assertThat(observerClient.getCommittedRuns(eventId)).hasSize(1);
        assertThat(countAfterSuccessFailures()).isEqualTo(initialCount + 1);
        node.awaitLog("is done, but an observer failed");
        assertThat(node.readLog()).doesNotContain(payerData);
    }

    @Test
    void hangAfterSuccessIsShownAndCountedAndDoesNotBlockTheObject() {
        long initialCount = countAfterSuccessFailures();
        TestEvent<?> event = createScenarioEvent("hang after success");

        JsonObject attempt = awaitDoneAttempt(node.sendAndAssertAccepted(event));

        assertThat(attempt.getString("cause")).isEqualTo("timed out after the commit");
        assertThat(attempt.getString("error")).contains(OBSERVERS + ".runAfterSuccess");
        assertThat(countAfterSuccessFailures()).isEqualTo(initialCount + 1);
        assertThat(observerClient.getCommittedRuns(event.id())).hasSize(1);
        // Only this event of the same object ends the hang.
        awaitDoneAttempt(
                node.sendAndAssertAccepted(event.id(createUniqueId("evt")).with("scenario", "release")));
    }

    @Test
    void causeNamesTheObserverThatCaughtAnEjbException() {
        assertThat(awaitFailedAttempt(sendScenario("catch EJB exception")).getString("cause"))
                .isEqualTo("marked for rollback in " + OBSERVERS + ".runFirst");
    }

    @Test
    void rollbackMarkBeforeCompletionAndExceptionAfterFailureAreBothShown() {
        JsonObject attempt = awaitFailedAttempt(sendScenario("mark rollback before completion"));

        assertThat(attempt.getString("cause"))
                .isEqualTo("marked for rollback in " + OBSERVERS + ".runBeforeCompletion");
        assertThat(attempt.getString("error")).contains("AFTER_FAILURE observer " + OBSERVERS + ".runAfterFailure");
    }

    @Test
    void observerWhoseContextIsNotActiveFailsTheAttempt() {
        String eventId = node.sendAndAssertAccepted(createEvent("subscription.created"));

        assertThat(awaitFailedAttempt(eventId).getString("error"))
                .contains(InactiveScopeObserver.class.getName() + ".onSubscription cannot be called", "@TenantScoped");
    }

    @Test
    void observerReceivesEventMetadata() {
        assertThat(awaitFailedAttempt(sendScenario("report metadata")).getString("error"))
                .contains("DoNotRetryException: cauril.webhooks.RefundEvent$Succeeded");
    }

    @Test
    void eventThatTheApplicationFiresReachesItsObservers() {
        assertThat(node.sendGet(TestEventServlet.PATH).body())
                .isEqualTo("[after success, plain, qualified] and an unwrapped exception");
    }

    /// Payara gets no transaction timeout from the library.
    @Test
    void workerThreadKeepsTheDefaultTransactionTimeoutOfWildFly() {
        assumeTrue(TestNode.isWildFly());

        assertThat(awaitFailedAttempt(sendScenario("report transaction timeout"))
                        .getString("error"))
                .contains("DoNotRetryException: timeout=300\n");
    }

    @Test
    void documentedLoggerSettingsKeepPayerDataOutOfTheServerLog() throws IOException {
        List<String> scenarios = List.of(
                "EJB exception",
                "@Transactional exception",
                "constraint violation in flush",
                "constraint violation in commit");
        awaitFailedAttempts(scenarios, payerData);
        node.awaitLog(payerData);

        String otherPayerData = UUID.randomUUID().toString();
        awaitDoneAttempt(node.sendAndAssertAccepted(
                createScenarioEvent("disable loggers").with("payer_data", readDocumentedLoggerNames())));
        try {
            awaitFailedAttempts(scenarios, otherPayerData);
        } finally {
            awaitDoneAttempt(sendScenario("restore loggers"));
        }
        // The server writes its log in order, so this marker follows every line about the previous events.
        String marker = UUID.randomUUID().toString();
        awaitFailedAttempts(List.of("EJB exception"), marker);
        node.awaitLog(marker);

        assertThat(node.readLog().lines().filter(line -> line.contains(otherPayerData)))
                .isEmpty();
    }

    /// Returns the comma-separated names in this server's row of the logger table.
    private static String readDocumentedLoggerNames() throws IOException {
        String rowPrefix = TestNode.isWildFly() ? "| WildFly |" : "| Payara |";
        return Files.readAllLines(Path.of("docs/observers.md")).stream()
                .filter(line -> line.startsWith(rowPrefix))
                .flatMap(line -> Pattern.compile("`([\\w.]+)`").matcher(line).results())
                .map(match -> match.group(1))
                .collect(Collectors.joining(","));
    }

    private void awaitFailedAttempts(List<String> scenarios, String value) {
        for (String scenario : scenarios) {
            awaitFailedAttempt(
                    node.sendAndAssertAccepted(createScenarioEvent(scenario).with("payer_data", value)));
        }
    }

    private TestEvent<?> createScenarioEvent(String scenario) {
        return createEvent("refund.succeeded").with("scenario", scenario).with("payer_data", payerData);
    }

    private String sendScenario(String scenario) {
        return node.sendAndAssertAccepted(createScenarioEvent(scenario));
    }

    private JsonObject awaitFailedAttempt(String eventId) {
        JsonObject attempt = awaitRecordedAttempts(eventId, "dead").getFirst();
        assertThat(attempt.getString("outcome")).isEqualTo("failed");
        return attempt;
    }

    /// The record of a done attempt is written after its commit.
    private JsonObject awaitDoneAttempt(String eventId) {
        List<JsonObject> attempts = awaitWithTimeout("the done attempt of " + eventId)
                .until(() -> awaitRecordedAttempts(eventId, "done"), recorded -> !recorded.isEmpty());
        assertThat(getOutcomes(attempts)).containsExactly("done");
        return attempts.getFirst();
    }

    private long countAfterSuccessFailures() {
        return Long.parseLong(AFTER_SUCCESS_FAILURES
                .matcher(adminClient.get("metrics").body())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }
}
