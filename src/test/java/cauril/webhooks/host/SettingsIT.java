package cauril.webhooks.host;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.host.HostWars.createRecordingWar;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.host.app.SingleThreadExecutorDefinition;
import cauril.webhooks.signature.Secret;
import cauril.webhooks.testing.Reply;
import cauril.webhooks.testing.TestEvent;
import cauril.webhooks.testing.TestSender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsIT extends HostTestBase {
    private final TestDatabase database = DatabaseType.POSTGRESQL.createDatabase();
    private final DatabaseInspector inspector = DatabaseInspector.of(database);
    private final WarBuilder war = createRecordingWar(database);

    @Test
    void secretsAreReadLiterallyAndNeverLogged() {
        String secret = "new$2_${user.home}_${absent}$$,c\\,d\\n";

        deployWar(war.withSetting("secret", " " + secret + "\r\n"));

        assertThat(sendSignedWith(secret)).hasToString("200 accepted");
        assertThat(sendSignedWith(PREVIOUS_SECRET)).hasToString("200 accepted");
        assertThat(sendSignedWith("another").status()).isEqualTo(400);
        assertThat(node.readLog()).doesNotContain("new$2_", "old$1_", TestNode.SECRET);
    }

    @Test
    void secretFileIsReloadedWithoutRedeployment(@TempDir Path directory) throws IOException {
        Path secretFile = Files.writeString(directory.resolve("secrets"), "whsec_first\n");
        deployWar(war.withSetting("secret", null).withSetting("secret-file", secretFile.toString()));
        assertThat(sendSignedWith("whsec_second").status()).isEqualTo(400);

        Files.writeString(secretFile, "\uFEFFwhsec_second\r\n\r\nwhsec_first\r\n");
        awaitWithTimeout().until(() -> sendSignedWith("whsec_second").accepted());
        assertThat(sendSignedWith("whsec_first")).hasToString("200 accepted");

        Files.writeString(secretFile, "whsec_second");
        awaitWithTimeout().until(() -> sendSignedWith("whsec_first").status() == 400);

        Files.writeString(secretFile, "\n");
        awaitWithTimeout().until(() -> {
            assertThat(sendSignedWith("whsec_second")).hasToString("200 accepted");
            return node.readDeploymentLog().contains("secret-file is blank");
        });
        assertThat(node.readLog()).doesNotContain("whsec_first", "whsec_second");
    }

    @Test
    void configuredPathToleranceAndSizeLimitApply() {
        deployWar(war.withSetting("path", "/hooks/pay")
                .withSetting("tolerance", "PT1H")
                .withSetting("max-body-bytes", "2000"));
        var sender = new TestSender(node.resolveUri("/hooks/pay"), TestNode.SECRET);
        TestEvent<?> event = createPaymentEvent().with("note", "");
        int maxNoteLength = 2000 - event.body().length;

        // The server's default servlet responds at the default path.
        assertThat(node.getSender().send(createPaymentEvent()).status()).isEqualTo(TestNode.isWildFly() ? 405 : 404);
        assertThat(sender.send(event.with("note", "x".repeat(maxNoteLength + 1)))
                        .status())
                .isEqualTo(413);
        assertThat(sender.send(event.with("note", "x".repeat(maxNoteLength)))).hasToString("200 accepted");
        assertThat(sendWithSignatureAge(sender, Duration.ofMinutes(55))).hasToString("200 accepted");
        assertThat(sendWithSignatureAge(sender, Duration.ofMinutes(65)).status())
                .isEqualTo(400);
    }

    @Test
    void testEventsAreSkippedByDefaultAndUnknownSettingsAreLogged() {
        deployWar(war.withSetting("modes", "any"));

        assertThat(node.getSender().send(createPaymentEvent().livemode(false)).skippedInMode())
                .hasValue("live");
        assertThat(node.sendAndAwaitCommittedRun(createPaymentEvent()).attempt).isOne();

        assertThat(node.getObserverClient().getCommittedRuns()).hasSize(1);
        node.awaitLog("cauril.webhook.modes is not a setting");
    }

    @Test
    void pendingTestEventIsSkippedAfterModeChangesToLive() {
        deployWar(createRecordingWar(database).withSetting("mode", "any").withSetting("workers", "0"));
        String eventId = node.sendAndAssertAccepted(createPaymentEvent().livemode(false));
        assertThat(inspector.getEventState(eventId)).isEqualTo("pending");

        deployWar(war.withSetting("mode", "live"));

        inspector.awaitEventState(eventId, "skipped");
        assertThat(node.getObserverClient().getCommittedRuns()).isEmpty();
    }

    @Test
    void observersRunOnConfiguredExecutor() {
        deployWar(war.addClasses(SingleThreadExecutorDefinition.class)
                .withSetting("executor", SingleThreadExecutorDefinition.JNDI_NAME));

        for (int i = 0; i < 4; i++) {
            node.sendAndAssertAccepted(createPaymentEvent().with("latch", "executor"));
        }

        node.awaitLog("The managed executor has fewer free threads than cauril.webhook.workers");
        assertThat(node.getObserverClient().getStartedRuns()).hasSize(1);
        node.getObserverClient().releaseLatch("executor");
        inspector.awaitAllDone();
    }

    private Reply sendSignedWith(String secret) {
        return new TestSender(node.getWebhookUri(), secret).send(createPaymentEvent());
    }

    private static Reply sendWithSignatureAge(TestSender sender, Duration age) {
        byte[] body = createPaymentEvent().body();
        String signature = Secret.of(TestNode.SECRET).sign(body, Instant.now().minus(age));
        return sender.post(body, Map.of("Cauril-Signature", signature));
    }
}
